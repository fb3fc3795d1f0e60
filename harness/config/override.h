/* --set NAME=VALUE changes a top-level key or a parameter. A NAME that could mean both is refused,
 * and must be written as keys.NAME or params.NAME. */
#ifndef CONFIG_OVERRIDE_H
#define CONFIG_OVERRIDE_H

#include "config/config.h"

/* Edits the config's document, before its keys are read. */
bool override_apply(struct config *config, const char *assignment, struct speedup_error *error);

/* Fails if --set took the name of this parameter for a key. A plug-in's parameters are known only
 * once it is loaded, which takes the config. */
bool override_check_parameter(const struct config *config, const char *name,
                              struct speedup_error *error);

/* If the error is about a --set whose NAME may have had the other meaning, adds that. */
void override_explain_error(const struct config *config, struct speedup_error *error);

/* A relative path after --set means what it does to the shell, if that file exists. So the current
 * folder becomes the config's, and results record the path as it was typed. If other files need the
 * config's own folder, the typed paths are made absolute instead. */
bool override_anchor_paths(struct config *config, const struct speedup_workload *workload,
                           struct speedup_error *error);

#endif
