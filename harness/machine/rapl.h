/* The energy of the CPU packages, from the RAPL counters that Linux shows as files. */
#ifndef MACHINE_RAPL_H
#define MACHINE_RAPL_H

#include "base/arena.h"

#define RAPL_FOLDER "/sys/class/powercap"

/* A package, or a die of one. */
struct rapl_zone {
    unsigned long package;
    const char *counter_path;
    uint64_t range, latest; /* in microjoules; the counter wraps at its range */
};

struct rapl {
    struct rapl_zone *zones;
    size_t count;
    uint64_t microjoules; /* since rapl_open */
};

/* Finds the packages in a folder like RAPL_FOLDER. All must be readable, as a sum of some would
 * pass for the whole. */
bool rapl_open(struct arena *arena, const char *folder, struct rapl *rapl,
               struct speedup_error *error);

/* The sum over the packages since rapl_open, each once. A counter may wrap once between two
 * readings. */
bool rapl_read(struct rapl *rapl, double *joules, struct speedup_error *error);

#endif
