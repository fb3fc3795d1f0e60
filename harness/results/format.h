/* The vocabulary of a result folder: file names, statuses, flags and backends.
 *
 *     DIR/machine.csv           key,value
 *     DIR/NAME/config.yaml      as resolved
 *     DIR/NAME/columns.csv      what the workload's columns mean
 *     DIR/NAME/samples.csv      a row per repetition
 *     DIR/NAME/inputs.csv       checksums of the programs and files that the config names
 *     DIR/NAME/published.csv    figures from elsewhere, if the config names any
 *     DIR/NAME/logs/            what cases printed
 *     DIR/NAME/.unfinished      there until the last sample is
 */
#ifndef RESULTS_FORMAT_H
#define RESULTS_FORMAT_H

#include "base/buffer.h"

#define RESULTS_FORMAT 1

#define RESULTS_MACHINE_FILE "machine.csv"
#define RESULTS_CONFIG_FILE "config.yaml"
#define RESULTS_COLUMNS_FILE "columns.csv"
#define RESULTS_SAMPLES_FILE "samples.csv"
#define RESULTS_PUBLISHED_FILE "published.csv"
#define RESULTS_INPUTS_FILE "inputs.csv"
#define RESULTS_UNFINISHED_FILE ".unfinished"
#define RESULTS_LOG_FOLDER "logs"
#define RESULTS_SHARD_FOLDER "shards"

enum status {
    STATUS_OK,
    STATUS_SKIPPED,
    STATUS_MISMATCH,
    STATUS_DIVERGED,
    STATUS_ERROR,
    STATUS_CRASHED,
    STATUS_TIMEOUT,
    STATUS_COUNT,
};

extern const char *const status_names[STATUS_COUNT];

static inline bool status_is_failure(enum status status)
{
    return status > STATUS_SKIPPED;
}

enum flag {
    /* Recorded with a sample. */
    FLAG_CUT = 1 << 0,
    FLAG_OVERSUBSCRIBED = 1 << 1,
    FLAG_UNVERIFIED = 1 << 2,
    FLAG_EMPTY = 1 << 3,
    FLAG_THROTTLED = 1 << 4,
    FLAG_WALL_TIME = 1 << 5,
    /* Found by the analysis. */
    FLAG_NOISY = 1 << 6,
    FLAG_SUPERLINEAR = 1 << 7,
    FLAG_TOO_SHORT = 1 << 8,
    FLAG_INCOMPLETE = 1 << 9,
};

enum { FLAG_COUNT = 10 };

/* Adds a cell of flag names, separated by spaces, to a CSV row. */
void flags_add_cell(struct buffer *row, unsigned flags);
bool flags_parse(const char *cell, unsigned *flags, struct speedup_error *error);

enum backend { BACKEND_SERIAL, BACKEND_OPENMP, BACKEND_CUDA, BACKEND_COUNT };

extern const char *const backend_names[BACKEND_COUNT];

/* An implementation's name is `backend` or `backend/variant`. */
bool implementation_backend(const char *name, enum backend *backend, struct speedup_error *error);
const char *implementation_variant(const char *name); /* "" if it has none */

#endif
