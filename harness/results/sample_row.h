/* The header and rows of samples.csv, as text. */
#ifndef RESULTS_SAMPLE_ROW_H
#define RESULTS_SAMPLE_ROW_H

#include "base/buffer.h"
#include "model/schema.h"
#include "model/status.h"

/* A case has a row for each finished repetition. The first failure ends it, with one more row;
 * a case that is skipped, or that fails before it is timed, has that one row alone.
 * NULL, NaN and a count below 0 each leave their cell empty. */
struct sample_row {
    const char *experiment, *workload, *implementation;
    const struct speedup_value *parameters; /* one per parameter column */
    uint64_t seed;
    int64_t repetition; /* from 1 */
    int64_t steps, full_steps;
    double metrics[OWN_METRIC_COUNT];
    double started; /* seconds since the run began, less pauses */
    double work_per_step;
    int64_t processors;
    enum status status;
    const char *reason;
    unsigned flags;
    const char *checked_against;
    const char *energy_reason; /* why a metric of energy is empty */
    const char *disturbed_by;  /* the name of a cause, if the disturbance is over the limit */
    int64_t checked_steps;
    const char *phase;                   /* among phase_names; empty means the rounds */
    int64_t sitting;                     /* from 1; each --extend or --retry begins another */
    const char *build_id;                /* its row of builds.csv */
    const struct speedup_value *outputs; /* one per output column, or NULL */
};

/* Whether a time or other amount may be stored. The bounds keep every square and ratio in the
 * analysis finite. */
static inline bool sample_amount_is_valid(double amount)
{
    return amount == 0 || (amount >= 1e-30 && amount <= 1e30);
}

/* A row with every cell empty that can be. */
struct sample_row sample_row_empty(void);

enum cell_type {
    CELL_NONE,
    CELL_TEXT,
    CELL_SEED,
    CELL_COUNT,
    CELL_AMOUNT,
    CELL_STATUS,
    CELL_FLAGS
};

/* Where a sample_row keeps one of the harness's columns. */
struct sample_cell {
    enum cell_type type; /* CELL_NONE if it has no such column */
    bool is_required;    /* in the header, and in every row whose status is ok */
    bool is_measured;    /* read only from such rows */
    size_t offset;
    int64_t maximum; /* of a count */
};

struct sample_cell sample_cell_of(int column);

void sample_header_format(const struct schema *schema, struct buffer *text);
/* A row is always one line, so a torn write can be told by its missing line end. */
void sample_row_format(const struct schema *schema, const struct sample_row *row,
                       struct buffer *text);

#endif
