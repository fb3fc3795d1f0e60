/* What tests of Life start from. Each function fails the current test if it cannot work. */
#ifndef TESTS_LIFE_FIXTURES_H
#define TESTS_LIFE_FIXTURES_H

#include "life/problem.h"

#include <speedup/workload.h>

/* Unset if the text is NULL or empty. */
struct speedup_value value_of(enum speedup_type type, const char *text);

/* A problem that holds the parameters' defaults, ready for open_problem. */
struct speedup_problem default_problem(void);

struct life_rule rule_of(const char *text, int radius);

/* The caller frees it. */
struct life_grid soup_of(const struct life_problem *problem);

#endif
