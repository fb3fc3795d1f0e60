/* What an entry of Google Benchmark's `benchmarks` says. */
#ifndef RESULTS_IMPORT_BENCHMARK_ENTRY_H
#define RESULTS_IMPORT_BENCHMARK_ENTRY_H

#include "results/import/json_read.h"

/* `key` is real_time or cpu_time. */
bool benchmark_seconds(const struct json_object *entry, const char *key, double *seconds,
                       struct speedup_error *error);

/* The threads that the library started, or 0 if a counter hides their number. */
int benchmark_threads(const struct json_object *entry);

/* Whether it is an aggregate other than the mean, and so holds no time of an iteration. */
bool benchmark_is_statistic(const struct json_object *entry);

#endif
