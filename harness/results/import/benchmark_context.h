/* The `context` of Google Benchmark's JSON, as lines of machine.csv. */
#ifndef RESULTS_IMPORT_BENCHMARK_CONTEXT_H
#define RESULTS_IMPORT_BENCHMARK_CONTEXT_H

#include "results/import/imported.h"
#include "results/import/json_read.h"

bool benchmark_context_read(struct imported *imported, struct json_object *context,
                            struct speedup_error *error);

#endif
