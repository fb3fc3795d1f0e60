/* A reader for each tool, and the parts of the two readers. */
#ifndef RESULTS_IMPORT_READERS_H
#define RESULTS_IMPORT_READERS_H

#include "results/import/imported.h"
#include "results/import/json_read.h"

/* Both functions take a whole file's JSON. */
struct import_reader {
    const char *tool; /* becomes the workload */
    unsigned flags;   /* of every sample that is ok */
    bool (*recognises)(const struct json_object *root);
    bool (*read)(struct imported *imported, const struct json_object *root,
                 struct speedup_error *error);
};

extern const struct import_reader hyperfine_reader, google_benchmark_reader;

/* ---- hyperfine ------------------------------------------------------------------------------- */

/* A command as hyperfine records it, with the values of its parameters filled in. */
struct filled_command {
    struct imported_name name;
    struct filled_command *next; /* that came from the same typed command */
    const char *unmatched;       /* the rest of its text, while the template is searched for */
};

/* Renames a list of commands, which have the same parameters, to the command as it was typed, such
 * as `zstd -T{threads}`. If no one text gives them all, they keep their names. A parameter that has
 * one value throughout cannot be told from plain text, and stays filled in. */
bool command_template_apply(struct arena *arena, struct filled_command *commands,
                            struct speedup_error *error);

/* Links the commands that came from one typed command, and names them after it. */
bool hyperfine_name_commands(struct arena *arena, struct filled_command *commands, size_t count,
                             struct speedup_error *error);

/* ---- Google Benchmark ------------------------------------------------------------------------ */

/* Records the file's `context` as lines of machine.csv. */
bool benchmark_context_read(struct imported *imported, struct json_object *context,
                            struct speedup_error *error);

/* The library records a benchmark's arguments only in its name. `BM_sort<int>/random/1024/stride:4`
 * is the implementation `BM_sort<int>/random`, with the parameters arg1, stride and threads. The
 * last is always there, and is 1 unless the name says more. */
bool benchmark_name_parse(struct arena *arena, const char *text,
                          struct imported_parameter room[SPEEDUP_MAX_PARAMETERS],
                          struct imported_name *name, struct speedup_error *error);

/* An entry of `benchmarks` in seconds. `key` is real_time or cpu_time. */
bool benchmark_seconds(const struct json_object *entry, const char *key, double *seconds,
                       struct speedup_error *error);

/* The threads that the library started for an entry, or 0 if a counter hides their number. */
int benchmark_threads(const struct json_object *entry);

/* Whether an entry is an aggregate other than the mean, and so holds no time of an iteration. */
bool benchmark_is_statistic(const struct json_object *entry);

/* With several threads, each runs a Google Benchmark's whole loop. Until 1.8, real_time was the
 * wall time divided by the iterations of all threads; from 1.9 it is divided by those of one. */
enum benchmark_version { BENCHMARK_UNKNOWN, BENCHMARK_UNTIL_1_8, BENCHMARK_FROM_1_9 };

/* From a text such as 1.9 or v1.8.5; unknown if it is no version. */
enum benchmark_version benchmark_version_parse(const char *text);

/* Tells the version from the file and from imported->benchmark_version, or fails. It stays unknown
 * only if no benchmark has several threads. */
bool benchmark_version_find(struct imported *imported, const struct json_object *context,
                            const struct json_object *entries, enum benchmark_version *version,
                            struct speedup_error *error);

#endif
