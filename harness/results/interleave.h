/* One experiment's samples and logs from several shards, put back in the order of the sweep. */
#ifndef RESULTS_INTERLEAVE_H
#define RESULTS_INTERLEAVE_H

#include <speedup/workload.h>

/* `sources` are the experiment's folders, by shard number. Rows are copied as they are. */
bool interleave_shards(const char *const *sources, size_t count, const char *target,
                       struct speedup_error *error);

#endif
