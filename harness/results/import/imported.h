/* What another tool measured, in our terms, held in memory until every file has been read.
 * All texts are copied, and made to fit on one line. */
#ifndef RESULTS_IMPORT_IMPORTED_H
#define RESULTS_IMPORT_IMPORTED_H

#include "base/hash_table.h"
#include "base/words.h"
#include "model/schema.h"
#include "model/status.h"

enum {
    IMPORT_MAX_EXPERIMENTS = 10000,
    IMPORT_MAX_SAMPLES = 1000000,
    IMPORT_MAX_CASES = 200000,    /* of one experiment */
    IMPORT_MAX_NAME_BYTES = 4096, /* of a command, a benchmark, a column or a parameter's value */
    IMPORT_MAX_MACHINE_KEYS = 200,
    IMPORT_MAX_TEXT_BYTES = 256 << 20, /* in the rows of one experiment */
};

struct imported_parameter {
    const char *name, *text;
};

struct imported_fact {
    const char *name, *unit;
    enum speedup_type type;
    struct speedup_value value;
};

struct imported_sample {
    enum status status;
    const char *reason; /* NULL if it is ok */
    double seconds;
    struct speedup_value *facts; /* filled in: by column, as far as there were columns then */
    size_t fact_count;
};

struct imported_case {
    const char *implementation;
    enum status status;      /* of the last sample that is not ok */
    const char **parameters; /* likewise; NULL where it has no such parameter */
    size_t parameter_count;
    struct imported_sample *samples;
    size_t sample_count;
};

struct imported_experiment {
    const char *name; /* of its folder */
    const char *title, *tool;
    unsigned flags;       /* of every sample */
    struct schema schema; /* under the tool's names, and with every parameter a text */
    struct imported_case **cases;
    size_t case_count;
    uint32_t named_tuning; /* a bit for each parameter that the caller named */
    size_t text_bytes;     /* of its rows, each of which repeats its case's texts */
};

/* A zeroed one is empty. */
struct imported {
    /* Set by the caller. */
    bool is_together;              /* a file is one experiment, whatever it holds */
    struct words tuning;           /* parameters that change only the speed */
    const char *benchmark_version; /* of Google Benchmark; may be NULL */

    struct imported_experiment **experiments;
    size_t experiment_count, sample_count;
    const char **warnings;
    size_t warning_count;

    /* The file being read. */
    const char *path, *tool;
    const char *host; /* NULL unless it names one */
    size_t file_count;

    /* What the files say about their machine: a key and a value, with a NUL between them. */
    struct hash_table machine, machine_keys;
    const char *common_host; /* that every file so far names, or NULL */

    struct arena arena;
    struct hash_table texts, groups, folders, identities;
    size_t *copies; /* by identity */
};

/* Finds or adds the experiment of a group of benchmarks in the current file. A NULL `group` is the
 * whole file. */
struct imported_experiment *imported_experiment(struct imported *imported, const char *group,
                                                unsigned flags, struct speedup_error *error);

/* Always adds a case: one that equals an earlier one gets a number after its name. */
struct imported_case *imported_add_case(struct imported *imported,
                                        struct imported_experiment *experiment,
                                        const char *implementation,
                                        const struct imported_parameter *parameters, size_t count,
                                        struct speedup_error *error);

bool imported_add_sample(struct imported *imported, struct imported_experiment *experiment,
                         struct imported_case *owner, struct imported_sample sample,
                         const struct imported_fact *facts, size_t count,
                         struct speedup_error *error);

/* A parameter's value, or NULL. Equal texts have equal addresses. */
static inline const char *imported_cell(const struct imported_case *each, size_t parameter)
{
    return parameter < each->parameter_count ? each->parameters[parameter] : NULL;
}

/* Records a line of machine.csv. An empty value is left out. */
bool imported_describe(struct imported *imported, const char *key, const char *value,
                       struct speedup_error *error);

/* `warning` is from the arena, or NULL if that failed. */
bool imported_warn(struct imported *imported, const char *warning, struct speedup_error *error);

void imported_free(struct imported *imported);

#endif
