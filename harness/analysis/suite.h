/* Experiments with one `suite`, summed up in a geometric mean for each implementation and value of
 * the tuning parameters that they share.
 *
 * Which those are is known only after the last experiment. So each is seen twice, first by
 * suite_register and then, in the same order, by suite_add, and none needs to stay in memory. If
 * their baselines then turn out to differ, suite_choose_baseline picks one, and they are added
 * again. */
#ifndef ANALYSIS_SUITE_H
#define ANALYSIS_SUITE_H

#include "analysis/contrast.h"
#include "analysis/experiment.h"

struct suite_row {
    const char *implementation;
    struct case_key key;
    const char **cells; /* one for each shared parameter */
    int processors;     /* 0 unless all its cases agree */
    unsigned flags;     /* of all its cases */
    size_t experiments; /* that have a speedup for it on every problem */
    const char *reason; /* why some experiment has not, or NULL */
    size_t last_member; /* the latest member that has a case in this row, from 1 */
    size_t baseline_of; /* the first member whose baseline it is, from 1; else 0 */
    const char **over;  /* its baseline's implementation and cells; each NULL until known */
    bool is_mixed;      /* its speedups are over different baselines */
    struct geometric_mean mean;
};

/* A zeroed one is empty. */
struct suite {
    const char *name;
    const char **members; /* the experiments' names */
    size_t member_count, added_count;
    const char *baseline;                    /* its implementation */
    const struct suite_row *common_baseline; /* NULL while each experiment's own serves */
    bool has_chosen_baseline; /* some problem had several baselines, and the fastest counted */

    double figure_width; /* the first that a member gives */
    bool is_bare;        /* if any member is */

    struct schema shared;     /* the tuning parameters that every member sets */
    struct hash_table chosen; /* swept tuning parameters that are not shared */
    struct suite_row *rows;
    size_t row_count;

    struct arena arena;
    struct hash_table keys;
};

bool suite_register(struct suite *suite, const struct experiment *experiment,
                    struct speedup_error *error);
bool suite_add(struct suite *suite, const struct experiment *experiment,
               struct speedup_error *error);

/* After the last suite_add. If a mean mixes baselines, it makes one row the baseline of all,
 * empties the means, and returns true. */
bool suite_choose_baseline(struct suite *suite);

/* NaN where the row has a reason. */
struct contrast suite_speedup(const struct suite_row *row);

void suite_free(struct suite *suite);

#endif
