/* Runs the rows of life-seeded.csv and life/cases.csv through the workload's tables, as the harness
 * would. */
#ifndef TESTS_LIFE_KNOWN_ANSWERS_H
#define TESTS_LIFE_KNOWN_ANSWERS_H

#include "life/engine.h"

/* Fails the current test unless the named implementation gives every answer. */
void check_known_answers(const char *implementation, struct life_tuning tuning);

/* Fails the current test if this build lacks it. */
const struct speedup_implementation *find_implementation(const char *name);

/* A problem that holds the parameters' defaults, ready for open_problem. */
struct speedup_problem default_problem(void);

#endif
