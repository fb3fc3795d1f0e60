/* Names places in the code, and C++ symbols, with addr2line and c++filt from binutils. */
#ifndef RUNNER_PROFILE_SYMBOLS_H
#define RUNNER_PROFILE_SYMBOLS_H

#include "base/hash_table.h"
#include "runner/profile/records.h"

struct symbol {
    const char *function; /* "relax"; "solver+0x1290" if that is not known */
    const char *source;   /* "solver.c:88", or "" */
};

/* Remembers what it has looked up, since a large program takes seconds. A zeroed one is ready. */
struct symbols {
    struct hash_table keys;
    struct symbol *items; /* by the number of their key */
    size_t count;
    struct arena arena;
};

/* Looks up the place of each region and MPI call, and the name of each kernel. */
bool symbols_resolve(struct symbols *symbols, const struct process_records *processes, size_t count,
                     struct speedup_error *error);

/* Of a record that has been resolved. */
struct symbol symbols_find(const struct symbols *symbols, enum record_kind kind,
                           const struct record *record);

void symbols_free(struct symbols *symbols);

#endif
