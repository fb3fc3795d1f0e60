/* A reader for each tool. Both functions take a whole file's JSON. */
#ifndef RESULTS_IMPORT_READERS_H
#define RESULTS_IMPORT_READERS_H

#include "results/import/imported.h"
#include "results/import/json_read.h"

struct import_reader {
    const char *tool; /* becomes the workload */
    bool (*recognises)(const struct json_object *root);
    bool (*read)(struct imported *imported, const struct json_object *root,
                 struct speedup_error *error);
};

extern const struct import_reader hyperfine_reader, google_benchmark_reader;

#endif
