/* A grid to and from an RLE file. Each function fails the current test if it cannot work. */
#ifndef TESTS_PATTERN_PATTERN_FILE_H
#define TESTS_PATTERN_PATTERN_FILE_H

#include "life/problem.h"

void save_pattern(const char *path, const struct life_problem *problem,
                  const struct life_grid *grid);

/* The caller frees it. */
struct life_grid load_pattern(const char *path, const struct life_problem *problem);

#endif
