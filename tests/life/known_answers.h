/* Runs the rows of life-seeded.csv and life/cases.csv through the workload's tables, as the harness
 * would. */
#ifndef TESTS_LIFE_KNOWN_ANSWERS_H
#define TESTS_LIFE_KNOWN_ANSWERS_H

#include "life/engine.h"

/* Fails the current test unless the named implementation gives every answer. */
void check_known_answers(const char *implementation, struct life_tuning tuning);

#endif
