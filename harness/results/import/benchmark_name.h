/* Google Benchmark records a benchmark's arguments only in its name, as in
 * `BM_sort<int>/random/1024/stride:4/real_time/threads:2`. */
#ifndef RESULTS_IMPORT_BENCHMARK_NAME_H
#define RESULTS_IMPORT_BENCHMARK_NAME_H

#include "base/arena.h"
#include "results/import/imported.h"

struct benchmark_name {
    const char *function;       /* BM_sort */
    const char *implementation; /* BM_sort<int>/random */

    /* arg1, stride and threads. The last is always there, and 1 unless the name says more. */
    struct imported_parameter parameters[SPEEDUP_MAX_PARAMETERS];
    size_t parameter_count;
};

bool benchmark_name_parse(struct arena *arena, const char *text, struct benchmark_name *name,
                          struct speedup_error *error);

#endif
