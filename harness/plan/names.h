/* Names of problems and cases, for people. */
#ifndef PLAN_NAMES_H
#define PLAN_NAMES_H

#include "plan/problem.h"

/* "size=64 radius=2" */
void problem_name(const struct design *design, const struct planned_problem *problem,
                  struct buffer *name);

/* "openmp/tuned threads=4", and any derived values. */
void case_name(const struct design *design, const struct planned_case *planned,
               struct buffer *name);

#endif
