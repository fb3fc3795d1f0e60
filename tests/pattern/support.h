/* What the tests of pattern files share. Each function fails the current test if it cannot work. */
#ifndef TESTS_PATTERN_SUPPORT_H
#define TESTS_PATTERN_SUPPORT_H

#include "life/problem.h"

#include <stddef.h>

/* The set-up and tear-down of a test group: a temporary folder becomes the current one. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

void write_file(const char *path, const void *bytes, size_t length);

/* The problem's soup. The caller frees it. */
struct life_grid soup_of(const struct life_problem *problem);

void save_pattern(const char *path, const struct life_problem *problem,
                  const struct life_grid *grid);

/* The caller frees it. */
struct life_grid load_pattern(const char *path, const struct life_problem *problem);

bool grids_equal(const struct life_grid *first, const struct life_grid *second);

#endif
