/* `{name}` in a command's arguments. Other braces are plain text, as in `${HOME}` and
 * `{print $1}`, and `{{name}}` stands for `{name}` itself. */
#ifndef RUNNER_COMMAND_PLACEHOLDER_H
#define RUNNER_COMMAND_PLACEHOLDER_H

#include "base/buffer.h"

struct placeholders {
    const char *names[SPEEDUP_MAX_PARAMETERS + 1];
    const char *values[SPEEDUP_MAX_PARAMETERS + 1]; /* NULL expands to nothing */
    bool is_used[SPEEDUP_MAX_PARAMETERS + 1];       /* set by placeholders_expand */
    size_t count;
};

/* Adds the expanded text to `result`. A name in braces that is not known is refused. */
bool placeholders_expand(struct placeholders *placeholders, const char *text, struct buffer *result,
                         struct speedup_error *error);

/* Whether the text has {name}, other than as ${name} or {{name}}. */
bool placeholder_is_in(const char *text, const char *name);

/* The first braces that stay text although they seem to compute with a parameter, as {n*threads}
 * does; or NULL. */
const char *placeholders_find_formula(const struct placeholders *placeholders, const char *text);

#endif
