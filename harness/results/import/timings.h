/* A table that someone keeps by hand: what its columns stand for, and its rows. */
#ifndef RESULTS_IMPORT_TIMINGS_H
#define RESULTS_IMPORT_TIMINGS_H

#include "base/time_unit.h"
#include "results/import/imported.h"
#include "results/sheet.h"

enum { TIMINGS_MAX_COLUMNS = 256 };

/* The parameter of columns that are headed by counts of other processors than threads. */
#define TIMINGS_COUNT "p"

enum timings_role {
    HOLDS_PARAMETER, /* any column of which nothing else is known */
    HOLDS_TIME,
    HOLDS_IMPLEMENTATION,
    HOLDS_PROCESSORS, /* the product of these, as of ranks and threads */
    HOLDS_METRIC,
    HOLDS_REMARK,  /* kept as text with each sample */
    HOLDS_DERIVED, /* left out, as the report works it out: a speedup */
    HOLDS_RUN,     /* the number of a run or, without a heading, of the row; left out too */
};

struct timings_column {
    enum timings_role role;
    const char *name;             /* in the results */
    const char *unit;             /* of a metric */
    const struct time_unit *time; /* the unit of a time; NULL if nothing gives one */
    const char *implementation;   /* of a time, where each has a column of its own; or NULL */
    int64_t count;                /* of a time, where each count of processors has one; or 0 */
    const char *counted;          /* the parameter that has that count */
    bool is_chosen;               /* by an option, and not by its heading */
};

/* timings_columns.c: fills one for each column of the header that is being visited. */
bool timings_columns_find(struct imported *imported, const struct sheet *sheet,
                          struct timings_column *columns, struct speedup_error *error);

/* timings_heading.c: what a heading says, such as `Time (ms)`, `nThreads` or `GB/s`. */
struct timings_heading {
    struct timings_column column;
    bool is_threads;     /* of the processors, those within a process */
    bool is_statistic;   /* of the time, other than its mean: it is the time only if no other is */
    bool is_symbol;      /* a time such as T4, whose number may be a run's or the processors */
    int64_t number;      /* of those and of a numbered one */
    bool is_numbered;    /* a time such as `run 2`, which repeats those beside it */
    const char *subject; /* its words that are not about time: `serial` of `serial_time_ms` */
    const char *doubtful_unit; /* what may or may not be the unit of a time; or NULL */
};
bool timings_heading_read(struct arena *arena, const char *text, struct timings_heading *heading,
                          struct speedup_error *error);

/* That of "Times in ms" or "Results (µs)"; or NULL. */
const struct time_unit *timings_unit_of_title(const char *title, size_t length);

/* Whether an implementation's name says that it is the serial one. */
bool timings_is_serial(const char *name);

/* timings.c: `bytes` are normalised in place. */
bool timings_read(struct imported *imported, struct buffer *bytes, struct speedup_error *error);

/* hyperfine_table.c: the table of `hyperfine --export-csv`, a row at a time and then as a whole. */
struct hyperfine_table {
    struct arena arena;
    struct filled_command *commands;
    struct hyperfine_means *means;
    size_t count;
};
bool hyperfine_table_recognises(const struct sheet *sheet);
bool hyperfine_table_add(struct hyperfine_table *table, struct sheet *sheet,
                         struct speedup_error *error);
bool hyperfine_table_import(struct hyperfine_table *table, struct imported *imported,
                            struct speedup_error *error);

#endif
