/* Where a problem's cases come from: the whole grid, or a search in it. */
#ifndef PLAN_SOURCE_H
#define PLAN_SOURCE_H

#include "plan/space.h"

/* Takes the space's candidate, which `where` allows, as a case. */
typedef bool case_visitor(void *context);

struct case_source {
    /* Visits one implementation's cases. */
    bool (*list)(const struct case_source *source, struct space *space, case_visitor *visit,
                 void *context, struct speedup_error *error);
    size_t room; /* places to leave empty after each case, for problem_add_case */
    const struct pick *picks;
    size_t pick_count;
};

/* These alone, such as the best that a search found. */
struct case_source source_picks(const struct pick *picks, size_t count);

/* What is known before anything has run: every combination that `where` allows, or the case with
 * which each implementation's search begins. */
struct case_source source_of(const struct design *design);

#endif
