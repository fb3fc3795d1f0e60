/* An experiment's cases, summarised and in order, and the axes that tell them apart. */
#ifndef ANALYSIS_EXPERIMENT_H
#define ANALYSIS_EXPERIMENT_H

#include "analysis/summary.h"

struct selection {
    const struct summary **items;
    size_t count;
};

struct experiment {
    const char *name; /* of its folder */
    const char *workload, *baseline;
    const struct config *config;
    const struct schema *schema;
    int objective; /* the metric of its cases' objective */

    struct summary *summaries;
    struct selection cases; /* by problem, implementation and tuning */

    /* What was swept. A parameter that only follows another, as width does size, is left out. */
    struct dimensions problem_axes, tuning_axes;
    int threads; /* the parameter of that name, or COLUMN_NONE */
    /* The tuning parameters that set the processors, with `threads` last. */
    struct dimensions scaling;
    /* The tuning axes that leave the processors alone, so that each value scales by itself. */
    struct dimensions setting_axes;
    struct dimensions sizes; /* the derived parameters that change the answer */
    /* The first case that is a baseline, or NULL, and the tuning axes on which others differ. */
    const struct summary *first_baseline;
    struct dimensions baseline_axes;
    bool lacks_full_steps; /* some case was cut, and how many steps it stands for is not known */

    bool has_sittings;                /* some case has samples from a later one */
    const struct samples *companions; /* may be NULL */

    struct arena arena;
};

/* An experiment without cases. `baseline` is an implementation, or a comparison's first label. */
static inline struct experiment experiment_new(const char *name, const char *workload,
                                               const char *baseline, const struct config *config,
                                               const struct schema *schema)
{
    return (struct experiment){name,   workload,         baseline,
                               config, .schema = schema, .objective = COLUMN_SECONDS};
}

/* Gives it its cases, finds its axes, and orders `cases`. */
bool experiment_arrange(struct experiment *experiment, struct summary *summaries, size_t count,
                        struct speedup_error *error);

/* In baselines.c, for an arranged experiment: sets each case's `baseline` and `best_serial`, and
 * links its scaling. Unless `precision` is 0, a case with a wider interval is flagged. */
bool experiment_link_baselines(struct experiment *experiment, double precision,
                               struct speedup_error *error);

/* Its last step: sets `first_baseline` and `baseline_axes`. */
void experiment_describe_baselines(struct experiment *experiment);

/* In sittings.c. Without the first, which comes before the linking, all samples count as those of
 * one sitting. The second gives a case its meeting with a reference, which may be NULL. */
void experiment_note_sittings(struct experiment *experiment, const struct samples *companions);
bool experiment_meet(struct experiment *experiment, const struct summary *summary,
                     const struct summary *reference, struct speedup_error *error);

static inline struct summary *experiment_editable(struct experiment *experiment,
                                                  const struct summary *summary)
{
    return &experiment->summaries[summary - experiment->summaries];
}

/* False for a command or a kernel, whose run is not made of steps. */
bool experiment_has_steps(const struct experiment *experiment);

/* The dimensions in `among` that take more than one value, empty cells aside. */
struct dimensions experiment_varying(const struct experiment *experiment, struct dimensions among);

/* The problem axes, the implementation and the tuning axes: together they name one case. */
struct dimensions experiment_axes(const struct experiment *experiment);

/* The tuning axes that do not set the processors: those of a launch sweep. */
struct dimensions experiment_launch_axes(const struct experiment *experiment);

/* Those of them that are choices to be shown side by side, not a range to take the best of: texts,
 * as compilers are, and what a command's build names. As many as give at most `most` combinations.
 */
bool experiment_choice_axes(const struct experiment *experiment, size_t most,
                            struct dimensions *choices, struct speedup_error *error);

/* The tuning axes that do set the processors. */
struct dimensions experiment_scaling_axes(const struct experiment *experiment);

/* Orders two cases by their cells: numbers by size, texts as the config lists them, empty last. */
int experiment_compare(const struct experiment *experiment, const struct dimensions *by,
                       const struct summary *a, const struct summary *b);

struct groups {
    struct selection *items; /* none is empty, and their cases follow each other in one array */
    size_t count;
};

/* Splits cases into those that agree on `by`, in order. Within a group the order is kept. */
bool experiment_group(const struct experiment *experiment, struct arena *arena,
                      struct selection cases, struct dimensions by, struct groups *groups,
                      struct speedup_error *error);

struct status_counts {
    size_t of[STATUS_COUNT], failed;
};

struct status_counts selection_statuses(struct selection cases);

/* In a selection that is ordered by `by`, the first case that agrees with `wanted`, or NULL. */
const struct summary *experiment_search(const struct experiment *experiment, struct selection cases,
                                        const struct dimensions *by, const struct summary *wanted);

/* The least mean time per step, or the first case if none has one. */
const struct summary *selection_fastest(struct selection cases);

#endif
