/* Reads the files that instrumented processes write; instrument/records.h has their format. */
#ifndef RUNNER_PROFILE_RECORDS_H
#define RUNNER_PROFILE_RECORDS_H

#include "base/arena.h"
#include "instrument/records.h"

enum { RECORDS_MAX_BYTES = 64 << 20 }; /* of one file */

struct record {
    const char *name, *module; /* "" for none */
    uint64_t offset;
    double at[MOST_RECORD_NUMBERS]; /* finite */
};

/* One file. */
struct process_records {
    struct record_list {
        struct record *items;
        size_t count;
    } of[RECORD_KIND_COUNT];
};

/* Its RECORD_PROCESS, which every file has. */
static inline const struct record *records_process(const struct process_records *process)
{
    return process->of[RECORD_PROCESS].items;
}

/* Its one record of that kind; NULL if it has none. */
static inline const struct record *records_first(const struct process_records *process,
                                                 enum record_kind kind)
{
    return process->of[kind].count > 0 ? process->of[kind].items : NULL;
}

/* The records point into `text`, which is changed. `name` is for messages. */
bool records_parse(struct arena *arena, char *text, const char *name,
                   struct process_records *process, struct speedup_error *error);

/* All the files in a folder. */
bool records_read(struct arena *arena, const char *folder, struct process_records **processes,
                  size_t *count, struct speedup_error *error);

#endif
