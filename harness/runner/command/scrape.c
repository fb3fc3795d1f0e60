#include "runner/command/scrape.h"

#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_MATCH = 4096, CONTEXT = 20 };

bool scrape_open(const struct capture *output, struct printed *printed, struct speedup_error *error)
{
    struct buffer *lines = &printed->lines;
    buffer_add_bytes(lines, output->kept.data, output->kept.length);
    buffer_add_char(lines, '\n');
    if (!buffer_check(lines, error))
        return false;
    for (size_t i = 0; i < lines->length; i++)
        if (lines->data[i] == '\n' || lines->data[i] == '\r')
            lines->data[i] = '\0';

    /* The line that runs into the gap would otherwise end in digits from far away. */
    printed->has_gap = output->dropped > 0;
    for (size_t end = CAPTURE_BYTES; printed->has_gap && end > 0 && lines->data[end - 1]; end--)
        lines->data[end - 1] = '\0';
    return true;
}

void scrape_close(struct printed *printed)
{
    buffer_free(&printed->lines);
}

bool scrape_find(const struct printed *printed, const regex_t *regex, const char *key,
                 struct match *match, struct speedup_error *error)
{
    const char *const first = printed->lines.data;
    for (const char *line = first + printed->lines.length; line > first;) {
        for (line--; line > first && line[-1] != '\0';)
            line--;
        regmatch_t groups[2];
        if (!*line || regexec(regex, line, 2, groups, 0) != 0 || groups[1].rm_eo == groups[1].rm_so)
            continue;
        *match = (struct match){
            .line = line,
            .text = line + groups[1].rm_so,
            .length = (size_t)(groups[1].rm_eo - groups[1].rm_so),
            .is_opened = groups[0].rm_so != groups[1].rm_so,
            .is_closed = groups[0].rm_eo != groups[1].rm_eo,
        };
        return match->length <= LONGEST_MATCH ||
               SPEEDUP_FAIL(error, "the %s is longer than the limit of %d bytes", key,
                            LONGEST_MATCH);
    }
    return SPEEDUP_FAIL(error, "no line of the output matches the regex for %s%s", key,
                        printed->has_gap ? " (only its first and last 4 MiB are searched)" : "");
}

static bool is_digit(char character)
{
    return isdigit((unsigned char)character);
}

static bool is_one_of(char character, const char *set)
{
    return character != '\0' && strchr(set, character);
}

static bool goes_on_after(const struct match *match)
{
    const char *after = match->text + match->length;
    if (match->is_closed)
        return is_digit(after[0]);
    if (is_one_of(after[0], ",.:"))
        return is_digit(after[1]) && !memchr(match->text, '.', match->length);
    if (is_one_of(after[0], "eEdD"))
        return is_digit(after[1 + is_one_of(after[1], "+-")]);
    return is_digit(after[0]);
}

static bool began_before(const struct match *match)
{
    const char *text = match->text;
    if (text == match->line)
        return false;
    const bool is_second = text - 1 == match->line;
    if (match->is_opened)
        return is_digit(text[-1]);
    if (text[-1] == '-')
        return is_second || is_one_of(text[-2], " \t=:(eE");
    if (is_one_of(text[-1], ",.:"))
        return !is_second && is_digit(text[-2]);
    return is_digit(text[-1]);
}

bool scrape_is_not_finite(const struct match *match)
{
    static const char *const words[] = {"nan", "inf", "infinity"};
    const size_t sign = is_one_of(match->text[0], "+-");
    for (size_t i = 0; i < SPEEDUP_COUNT(words); i++)
        if (match->length == sign + strlen(words[i]) &&
            strncasecmp(match->text + sign, words[i], strlen(words[i])) == 0)
            return true;
    return false;
}

bool scrape_number(const struct match *match, const char *key, double *value,
                   struct speedup_error *error)
{
    char text[LONGEST_MATCH + 1];
    memcpy(text, match->text, match->length);
    text[match->length] = '\0';
    *value = NAN;
    if (scrape_is_not_finite(match))
        return true;

    if (goes_on_after(match) || began_before(match)) {
        const char *from =
            match->text - match->line > CONTEXT ? match->text - CONTEXT : match->line;
        return SPEEDUP_FAIL(error,
                            "the %s '%.40s' is only part of the number in '%.80s'; the decimal "
                            "point must be a full stop, and the regex must take sign and exponent",
                            key, text, from);
    }
    return number_parse_real(text, value) ||
           SPEEDUP_FAIL(error, "the %s '%.80s' is not a number%s", key, text,
                        strchr(text, ',') ? "; the decimal point must be a full stop" : "");
}
