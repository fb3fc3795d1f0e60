#include "config/program.h"

#include <string.h>

bool text_has_placeholder(const char *text, const char *name)
{
    const size_t length = strlen(name);
    for (const char *brace = strchr(text, '{'); brace; brace = strchr(brace + 1, '{')) {
        if (strncmp(brace + 1, name, length) != 0)
            continue;
        const char *end = brace + 1 + length;
        end += strncmp(end, "...", 3) == 0 ? 3 : 0;
        const int before = brace > text ? brace[-1] : '\0';
        if (*end == '}' && before != '$' && !(before == '{' && end[1] == '}'))
            return true;
    }
    return false;
}

bool node_has_placeholder(const struct node *node, const char *name)
{
    return node_has_text(node, text_has_placeholder, name);
}
