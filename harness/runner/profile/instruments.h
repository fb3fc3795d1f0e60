/* Puts the instrument library into a run's processes. Its files stand in a `home` folder:
 *
 *     HOME/instrument.so
 *     HOME/N/records/    what the processes of one run write; N is 0, or the number of a copy
 *     HOME/N/writes      the files that they opened for writing
 *     HOME/N/rank.sh     what starts Open MPI's ranks */
#ifndef RUNNER_PROFILE_INSTRUMENTS_H
#define RUNNER_PROFILE_INSTRUMENTS_H

#include "base/file.h"
#include "base/process.h"

extern const unsigned char instrument_library[];
extern const size_t instrument_library_size;

struct instruments {
    const char *home;
    int copy;     /* which of those that run side by side, from 1; or 0 */
    unsigned cpu; /* of a copy */
    bool logs_writes;
    bool sleeps_when_idle; /* OpenMP's threads do not spin, so that CPU time is work */
};

/* Makes a home for instruments, which the caller removes. That is in `folder`, which other nodes
 * can see too, unless a library cannot be loaded from there. NULL on failure. */
const char *instruments_install(struct arena *arena, const char *folder,
                                struct speedup_error *error);

/* Before each run: removes what the last one left. */
bool instruments_reset(const struct instruments *instruments, struct speedup_error *error);

/* Adds to the environment of `options`; nothing if `instruments` is NULL. A process that is not
 * `measured`, such as `before`, writes no records. */
bool instruments_apply(const struct instruments *instruments, bool is_measured, struct arena *arena,
                       struct process_options *options, struct speedup_error *error);

struct path instruments_records(const struct instruments *instruments);

/* After a run that `logs_writes`: fails, saying why, if it may have written a file that another
 * such run would write too. */
bool instruments_require_no_writes(const struct instruments *instruments,
                                   struct speedup_error *cause);

#endif
