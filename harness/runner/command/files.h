/* Finds the files that a command's arguments name as code: programs and their scripts. */
#ifndef RUNNER_COMMAND_FILES_H
#define RUNNER_COMMAND_FILES_H

#include "runner/command/programs.h"
#include "runner/operations.h"

bool command_list_files(const struct config *config, const struct command *command,
                        const struct value_list *lists, file_visitor *visit, void *context,
                        struct speedup_error *error);

/* The same for the programs that have this recipe, with the values that one of its builds names. */
bool command_list_products(const struct runner *runner, const struct command *command,
                           const struct node *recipe, const struct placeholders *built,
                           file_visitor *visit, void *context, struct speedup_error *error);

/* Whether an argument names a short script, whose text then replaces `text`. */
bool command_read_script(const char *folder, const char *argument, struct buffer *text);

#endif
