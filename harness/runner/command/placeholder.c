#include "runner/command/placeholder.h"

#include "base/error.h"
#include "base/name.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 127 };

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
