/* The time that a program reports, held against the time that its process lived. */
#ifndef RUNNER_COMMAND_OWN_TIME_H
#define RUNNER_COMMAND_OWN_TIME_H

#include "runner/command/duration.h"
#include "runner/repetition.h"

/* Sets the seconds, their resolution and FLAG_EXCEEDS_WALL_TIME in a measurement that has its wall
 * time. On failure its `cause` is set. */
bool own_time_record(const struct duration *duration, struct measurement *measurement);

/* Why a time is likely to have exceeded the wall time. */
const char *own_time_likely_cause(const struct measurement *measurement,
                                  const struct duration *duration, int threads,
                                  bool has_other_matches);

#endif
