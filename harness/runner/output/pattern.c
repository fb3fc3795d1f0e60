#include "runner/output/pattern.h"

#include "base/buffer.h"
#include "base/time_unit.h"
#include "runner/output/regex_text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { LONGEST_REGEX = 500, LARGEST_EXPANDED_REGEX = 2000 };

/* regexec starts afresh at each character, so a line costs up to the square of its length. Longer
 * lines than this go through the prefilter first. */
enum { SHORT_LINE = 128 };

/* What a program may print where the regex expects a plain number: see `is_stand_in`. */
static const char stand_ins[] =
    "([ \t]*([-+]?([Nn][Aa][Nn](\\([[:alnum:]]*\\)|[Qq])?|[Ii][Nn][Ff]([Ii][Nn][Ii][Tt][Yy])?|∞|"
    "1\\.#[[:alnum:]]+|[0-9][0-9.]*[eEdD][-+]?[0-9]+)|[-+]\\.?[0-9][0-9.]*|\\*\\*+))";

/* Starts each alternative with "anything from the start of the text", which leaves regexec one
 * place to try. Unlike ^, \` still matches under REG_NOTBOL. */
static void add_prefilter(const char *text, struct buffer *prefilter)
{
    for (const char *bar = NULL;; text = bar + 1) {
        buffer_add(prefilter, "\\`.*");
        bar = regex_find_outer(text, '|');
        buffer_add_bytes(prefilter, text, bar ? (size_t)(bar + 1 - text) : strlen(text));
        if (!bar)
            return;
    }
}

static bool compile(struct compiled_regex *compiled, const char *key, const char *text,
                    struct speedup_error *error)
{
    int status = regcomp(&compiled->regex, text, REG_EXTENDED);
    compiled->has_regex = status == 0;
    struct buffer prefilter = {0};
    add_prefilter(text, &prefilter);
    const bool ok = buffer_check(&prefilter, error);
    if (ok && status == 0) {
        status = regcomp(&compiled->prefilter, prefilter.data, REG_EXTENDED | REG_NOSUB);
        compiled->has_prefilter = status == 0;
    }
    buffer_free(&prefilter);
    if (!ok || status == 0)
        return ok;
    char cause[128];
    (void)regerror(status, &compiled->regex, cause, sizeof cause);
    return SPEEDUP_FAIL(error, "%s is not a POSIX extended regex: %s", key, cause);
}

