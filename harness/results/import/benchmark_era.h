/* With several threads, each runs a Google Benchmark's whole loop. Until 1.8, real_time was the
 * wall time over the iterations of all of them; from 1.9 it is over those of one. Nothing in a file
 * says which outright: library_version may be empty, or the tag of a project that vendors it. */
#ifndef RESULTS_IMPORT_BENCHMARK_ERA_H
#define RESULTS_IMPORT_BENCHMARK_ERA_H

#include "results/import/imported.h"

struct json_object;

enum benchmark_era { BENCHMARK_ERA_UNKNOWN, BENCHMARK_UNTIL_1_8, BENCHMARK_FROM_1_9 };

/* Of a version such as 1.9 or v1.8.5; unknown if the text is none. */
enum benchmark_era benchmark_era_parse(const char *version);

/* Tells it from the file and from imported->benchmark_version, or fails. It stays unknown only if
 * no benchmark has several threads. */
bool benchmark_era_find(struct imported *imported, const struct json_object *context,
                        const struct json_object *entries, enum benchmark_era *era,
                        struct speedup_error *error);

#endif
