#include "runner/placeholder.h"

#include "base/name.h"
#include "config/config.h"
#include "runner/output/regex_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_NAME = 127, LONGEST_EXPANSION = 2 << 20 };

#define DOTS "..."
#define BLANKS " \t\r\n"

struct placeholders placeholders_of(const struct speedup_workload *workload, bool has_build)
{
    const char *const own[] = {threads_parameter.name, "seed", "scratch", "build"};
    struct placeholders placeholders = {.threads = workload->parameter_count};
    for (size_t p = 0; p < workload->parameter_count; p++)
        placeholders.names[placeholders.count++] = workload->parameters[p].name;
    for (size_t i = 0; i < (has_build ? OWN_PLACEHOLDER_COUNT : OWN_BUILD); i++)
        placeholders.names[placeholders.count++] = own[i];
    *placeholders_own(&placeholders, OWN_BUILD) = "{build}";
    return placeholders;
}

void placeholders_bind(struct placeholders *placeholders, const struct speedup_value *values,
                       int threads, uint64_t seed)
{
    for (size_t p = 0; p < placeholders->threads; p++)
        placeholders->values[p] = values[p].text;
    (void)snprintf(placeholders->threads_text, sizeof placeholders->threads_text, "%d", threads);
    (void)snprintf(placeholders->seed_text, sizeof placeholders->seed_text, "%" PRIu64, seed);
    *placeholders_own(placeholders, OWN_THREADS) = placeholders->threads_text;
    *placeholders_own(placeholders, OWN_SEED) = placeholders->seed_text;
}

bool placeholders_select(struct placeholders *placeholders, const struct value_list *lists,
                         parameter_set varied, size_t index)
{
    for (size_t p = 0; p <= placeholders->threads; p++) {
        const size_t choices = parameter_set_has(varied, p) ? lists[p].count : 1;
        placeholders->values[p] = lists[p].values[index % choices].text;
        index /= choices;
    }
    return index == 0;
}

parameter_set placeholders_named_by(const struct placeholders *placeholders,
                                    const struct node *node)
{
    parameter_set named = 0;
    for (size_t p = 0; p <= placeholders->threads; p++)
        named |= node_has_placeholder(node, placeholders->names[p]) ? parameter_bit(p) : 0;
    return named;
}

size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool is_identifier(const char *name)
{
    return *name && !isdigit((unsigned char)*name) && !name[word_length(name)];
}

/* Copies what stands between the brace at `text` and its partner; "" if there is none. */
static void read_name(const char *text, char name[LONGEST_NAME + 1])
{
    const size_t length = *text == '{' ? strcspn(text + 1, "{}") : 0;
    const bool is_closed = length > 0 && length <= LONGEST_NAME && text[1 + length] == '}';
    if (is_closed)
        memcpy(name, text + 1, length);
    name[is_closed ? length : 0] = '\0';
}

/* Takes the dots off `name...`, and returns whether it had them. */
static bool strip_dots(char *name)
{
    const size_t length = strlen(name);
    if (length <= strlen(DOTS) || strcmp(name + length - strlen(DOTS), DOTS) != 0)
        return false;
    name[length - strlen(DOTS)] = '\0';
    return true;
}

static int find_name(const struct placeholders *placeholders, const char *name)
{
    return name_find(name, placeholders->names, placeholders->count);
}

/* The name goes between `opening` and `closing` to stand for itself. */
static bool refuse_unknown(const struct placeholders *placeholders, const char *name,
                           const char *opening, const char *closing, struct speedup_error *error)
{
    speedup_set_error(error, NULL, false,
                      "{%s} is not a parameter (for the braces themselves, write %s%s%s)", name,
                      opening, name, closing);
    name_suggest(error, name, placeholders->names, placeholders->count);
    return false;
}

/* Notes that a name is used, and returns its value. */
static const char *use(struct placeholders *placeholders, size_t index, const char *unset)
{
    placeholders->used |= index <= placeholders->threads ? parameter_bit(index) : 0;
    placeholders->uses_scratch |= index == placeholders->threads + OWN_SCRATCH;
    return placeholders->values[index] ? placeholders->values[index] : unset;
}

static bool expand(struct placeholders *placeholders, const char *text, struct buffer *result,
                   struct speedup_error *error)
{
    for (const char *next = text; *next;) {
        char name[LONGEST_NAME + 1] = "";
        read_name(next, name);
        const size_t length = strlen(name) + 2;
        const bool is_list = strip_dots(name);
        const int index = find_name(placeholders, name);
        const int before = next > text ? next[-1] : '\0';
        const bool is_doubled = before == '{' && *name && next[length] == '}';

        if ((index < 0 && (!is_identifier(name) || (is_list && !is_doubled))) || before == '$') {
            buffer_add_char(result, *next++);
        } else if (is_doubled) {
            buffer_add_bytes(result, next + 1, length - 2); /* the outer braces stay */
            next += length;
        } else if (index < 0) {
            return refuse_unknown(placeholders, name, "{{", "}}", error);
        } else if (is_list) {
            return SPEEDUP_FAIL(error,
                                "{%s...} must be a whole argument of run, before or build; "
                                "elsewhere, write {%s}",
                                name, name);
        } else {
            buffer_add(result, use(placeholders, (size_t)index, ""));
            next += length;
        }
        if (result->length > LONGEST_EXPANSION)
            return SPEEDUP_FAIL(
                error, "with its parameters put in, '%.40s' is longer than the limit of 2 MiB",
                text);
    }
    return true;
}