static bool has_back_reference(const char *text)
{
    for (const char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (isdigit((unsigned char)at[1]))
            return true;
    return false;
}

static bool compile_stand_in(struct pattern *pattern, struct speedup_error *error)
{
    /* A back-reference would then count other groups. */
    if (has_back_reference(pattern->text))
        return true;
    struct buffer text = {0};
    buffer_add_bytes(&text, pattern->text, pattern->group_start);
    buffer_add(&text, stand_ins);
    /* The group's repetitions would multiply the stand-ins, and one is enough. */
    const char *rest = pattern->text + pattern->group_end;
    while (*rest && strchr("*+?{", *rest))
        rest += *rest == '{' && strchr(rest, '}') ? strcspn(rest, "}") + 1 : 1;
    buffer_add(&text, rest);
    const bool ok =
        buffer_check(&text, error) && compile(&pattern->stand_in, pattern->key, text.data, error);
    buffer_free(&text);
    return ok;
}

bool pattern_compile_marker(struct pattern *pattern, const char *key, const char *text,
                            struct speedup_error *error)
{
    *pattern = (struct pattern){.key = key, .text = text};
    if (strlen(text) > LONGEST_REGEX)
        return SPEEDUP_FAIL(error, "%s is longer than the limit of %d characters", key,
                            LONGEST_REGEX);
    if (regex_expanded_size(text) > LARGEST_EXPANDED_REGEX)
        return SPEEDUP_FAIL(error, "%s repeats too much: written out, it exceeds %d symbols", key,
                            LARGEST_EXPANDED_REGEX);
    if (!has_back_reference(text))
        regex_required_text(text, pattern->required, sizeof pattern->required);
    return compile(&pattern->value, key, text, error);
}

bool pattern_compile(struct pattern *pattern, const char *key, const char *text,
                     struct speedup_error *error)
{
    if (!pattern_compile_marker(pattern, key, text, error))
        return false;
    const char *group = regex_find_outer(text, '(');
    if (!group)
        return SPEEDUP_FAIL(error, "%s needs parentheses around the value, as in 'took ([0-9.]+)'",
                            key);
    pattern->group_start = (size_t)(group - text);
    pattern->group_end = pattern->group_start + regex_symbol_length(group);
    pattern->is_bare = group == text && !text[pattern->group_end] && !regex_spells_word(text);
    return compile_stand_in(pattern, error);
}

static void free_compiled(struct compiled_regex *compiled)
{
    if (compiled->has_regex)
        regfree(&compiled->regex);
    if (compiled->has_prefilter)
        regfree(&compiled->prefilter);
}

void pattern_free(struct pattern *pattern)
{
    free_compiled(&pattern->value);
    free_compiled(&pattern->stand_in);
    *pattern = (struct pattern){0};
}

/* Tries a regex on the line from `start` to `end`. The offsets in `groups` count from `start`. */
static bool try_part(const regex_t *regex, const char *line, size_t start, size_t end,
                     regmatch_t groups[2])
{
    groups[0] = (regmatch_t){0, (regoff_t)(end - start)};
    groups[1] = (regmatch_t){-1, -1};
    const int flags = REG_STARTEND | (start > 0 ? REG_NOTBOL : 0) | (line[end] ? REG_NOTEOL : 0);
    return regexec(regex, line + start, 2, groups, flags) == 0;
}

/* Where to start looking in a long line that matches from `first` on: a little before the first
 * match ends, and further back for as long as that might cut the match short. */
static size_t find_start(const struct compiled_regex *compiled, const char *line, size_t first,
                         size_t length)
{
    regmatch_t groups[2];
    size_t end = length;
    if (try_part(&compiled->prefilter, line, first, first + SHORT_LINE, groups))
        return first;
    for (size_t too_few = first; end - too_few > SHORT_LINE;) {
        const size_t middle = too_few + (end - too_few) / 2;
        *(try_part(&compiled->prefilter, line, first, middle, groups) ? &end : &too_few) = middle;
    }
    for (size_t reach = LONGEST_MATCH + 2 * SHORT_LINE; reach < end - first; reach *= 2)
        if (try_part(&compiled->prefilter, line, end - reach, end, groups) &&
            try_part(&compiled->regex, line, end - reach, end, groups) &&
            (groups[0].rm_so > 0 || groups[1].rm_eo - groups[1].rm_so > LONGEST_MATCH))
            return end - reach;
    return first;
}

/* The first match from *offset on, which is then moved past it. */
static bool find(const struct pattern_search *search, const struct compiled_regex *compiled,
                 size_t *offset, struct match *match)
{
    const struct pattern *pattern = search->pattern;
    const char *line = search->line;
    const size_t length = search->length;
    regmatch_t groups[2];
    size_t start = *offset;
    if (!compiled->has_regex || start == length || !strstr(line + start, pattern->required))
        return false;
    if (length - start > SHORT_LINE) {
        if (!try_part(&compiled->prefilter, line, start, length, groups))
            return false;
        start = length - start > LONGEST_MATCH ? find_start(compiled, line, start, length) : start;
    }
    if (!try_part(&compiled->regex, line, start, length, groups) ||
        groups[1].rm_eo <= groups[1].rm_so)
        return false;
    *offset = start + (size_t)groups[0].rm_eo;
    *match = (struct match){
        .line = line,
        .text = line + start + groups[1].rm_so,
        .length = (size_t)(groups[1].rm_eo - groups[1].rm_so),
        .has_prefix = groups[0].rm_so != groups[1].rm_so,
        .has_suffix = groups[0].rm_eo != groups[1].rm_eo,
        .is_stand_in = compiled == &pattern->stand_in,
    };
    const char *rest = pattern->text + pattern->group_end;
    match->is_delimited_before =
        match->has_prefix && regex_spells(pattern->text, pattern->group_start, match->text[-1]);
    match->is_delimited_after =
        match->has_suffix && regex_spells(rest, strlen(rest), *match_end(match));
    return true;
}

bool pattern_matches(const struct pattern *pattern, const char *line)
{
    regmatch_t groups[2];
    return strstr(line, pattern->required) &&
           try_part(&pattern->value.prefilter, line, 0, strnlen(line, INT_MAX), groups);
}

static bool stands_for_number(const struct match *match)
{
    const char *line = match->line;
    const char *first = match->text + strspn(match->text, " \t");
    const char *end = match_end(match);

    /* Asterisks are more often decoration, unless the regex says what stands beside them. */
    if (*first == '*') {
        const char *opening = line + strspn(line, " \t");
        return (match->has_prefix || match->has_suffix) && (*opening != '*' || opening == first) &&
               (match->has_prefix || !strchr(end, '*'));
    }
    /* The "inf" of "info" is none. */
    const bool starts_word =
        match->has_prefix || first == line || !isalnum((unsigned char)first[-1]);
    const bool ends_word =
        match->has_suffix || !isalpha((unsigned char)*end) || time_unit_scan(&end);
    return starts_word && ends_word;
}

/* Returns whether there is a next one. */
static bool look_ahead(const struct pattern_search *search, const struct compiled_regex *compiled,
                       struct pattern_lookahead *next)
{
    while (!next->is_pending && !next->is_exhausted) {
        next->is_exhausted = !find(search, compiled, &next->offset, &next->match);
        next->is_pending =
            !next->is_exhausted && (!next->match.is_stand_in || stands_for_number(&next->match));
    }
    return next->is_pending;
}

bool pattern_next(struct pattern_search *search, bool prefers_value, struct match *match)
{
    struct pattern_lookahead *value = &search->value;
    struct pattern_lookahead *stand_in = &search->stand_in;
    const bool has_value = look_ahead(search, &search->pattern->value, value);
    const bool is_stand_in_first = !(has_value && prefers_value) &&
                                   look_ahead(search, &search->pattern->stand_in, stand_in) &&
                                   (!has_value || match_end(&stand_in->match) <= value->match.text);
    if (!has_value && !is_stand_in_first)
        return false;
    struct pattern_lookahead *next = is_stand_in_first ? stand_in : value;
    *match = next->match;
    next->is_pending = false;

    /* A stand-in that overlaps a value is that same number. */
    if (next == value && stand_in->is_pending &&
        stand_in->match.text < search->line + value->offset) {
        stand_in->is_pending = false;
        stand_in->offset = value->offset;
    }
    return true;
}
