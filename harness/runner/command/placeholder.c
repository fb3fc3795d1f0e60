#include "runner/command/placeholder.h"

#include "base/error.h"
#include "base/name.h"
#include "runner/command/regex_text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 127, LONGEST_EXPANSION = 2 << 20 };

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

bool placeholders_expand(struct placeholders *placeholders, const char *text, struct buffer *result,
                         struct speedup_error *error)
{
    for (const char *next = text; *next;) {
        char name[LONGEST_NAME + 1] = "";
        read_name(next, name);
        const size_t length = strlen(name) + 2;
        const int index = name_find(name, placeholders->names, placeholders->count);
        const int before = next > text ? next[-1] : '\0';

        if ((index < 0 && !is_identifier(name)) || before == '$') {
            buffer_add_char(result, *next++);
        } else if (before == '{' && next[length] == '}') {
            buffer_add(result, name); /* between the outer braces, which are copied as text */
            next += length;
        } else if (index >= 0) {
            placeholders->is_used[index] = true;
            buffer_add(result, placeholders->values[index] ? placeholders->values[index] : "");
            next += length;
        } else {
            speedup_set_error(error, NULL, false,
                              "{%s} is not a parameter (for the braces themselves, write {{%s}})",
                              name, name);
            name_suggest(error, name, placeholders->names, placeholders->count);
            return false;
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
        const int before = brace > text ? brace[-1] : '\0';
        if (strcmp(found, name) == 0 && before != '$' &&
            !(before == '{' && brace[strlen(name) + 2] == '}'))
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
