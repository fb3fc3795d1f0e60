/* Tells from CPU time alone whether a program left its threads unused. That time is of the whole
 * process, and may have been spent inside or outside the part that it timed. */
#include "runner/command/command.h"

static const double MOST_BUSY = 1.1; /* CPUs per rank */

/* Shorter runs are mostly the start of a process. */
static const double FEWEST_SECONDS = 0.02;

/* What a launcher may take to start and end a rank: in all, and of a CPU. */
static const double LAUNCH_SECONDS = 0.5, LAUNCH_CPU_SECONDS = 0.25;

/* A rank that is less busy than this mostly waits, or works out of sight, as behind srun, ssh or
 * docker. Without a time of its own, a slow start counts as waiting too. */
static const double LEAST_BUSY = 0.4, LEAST_BUSY_BY_WALL_TIME = 0.9;

/* One CPU was busy from start to end, set-up included. Two that work after an equally long wait
 * would take the same CPU time, so that case is left out. */
static bool is_serial_throughout(double cpu, double timed, double wall)
{
    return cpu > 0.95 * wall && cpu < 1.02 * wall && cpu < 1.8 * timed;
}

bool command_is_underused(const struct measurement *measurement, double cpu_per_rank,
                          bool has_launcher)
{
    const bool is_wall_time = measurement->flags & FLAG_WALL_TIME;
    const double wall = measurement->metrics[COLUMN_WALL_SECONDS];
    const double timed = is_wall_time && has_launcher
                             ? wall - LAUNCH_SECONDS
                             : fmin(wall, measurement->metrics[COLUMN_SECONDS]);
    if (measurement->flags & FLAG_EXCEEDS_WALL_TIME || timed < fmax(wall / 2, FEWEST_SECONDS) ||
        cpu_per_rank < (is_wall_time ? LEAST_BUSY_BY_WALL_TIME : LEAST_BUSY) * timed)
        return false;
    const double launching = has_launcher ? fmin((wall - timed) / 2, LAUNCH_CPU_SECONDS) : 0;
    return cpu_per_rank - launching <= MOST_BUSY * timed ||
           is_serial_throughout(cpu_per_rank, timed, wall);
}
