#include "runner/profile/late_ranks.h"

bool late_ranks_find(struct arena *arena, const struct process_records *ranks, size_t count,
                     double ***waits, struct speedup_error *error)
{
    *waits = arena_array(arena, count, sizeof **waits, error);
    for (size_t r = 0; *waits && r < count; r++)
        if (!((*waits)[r] =
                  arena_array(arena, ranks[r].of[RECORD_MPI_CALL].count, sizeof(double), error)))
            return false;
    return *waits != NULL;
}
