/* The cases of a samples.csv, in order of first appearance, each with its samples. */
#ifndef RESULTS_STORED_CASE_H
#define RESULTS_STORED_CASE_H

#include "base/hash_table.h"
#include "config/config.h"
#include "model/backend.h"
#include "model/case_key.h"
#include "model/disturbance.h"
#include "model/status.h"

/* A row whose status is ok. */
struct sample {
    const double *metrics; /* schema_metric_count of them; NaN where the cell is empty */
    double started;        /* NaN if not recorded */
    int64_t steps;
    uint32_t repetition; /* 0 if the cell is empty */
    uint32_t sitting;    /* 1 if the cell is empty */
    uint32_t line;
    uint32_t case_number;
    enum cause disturbed_by;
};

/* Every text is as value_format spells it, and "" for an empty cell. Equal texts of one file have
 * equal addresses. */
struct stored_case {
    const char *implementation;
    const char *const *parameters; /* one per parameter column */
    uint64_t seed;
    const struct backend *backend;
    const char *backend_name;

    enum status status; /* the first failure; else ok if any row is; else skipped */
    const char *reason; /* of the row that set the status */
    unsigned flags;     /* of all rows */
    int processors;     /* 0 if not recorded */
    int64_t full_steps; /* without a budget; -1 if not recorded */
    double work_per_step;
    const char *checked_against; /* the deepest comparison of any row */
    int64_t checked_steps;
    const char *energy_reason; /* of the first row that has one */
    const char *build_id;      /* likewise */

    const struct sample *samples; /* by repetition; a failed case keeps its earlier ones */
    size_t sample_count, underused_count;

    /* One per output column, or NULL without samples: the cells of the first sample, and for
     * numeric columns the mean over all samples, else NaN. */
    const char **outputs;
    double *output_means;
};

struct samples {
    struct schema schema;
    const char *experiment, *workload; /* of the first row; "" if there is none */
    struct stored_case *cases;
    size_t case_count, sample_count;
    size_t torn_line; /* of a half-written last row that was left out, or 0 */

    /* The rows of a search and of companions, which are in none of the above; NULL without any. */
    struct samples *searched, *companions;

    struct arena arena;
    struct hash_table texts, keys;
    struct buffer case_storage, sample_storage, metric_storage;
};

static inline struct case_key stored_case_key(const struct schema *schema,
                                              const struct stored_case *stored)
{
    return case_key_of_cells(schema, ALL_PARAMETERS, stored->implementation, stored->parameters,
                             stored->seed);
}

/* Those that tell problems apart. A derived one does not, as it may differ within a problem. */
static inline parameter_set problem_parameters_of(const struct schema *schema,
                                                  const struct config *config)
{
    parameter_set set = 0;
    for (size_t i = 0; i < schema->parameter_count; i++)
        if (schema->parameters[i].role == ROLE_PROBLEM &&
            !node_find(config->derived, schema->parameters[i].name))
            set |= parameter_bit(i);
    return set;
}

#endif
