/* Reads the first error out of what a compiler printed. */
#include "runner/kernel/kernel.h"

#include <ctype.h>
#include <stdlib.h>

/* The length of the "error:" or "error #20:" that starts a text; else 0. */
static size_t label_length(const char *text)
{
    static const char word[] = "error";
    if (strncmp(text, word, strlen(word)) != 0)
        return 0;
    const size_t length = strlen(word) + strspn(text + strlen(word), " #0123456789-D");
    return text[length] == ':' ? length + 1 : 0;
}

/* Reads "file:3:14: " or "file(3): ", which must start before `end`. Returns what follows, or NULL.
 */
static const char *read_place(const char *text, const char *end, struct diagnostic *found)
{
    for (const char *at = text + 1; at < end; at++) {
        if ((*at != ':' && *at != '(') || !isdigit((unsigned char)at[1]))
            continue;
        char *rest = NULL;
        const unsigned long line = strtoul(at + 1, &rest, 10);
        rest += *at == '(' && *rest == ')';
        if (*rest != ':')
            continue;
        (void)snprintf(found->file, sizeof found->file, "%.*s", (int)(at - text), text);
        found->line = line;
        return rest + strspn(rest, ":0123456789");
    }
    return NULL;
}

static bool read_line(const char *line, const char *end, struct diagnostic *found)
{
    const char *label = line;
    while (label < end && !((label == line || label[-1] == ' ') && label_length(label)))
        label++;
    if (label == end)
        return false;
    const char *message = label + label_length(label);
    message += strspn(message, " ");
    /* PoCL puts the place after the label. */
    const char *rest =
        read_place(label == line ? message : line, label == line ? end : label, found);
    if (rest && label == line)
        message = rest + strspn(rest, " ");
    (void)snprintf(found->message, sizeof found->message, "%.*s", (int)(end - message), message);
    return true;
}

bool diagnostic_find(const char *log, struct diagnostic *found)
{
    *found = (struct diagnostic){.line = 0};
    for (const char *line = log; *line; line += strspn(line, "\n")) {
        const char *end = line + strcspn(line, "\n");
        /* Source lines are echoed with an indent, and the command after a dollar. */
        if (!strchr(" \t$", *line) && read_line(line, end, found))
            return true;
        line = end;
    }
    return false;
}
