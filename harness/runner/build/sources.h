/* The source files of an experiment's builds, as far as the config tells them. */
#ifndef RUNNER_BUILD_SOURCES_H
#define RUNNER_BUILD_SOURCES_H

#include "runner/operations.h"

#define SOURCES_KEY "sources"

/* Visits what `sources` matches. Without that key, the sources that a recipe's arguments name. */
bool sources_list(const struct config *config, file_visitor *visit, void *context,
                  struct speedup_error *error);

#endif