const char *placeholders_expand(struct placeholders *placeholders, const struct node *node,
                                struct arena *arena, struct speedup_error *error)
{
    const char *text = "";
    struct buffer result = {0};
    if (node_text(node, node->key ? node->key : "an argument", &text, error) &&
        (expand(placeholders, text, &result, error) || NODE_BLAME(node, error)))
        return arena_take(arena, &result, error);
    buffer_free(&result);
    return NULL;
}

const char *placeholders_expand_regex(struct placeholders *placeholders, const char *regex,
                                      const char *unset, struct arena *arena,
                                      struct speedup_error *error)
{
    struct buffer result = {0};
    for (size_t length = 0; *regex; regex += length) {
        char name[LONGEST_NAME + 1] = "";
        read_name(regex, name);
        const bool is_interval = !name[strspn(name, "0123456789,")];
        const int index = is_interval ? -1 : find_name(placeholders, name);
        if (index >= 0) {
            regex_add_literal(&result, use(placeholders, (size_t)index, unset));
            length = strlen(name) + 2;
        } else if (is_identifier(name)) {
            (void)refuse_unknown(placeholders, name, "\\{", "\\}", error);
            buffer_free(&result);
            return NULL;
        } else {
            length = *regex == '(' ? 1 : regex_symbol_length(regex);
            buffer_add_bytes(&result, regex, length);
        }
    }
    return arena_take(arena, &result, error);
}

static bool read_list_name(const char *argument, char name[LONGEST_NAME + 1])
{
    read_name(argument, name);
    return strlen(argument) == strlen(name) + 2 && strip_dots(name);
}

bool placeholder_is_list(const char *argument)
{
    char name[LONGEST_NAME + 1];
    return read_list_name(argument, name);
}

static bool add_words(const char *text, struct arena *arena, struct words *words,
                      struct speedup_error *error)
{
    for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS)) {
        const size_t length = strcspn(text, BLANKS);
        const char *word = arena_copy_part(arena, text, length, error);
        if (!word || !words_add(arena, words, word, error))
            return false;
        text += length;
    }
    return true;
}

bool placeholders_add_argument(struct placeholders *placeholders, const struct node *argument,
                               struct arena *arena, struct words *words,
                               struct speedup_error *error)
{
    char name[LONGEST_NAME + 1];
    if (argument->text && read_list_name(argument->text, name)) {
        const int index = find_name(placeholders, name);
        if (index >= 0)
            return add_words(use(placeholders, (size_t)index, ""), arena, words, error);
        if (is_identifier(name))
            return refuse_unknown(placeholders, name, "{{", DOTS "}}", error) ||
                   NODE_BLAME(argument, error);
    }
    const char *word = placeholders_expand(placeholders, argument, arena, error);
    return word && words_add(arena, words, word, error);
}

const char **placeholders_arguments(struct placeholders *placeholders, const struct node *list,
                                    struct arena *arena, struct speedup_error *error)
{
    struct words words = {0};
    for (size_t i = 0; i < list->count; i++)
        if (!placeholders_add_argument(placeholders, &list->items[i], arena, &words, error))
            return NULL;
    const bool ok = (words.count > 0 || words_add(arena, &words, "", error)) &&
                    words_add(arena, &words, NULL, error);
    return ok ? words.items : NULL;
}

/* Whether the first name in a text, not counting those of functions, is a placeholder's. */
static bool starts_with_parameter(const struct placeholders *placeholders, const char *text)
{
    for (size_t length = 0; *text; text += length > 0 ? length : 1) {
        length = word_length(text);
        if (length == 0 || isdigit((unsigned char)*text) || text[length] == '(')
            continue;
        char name[LONGEST_NAME + 1];
        (void)snprintf(name, sizeof name, "%.*s", (int)length, text);
        return find_name(placeholders, name) >= 0;
    }
    return false;
}

const char *placeholders_find_formula(const struct placeholders *placeholders, const char *text)
{
    for (const char *brace = strchr(text, '{'); brace; brace = strchr(brace + 1, '{')) {
        char inside[LONGEST_NAME + 1] = "";
        read_name(brace, inside);
        (void)strip_dots(inside);
        /* Statements, as in awk, and the shell's lists are meant for the program. */
        const bool is_code = strpbrk(inside, "$;=\"'") || strstr(inside, "++") ||
                             (strchr(inside, ',') && !strchr(inside, '(')) ||
                             (brace > text && strchr("${", brace[-1]));
        if (!is_code && find_name(placeholders, inside) < 0 &&
            starts_with_parameter(placeholders, inside))
            return brace;
    }
    return NULL;
}
