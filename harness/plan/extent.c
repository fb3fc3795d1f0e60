#include "plan/extent.h"

#include <math.h>

static bool refuse_size(const struct design *design, double count, const char *what, int limit,
                        struct speedup_error *error)
{
    const struct value_list *longest = design->lists;
    for (size_t p = 0; p < design->parameter_count; p++)
        longest = design->lists[p].count > longest->count ? &design->lists[p] : longest;
    return NODE_FAIL(
        longest->node, error,
        "the sweep has %.0f %s, more than the limit of %d; its longest axis is %s, with %zu values",
        count, what, limit, longest->node->key, longest->count);
}

double extent_combinations(const struct design *design, parameter_set set)
{
    double count = 1;
    for (size_t p = 0; p < design->parameter_count; p++)
        count *= parameter_set_has(set, p) ? (double)design->lists[p].count : 1;
    return count;
}

/* A search never goes through its combinations, so only the cases that it may try are limited. */
static bool count_searches(struct design *design, double problems, struct speedup_error *error)
{
    const struct search_settings *search = &design->config.search;
    if (design->config.is_weak)
        return NODE_FAIL(search->node, error,
                         "a search needs cases that do the same work, which in weak scaling they "
                         "do not");
    double cases = 0;
    for (size_t i = 0; i < design->listed_count; i++)
        cases += problems * fmin(design->listed[i]->combinations, (double)search->evaluations);
    if (cases > MAX_CASES)
        return NODE_FAIL(search->node, error,
                         "searching each of %.0f problems takes %.0f cases, more than the limit of "
                         "%d%s",
                         problems, cases, MAX_CASES,
                         design->runner->operations->runs_programs
                             ? "; list the parameters to search in `tuning`"
                             : "");
    design->problem_count = (size_t)problems;
    return true;
}

bool extent_count(struct design *design, struct speedup_error *error)
{
    const double problems = extent_combinations(design, design->problem_set);
    double cases = 0;
    for (size_t i = 0; i < design->workload->implementation_count; i++) {
        struct planned_implementation *implementation = &design->implementations[i];
        implementation->combinations = extent_combinations(design, implementation->uses);
        cases += implementation->is_listed ? implementation->combinations : 0;
    }
    if (design->config.search.node)
        return count_searches(design, problems, error);
    const bool is_filtered = design->formulas.condition_count > 0;
    const int limit = is_filtered ? MAX_COMBINATIONS : MAX_CASES;
    if (problems * cases > limit)
        return refuse_size(design, problems * cases, is_filtered ? "combinations" : "cases", limit,
                           error);
    design->problem_count = (size_t)problems;
    design->cases_per_problem = (size_t)cases;
    return true;
}
