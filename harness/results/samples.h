/* samples.csv read back, as cases in order of first appearance. */
#ifndef RESULTS_SAMPLES_H
#define RESULTS_SAMPLES_H

#include "base/hash_table.h"
#include "config/config.h"
#include "model/backend.h"
#include "model/case_key.h"
#include "model/status.h"
#include "results/format.h"

#define SAMPLES_MAX_BYTES ((size_t)2 << 30)

/* A row whose status is ok. */
struct sample {
    const double *metrics; /* schema_metric_count of them; NaN where the cell is empty */
    double started;        /* NaN if not recorded */
    int64_t steps;
    uint32_t repetition; /* 0 if the cell is empty */
    uint32_t line;
    uint32_t case_number;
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
    size_t sample_count;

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

    /* The rows of a search, which are in none of the above; NULL if there are none. */
    struct samples *searched;

    struct arena arena;
    struct hash_table texts, keys;
    struct buffer case_storage, sample_storage, metric_storage;
};

/* Reads samples.csv and columns.csv in an experiment's folder. Without the latter, columns are
 * inferred from the header and from `config`, which may be NULL.
 * Call samples_free whatever the result. */
bool samples_read(const char *folder, const struct config *config, struct samples *samples,
                  struct speedup_error *error);

/* The same for the bytes of a file, which are used up. NULL `columns` are inferred from the
 * header. */
bool samples_parse(struct buffer *bytes, const char *name, const struct schema *schema,
                   struct samples *samples, struct speedup_error *error);

static inline struct case_key stored_case_key(const struct schema *schema,
                                              const struct stored_case *stored)
{
    return case_key_of_cells(schema, ALL_PARAMETERS, stored->implementation, stored->parameters,
                             stored->seed);
}

/* NULL if there is no such case. */
const struct stored_case *samples_find(const struct samples *samples, struct case_key key);

void samples_free(struct samples *samples);

#endif
