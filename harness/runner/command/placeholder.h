/* `{name}` in a command's arguments. Other braces are plain text, as in `${HOME}` and
 * `{print $1}`, and `{{name}}` stands for `{name}` itself. An argument that is `{name...}`
 * becomes the words of the value. */
#ifndef RUNNER_COMMAND_PLACEHOLDER_H
#define RUNNER_COMMAND_PLACEHOLDER_H

#include "base/words.h"
#include "config/value.h"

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

/* Adds what an argument becomes: one word, or for `{name...}` any number. */
bool placeholders_add_arguments(struct placeholders *placeholders, const char *text,
                                struct arena *arena, struct words *words,
                                struct speedup_error *error);

/* A list of arguments as exec takes them; or NULL. There is at least one, which may be "". */
const char **placeholders_arguments(struct placeholders *placeholders, const struct node *list,
                                    struct arena *arena, struct speedup_error *error);

/* Requires arguments that expand, and marks the names in them. */
bool placeholders_scan_arguments(struct placeholders *placeholders, const struct node *list,
                                 struct speedup_error *error);

/* Gives the first `count` names the values of combination number `index` of those that are used,
 * and the others their first. False past the last. */
bool placeholders_select(struct placeholders *placeholders, const struct value_list *lists,
                         size_t count, size_t index);

/* Requires a text that expands, and marks the names in it. `what` is for the message. */
bool placeholders_scan(struct placeholders *placeholders, const struct node *node, const char *what,
                       struct speedup_error *error);

/* For a regex, in which each value matches only itself, and `unset` stands for one that is NULL.
 * Intervals, and braces after a backslash or within brackets, stay as they are. */
bool placeholders_expand_regex(struct placeholders *placeholders, const char *regex,
                               const char *unset, struct buffer *result,
                               struct speedup_error *error);

/* Whether the argument is `{name...}`. */
bool placeholder_is_list(const char *argument);

/* Whether the text has {name} or {name...}, other than as ${name} or {{name}}. */
bool placeholder_is_in(const char *text, const char *name);

/* Whether any text in or below a node, which may be NULL, has {name}. */
bool placeholder_is_within(const struct node *node, const char *name);

/* The first braces that stay text although they seem to compute with a parameter, as {n*threads}
 * does; or NULL. */
const char *placeholders_find_formula(const struct placeholders *placeholders, const char *text);

#endif
