#include "runner/build/diagnostic.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The length of the "error:" or "error #20:" that starts a text; else 0. */
static size_t label_length(const char *text)
{
    static const char word[] = "error";
    if (strncasecmp(text, word, strlen(word)) != 0)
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
    /* The linker's driver follows these with an error that only says that it failed. */
    static const char *const unlabelled[] = {"undefined reference to ", "cannot find -l",
                                             "multiple definition of "};
    for (size_t i = 0; i < sizeof unlabelled / sizeof *unlabelled; i++) {
        const char *at = memmem(line, (size_t)(end - line), unlabelled[i], strlen(unlabelled[i]));
        if (at) {
            (void)snprintf(found->message, sizeof found->message, "%.*s", (int)(end - at), at);
            return true;
        }
    }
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
    struct diagnostic above = {.line = 0};
    *found = above;
    for (const char *line = log; *line; line += strspn(line, "\n")) {
        const char *end = line + strcspn(line, "\n");
        /* Source lines are echoed with an indent, and the command after a dollar. */
        if (strchr(" \t$", *line)) {
            line = end;
            continue;
        }
        if (read_line(line, end, found)) {
            if (!*found->file && *line == 'E') {
                memcpy(found->file, above.file, sizeof above.file);
                found->line = above.line;
            }
            return true;
        }
        /* gfortran gives the place on a line of its own, above its "Error:". */
        if (read_place(line, end, &above) != end)
            above = (struct diagnostic){.line = 0};
        line = end;
    }
    return false;
}
