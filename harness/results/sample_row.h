/* The header and rows of samples.csv, as text. */
#ifndef RESULTS_SAMPLE_ROW_H
#define RESULTS_SAMPLE_ROW_H

#include "model/metric.h"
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
    double metrics[METRIC_FIRST_OUTPUT];
    double started; /* seconds since the run began, less pauses */
    double work_per_step;
    int64_t processors;
    enum status status;
    const char *reason;
    unsigned flags;
    const char *checked_against;
    const char *energy_reason; /* why a metric of energy is empty */
    int64_t checked_steps;
    const char *phase;                   /* among phase_names; empty means the rounds */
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

/* The harness's own columns, in order. The parameters stand before FIELD_SEED, and the outputs
 * before FIELD_FIRST_APPENDED: a script that counts columns finds the released ones where they
 * were. */
enum {
    FIELD_EXPERIMENT,
    FIELD_WORKLOAD,
    FIELD_IMPLEMENTATION,
    FIELD_SEED,
    FIELD_REPETITION,
    FIELD_STEPS,
    FIELD_SECONDS,
    FIELD_SETUP_SECONDS,
    FIELD_WORK_PER_STEP,
    FIELD_PROCESSORS,
    FIELD_STATUS,
    FIELD_REASON,
    FIELD_FLAGS,
    FIELD_CHECKED_AGAINST,
    FIELD_CHECKED_STEPS,
    FIELD_FIRST_APPENDED,
    FIELD_FULL_STEPS = FIELD_FIRST_APPENDED,
    FIELD_STARTED,
    FIELD_FIRST_METRIC,
    FIELD_FIRST_OF_ENERGY = FIELD_FIRST_METRIC + METRIC_JOULES - METRIC_FIRST_APPENDED,
    FIELD_ENERGY_REASON = FIELD_FIRST_METRIC + METRIC_FIRST_OUTPUT - METRIC_FIRST_APPENDED,
    FIELD_PHASE,
    FIELD_BUILD_ID,
    FIELD_COUNT,
};

enum cell_type { CELL_TEXT, CELL_SEED, CELL_COUNT, CELL_AMOUNT, CELL_STATUS, CELL_FLAGS };

struct sample_field {
    const char *name;
    enum cell_type type;
    bool is_required; /* in the header, and in every row whose status is ok */
    bool is_measured; /* read only from such rows */
    size_t offset;    /* in a sample_row */
    int64_t maximum;  /* of a count */
};

struct sample_field sample_field(size_t field);

static inline bool sample_field_is_of_energy(size_t field)
{
    return field >= FIELD_FIRST_OF_ENERGY && field <= FIELD_ENERGY_REASON;
}

/* What it is called beside these columns; NULL if it is left out. */
const char *sample_field_name(const struct columns *columns, size_t field);

/* Where each stands in a row, from 0. */
size_t sample_parameter_position(const struct columns *columns, size_t parameter);
size_t sample_field_position(const struct columns *columns, size_t field);

void sample_header_format(const struct columns *columns, struct buffer *text);

/* A row is always one line, so a torn write can be told by its missing line end. */
void sample_row_format(const struct columns *columns, const struct sample_row *row,
                       struct buffer *text);

#endif
