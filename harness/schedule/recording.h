/* Writes an experiment's folder while it is measured, and takes over what an earlier run left. */
#ifndef SCHEDULE_RECORDING_H
#define SCHEDULE_RECORDING_H

#include "schedule/sample.h"

/* What the folder held when the run began. */
static inline const struct admitted_experiment *
recording_admitted(const struct measured_experiment *experiment)
{
    return &experiment->side->admission->experiments[experiment->index];
}

/* Creates the folder, marked as unfinished, unless it has samples. */
bool recording_open(struct measured_experiment *experiment);

/* What `samples` holds of a case; NULL if nothing, or if the run has stopped. */
const struct stored_case *recording_find(const struct measured_case *measured,
                                         const struct samples *samples);

/* Gives a case the status, steps and count of samples that `samples` holds of it, and returns the
 * same as recording_find. The run's own time goes on from the last of them. */
const struct stored_case *recording_resume(struct measured_case *measured,
                                           const struct samples *samples);

/* The case's next row, without a sample. */
struct sample_row recording_describe(const struct measured_case *measured);

/* Keeps a sample back for the case's next row, so that other samples can be taken first. */
bool recording_hold(struct measured_case *measured, const struct taken_sample *sample);

/* Writes a row: why the case has failed, or else its held sample, or else `sample`. */
bool recording_add(struct measured_case *measured, const struct taken_sample *sample);

/* Writes a sample that is about to be taken again, with the cause, to discarded.csv. */
bool recording_discard(const struct measured_case *measured, const struct taken_sample *sample);

/* Writes the rows that are still due: held samples, and cases that were skipped or have failed. */
bool recording_flush(struct measured_problem *problem);

/* Waits for the disk, unless that was done in the last second. */
bool recording_sync(struct measured_experiment *experiment);

/* For a shard, which may have to carry on on another node. */
bool recording_note_finished(const struct measured_problem *problem);

bool recording_finish(struct measured_experiment *experiment);
void recording_close(struct measured_experiment *experiment);

#endif
