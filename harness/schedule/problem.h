/* Sets up a problem's cases for measuring, and lets the budget and the verifier run them. */
#ifndef SCHEDULE_PROBLEM_H
#define SCHEDULE_PROBLEM_H

#include "schedule/sample.h"

/* Plans an experiment's problem. Call problem_free on `planned` whatever the result. */
bool measured_problem_open(struct measured_problem *problem, struct measured_experiment *experiment,
                           size_t index, enum phase phase, struct case_source source);

/* Sets up the case in a place that was empty until it was planned just now. */
void measured_problem_add_case(struct measured_problem *problem, size_t place);

/* Sets the case's steps, up to `total`, by trying it; `seconds` is 0 for no limit. Its last run has
 * that many steps, and so is its warm-up. */
void case_fit_budget(struct measured_case *measured, double seconds, int64_t total);

#endif
