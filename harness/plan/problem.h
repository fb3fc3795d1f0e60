/* One point of the sweep, with its cases and whether this machine can run each. */
#ifndef PLAN_PROBLEM_H
#define PLAN_PROBLEM_H

#include "machine/machine.h"
#include "plan/space.h"

/* What the cases that must give one answer share. A problem has one, or in weak scaling one for
 * each size. */
struct problem_input {
    size_t number;
    int64_t steps;
    double work_per_step;
};

struct planned_case {
    const struct problem_input *input;
    const struct planned_implementation *implementation;
    struct speedup_value *asked;    /* as the config gave them: what a worker is sent */
    struct speedup_value *recorded; /* as the workload completed them: what results hold */
    int threads;
    struct placement placement;
    int processors; /* what efficiency divides by; 0 if unknown */
    int nodes;
    bool is_baseline, is_oversubscribed;
    double host_bytes;

    const char *skip_reason; /* NULL if it can run */
    bool lacks_memory;
};

static inline bool planned_case_is_empty(const struct planned_case *planned)
{
    return !planned->implementation;
}

/* One run of it, of all its steps and without regard to any other. */
struct repetition case_plain_repetition(const struct design *design,
                                        const struct planned_case *planned);

/* The CPUs over which `explain` shares out its time; 0 on a GPU, and if they are not known. */
int case_cpus(const struct planned_case *planned);

/* Whether `explain` has something to say of it: it runs on several CPUs, or on a GPU. */
bool case_is_explained(const struct planned_case *planned);

struct planned_problem {
    struct arena arena;
    size_t index;
    struct problem_input *inputs;
    size_t input_count;
    const char *note, *warning; /* from the workload; "" if none */

    /* First the cases to measure, by input and implementation; `where` may have left none. Then,
     * for each input, one for each implementation that the config leaves out but that may check
     * answers. */
    struct planned_case *cases;
    size_t measured_count, count;
};

/* Which cases a problem gets. */
struct case_source {
    enum {
        CASES_OF_GRID,     /* every combination that `where` allows */
        CASES_OF_OPENINGS, /* the case with which each implementation's search begins */
        CASES_OF_PICKS,    /* those given, such as the best that a search found */
    } kind;
    const struct pick *picks;
    size_t pick_count;
    size_t room;         /* places to leave empty after each case, for problem_add_case */
    size_t *left_out;    /* optional: counts what each condition rules out */
    bool omits_checkers; /* leaves out the cases that only check answers */
};

static inline struct case_source source_picks(const struct pick *picks, size_t count)
{
    return (struct case_source){CASES_OF_PICKS, picks, .pick_count = count};
}

/* The cases that are known before anything has run. */
static inline struct case_source source_of(const struct design *design)
{
    return (struct case_source){.kind =
                                    design->config.search.node ? CASES_OF_OPENINGS : CASES_OF_GRID};
}

/* Errors name the config's line. Call problem_free whatever the result. */
bool problem_plan(const struct design *design, const struct machine *machine, size_t index,
                  struct case_source source, struct planned_problem *problem,
                  struct speedup_error *error);

/* Plans a case that `where` allows, in a place that the source left empty or in that of another
 * case. The problem must have one input. */
bool problem_add_case(const struct design *design, const struct machine *machine,
                      struct planned_problem *problem, size_t place, const struct pick *pick,
                      struct speedup_error *error);

/* "size=64 radius=2" */
void problem_name(const struct design *design, const struct planned_problem *problem,
                  struct buffer *name);

/* "openmp/tuned threads=4", and any derived values. */
void case_name(const struct design *design, const struct planned_case *planned,
               struct buffer *name);

static inline void problem_free(struct planned_problem *problem)
{
    arena_free(&problem->arena);
    *problem = (struct planned_problem){0};
}

#endif
