/* `{name}` in a command's arguments. Other braces are plain text, as in `${HOME}` and
 * `{print $1}`, and `{{name}}` stands for `{name}` itself. */
#ifndef RUNNER_COMMAND_PLACEHOLDER_H
#define RUNNER_COMMAND_PLACEHOLDER_H

#include "config/node.h"

/* The parameters with `threads`, then `seed` and the names of folders. */
enum { MOST_PLACEHOLDERS = SPEEDUP_MAX_PARAMETERS + 3 };

struct placeholders {
    const char *names[MOST_PLACEHOLDERS];
    const char *values[MOST_PLACEHOLDERS]; /* NULL expands to nothing */
    bool is_used[MOST_PLACEHOLDERS];       /* set by placeholders_expand */
    size_t count;
};

/* Adds the expanded text to `result`. A name in braces that is not known is refused. */
bool placeholders_expand(struct placeholders *placeholders, const char *text, struct buffer *result,
                         struct speedup_error *error);

/* The expanded text in `arena`, or NULL. */
const char *placeholders_fill(struct placeholders *placeholders, const char *text,
                              struct arena *arena, struct speedup_error *error);

/* Requires a text that expands, and marks the names in it. `what` is for the message. */
bool placeholders_scan(struct placeholders *placeholders, const struct node *node, const char *what,
                       struct speedup_error *error);

/* For a regex, in which each value matches only itself, and `unset` stands for one that is NULL.
 * Intervals, and braces after a backslash or within brackets, stay as they are. */
bool placeholders_expand_regex(struct placeholders *placeholders, const char *regex,
                               const char *unset, struct buffer *result,
                               struct speedup_error *error);

/* Whether the text has {name}, other than as ${name} or {{name}}. */
bool placeholder_is_in(const char *text, const char *name);

/* Whether any text in or below a node, which may be NULL, has {name}. */
bool placeholder_is_within(const struct node *node, const char *name);

/* The first braces that stay text although they seem to compute with a parameter, as {n*threads}
 * does; or NULL. */
const char *placeholders_find_formula(const struct placeholders *placeholders, const char *text);

#endif
