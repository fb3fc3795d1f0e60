/* --set NAME=VALUE changes a top-level key or a parameter. A NAME that could mean both is refused,
 * and must be written as keys.NAME or params.NAME. */
#ifndef CONFIG_OVERRIDE_H
#define CONFIG_OVERRIDE_H

#include "config/config.h"
#include "config/keys.h"

/* Edits the config's document, before that is read by the table of its `keys`. */
bool override_apply(struct config *config, struct name_table keys, const char *assignment,
                    struct speedup_error *error);

/* Fails if --set took the name of this parameter for a key. A plug-in's parameters are known only
 * once it is loaded, which takes the config. */
bool override_check_parameter(const struct config *config, const char *name,
                              struct speedup_error *error);

/* If the error is about a key that --set gave to a plug-in's config, adds that a parameter may have
 * been meant. */
void override_suggest_parameter(const struct config *config, struct speedup_error *error);

/* A relative path after --set means what it does to the shell, if that file exists. So the current
 * folder becomes the config's, and results record the path as it was typed. If other files need the
 * config's own folder, the typed paths are made absolute instead. */
bool override_anchor_paths(struct config *config, const struct speedup_workload *workload,
                           struct speedup_error *error);

#endif
