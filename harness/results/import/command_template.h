/* hyperfine records each command with its parameters filled in. This finds the command as it was
 * typed, such as `zstd -T{threads}`, which is the name that its cases share. */
#ifndef RESULTS_IMPORT_COMMAND_TEMPLATE_H
#define RESULTS_IMPORT_COMMAND_TEMPLATE_H

#include "base/arena.h"
#include "results/import/imported.h"

struct filled_command {
    const char *text;
    const struct imported_parameter *parameters;
    size_t parameter_count;
};

/* *typed gives every one of the commands, or is NULL if no such text was found. A parameter that
 * has one value throughout cannot be told from plain text, and stays filled in. */
bool command_template_find(struct arena *arena, const struct filled_command *commands, size_t count,
                           const char **typed, struct speedup_error *error);

#endif
