#include "runner/command/placeholder.h"

#include "base/error.h"
#include "base/name.h"
#include "runner/command/regex_text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 127, LONGEST_EXPANSION = 2 << 20 };

#define DOTS "..."
#define BLANKS " \t\r\n"

static bool is_identifier(const char *name)
{
    if (!isalpha((unsigned char)*name) && *name != '_')
        return false;
    while (isalnum((unsigned char)*name) || *name == '_')
        name++;
    return *name == '\0';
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

static bool refuse_unknown(const struct placeholders *placeholders, const char *name,
                           const char *dots, struct speedup_error *error)
{
    speedup_set_error(error, NULL, false,
                      "{%s} is not a parameter (for the braces themselves, write {{%s%s}})", name,
                      name, dots);
    name_suggest(error, name, placeholders->names, placeholders->count);
    return false;
}

static const char *use(struct placeholders *placeholders, int index)
{
    placeholders->is_used[index] = true;
    return placeholders->values[index] ? placeholders->values[index] : "";
}

bool placeholders_expand(struct placeholders *placeholders, const char *text, struct buffer *result,
                         struct speedup_error *error)
{
    for (const char *next = text; *next;) {
        char name[LONGEST_NAME + 1] = "";
        read_name(next, name);
        const size_t length = strlen(name) + 2;
        const bool is_list = strip_dots(name);
        const int index = name_find(name, placeholders->names, placeholders->count);
        const int before = next > text ? next[-1] : '\0';
        const bool is_doubled = before == '{' && *name && next[length] == '}';

        if ((index < 0 && (!is_identifier(name) || (is_list && !is_doubled))) || before == '$') {
            buffer_add_char(result, *next++);
        } else if (is_doubled) {
            buffer_add_bytes(result, next + 1,
                             length - 2); /* the outer braces are copied as text */
            next += length;
        } else if (index < 0) {
            return refuse_unknown(placeholders, name, "", error);
        } else if (is_list) {
            return SPEEDUP_FAIL(error,
                                "{%s...} must be a whole argument of run, before or build; "
                                "elsewhere, write {%s}",
                                name, name);
        } else {
            buffer_add(result, use(placeholders, index));
            next += length;
        }
        if (result->length > LONGEST_EXPANSION)
            return SPEEDUP_FAIL(
                error, "with its parameters put in, '%.40s' is longer than the limit of 2 MiB",
                text);
    }
    return buffer_check(result, error);
}

const char *placeholders_fill(struct placeholders *placeholders, const char *text,
                              struct arena *arena, struct speedup_error *error)
{
    struct buffer expanded = {0};
    const char *copy = placeholders_expand(placeholders, text, &expanded, error)
                           ? arena_copy(arena, buffer_text(&expanded), error)
                           : NULL;
    buffer_free(&expanded);
    return copy;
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

bool placeholders_add_arguments(struct placeholders *placeholders, const char *text,
                                struct arena *arena, struct words *words,
                                struct speedup_error *error)
{
    char name[LONGEST_NAME + 1];
    if (read_list_name(text, name)) {
        const int index = name_find(name, placeholders->names, placeholders->count);
        if (index >= 0)
            return add_words(use(placeholders, index), arena, words, error);
        if (is_identifier(name))
            return refuse_unknown(placeholders, name, DOTS, error);
    }
    const char *argument = placeholders_fill(placeholders, text, arena, error);
    return argument && words_add(arena, words, argument, error);
}

const char **placeholders_arguments(struct placeholders *placeholders, const struct node *list,
                                    struct arena *arena, struct speedup_error *error)
{
    struct words words = {0};
    for (const struct node *item = list->items; item < list->items + list->count; item++) {
        const char *text = "";
        if (!node_text(item, "an argument", &text, error) ||
            !(placeholders_add_arguments(placeholders, text, arena, &words, error) ||
              NODE_BLAME(item, error)))
            return NULL;
    }
    const bool ok = (words.count > 0 || words_add(arena, &words, "", error)) &&
                    words_add(arena, &words, NULL, error);
    return ok ? words.items : NULL;
}

bool placeholders_scan_arguments(struct placeholders *placeholders, const struct node *list,
                                 struct speedup_error *error)
{
    struct arena arena = {0};
    const bool ok = placeholders_arguments(placeholders, list, &arena, error) != NULL;
    arena_free(&arena);
    return ok;
}

bool placeholders_select(struct placeholders *placeholders, const struct value_list *lists,
                         size_t count, size_t index)
{
    for (size_t p = 0; p < count; p++) {
        const size_t choices = placeholders->is_used[p] ? lists[p].count : 1;
        placeholders->values[p] = lists[p].values[index % choices].text;
        index /= choices;
    }
    return index == 0;
}

bool placeholders_scan(struct placeholders *placeholders, const struct node *node, const char *what,
                       struct speedup_error *error)
{
    const char *text = "";
    struct buffer expanded = {0};
    const bool ok =
        node_text(node, what, &text, error) &&
        (placeholders_expand(placeholders, text, &expanded, error) || NODE_BLAME(node, error));
    buffer_free(&expanded);
    return ok;
}

bool placeholders_expand_regex(struct placeholders *placeholders, const char *regex,
                               const char *unset, struct buffer *result,
                               struct speedup_error *error)
{
    while (*regex) {
        char name[LONGEST_NAME + 1] = "";
        read_name(regex, name);
        const bool is_interval = !name[strspn(name, "0123456789,")];
        const int index =
            is_interval ? -1 : name_find(name, placeholders->names, placeholders->count);
        if (index >= 0) {
            placeholders->is_used[index] = true;
            regex_add_literal(result,
                              placeholders->values[index] ? placeholders->values[index] : unset);
            regex += strlen(name) + 2;
        } else if (is_identifier(name)) {
            speedup_set_error(error, NULL, false,
                              "{%s} is not a parameter (for the braces themselves, write \\{%s\\})",
                              name, name);
            name_suggest(error, name, placeholders->names, placeholders->count);
            return false;
        } else {
            const size_t length = *regex == '(' ? 1 : regex_symbol_length(regex);
            buffer_add_bytes(result, regex, length);
            regex += length;
        }
    }
    return buffer_check(result, error);
}

bool placeholder_is_in(const char *text, const char *name)
{
    for (const char *brace = strchr(text, '{'); brace; brace = strchr(brace + 1, '{')) {
        char found[LONGEST_NAME + 1];
        read_name(brace, found);
        const size_t length = strlen(found) + 2;
        const int before = brace > text ? brace[-1] : '\0';
        (void)strip_dots(found);
        if (strcmp(found, name) == 0 && before != '$' && !(before == '{' && brace[length] == '}'))
            return true;
    }
    return false;
}

/* Whether its first name, other than a function's, is a placeholder's. */
static bool starts_with_parameter(const struct placeholders *placeholders, const char *text)
{
    for (size_t length = 0; *text; text += length > 0 ? length : 1) {
        for (length = 0; isalnum((unsigned char)text[length]) || text[length] == '_';)
            length++;
        if (length == 0 || isdigit((unsigned char)*text) || text[length] == '(')
            continue;
        char name[LONGEST_NAME + 1];
        (void)snprintf(name, sizeof name, "%.*s", (int)length, text);
        return name_find(name, placeholders->names, placeholders->count) >= 0;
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
        if (!is_code && name_find(inside, placeholders->names, placeholders->count) < 0 &&
            starts_with_parameter(placeholders, inside))
            return brace;
    }
    return NULL;
}

bool placeholder_is_within(const struct node *node, const char *name)
{
    for (size_t i = 0; node && i < node->count; i++)
        if (placeholder_is_within(&node->items[i], name))
            return true;
    return node && node->kind == NODE_SCALAR && placeholder_is_in(node->text, name);
}
