/* Decides whether a run may write to a folder, before anything in it changes. */
#ifndef SCHEDULE_ADMISSION_H
#define SCHEDULE_ADMISSION_H

#include "plan/plan.h"
#include "results/provenance.h"
#include "results/samples.h"
#include "results/snapshot.h"

struct destination {
    const char *folder;
    const char *label; /* NULL: the host's name, or what the folder has */
    const char *command_line;
    bool resumes;
    bool extends, retries; /* either begins another sitting */
    struct words source_commits;
};

struct admitted_experiment {
    struct snapshot snapshot;
    bool exists;           /* the folder has it */
    struct samples stored; /* what it has of it; else empty */
};

/* A zeroed one is empty. Call admission_free whatever the result of filling it. */
struct admission {
    struct provenance provenance; /* what machine.csv is to hold */
    struct admitted_experiment *experiments;
    size_t count;
    int64_t sitting; /* from 1 */
    struct arena arena;
};

/* Describes the machine and the experiments, and refuses a folder in which they would replace the
 * user's files. It writes nothing, and the folder may be NULL. */
bool admission_prepare(struct admission *admission, struct plan *plan,
                       const struct destination *destination, struct speedup_error *error);

/* Refuses a folder with samples from another machine, build or shard. Samples of one of these
 * experiments are refused too, unless it is unchanged and being resumed, or has only grown and is
 * being extended. If all is well, it gets the folder ready: for another sitting, or for a shard
 * that is resumed on another node. */
bool admission_check(struct admission *admission, const struct plan *plan,
                     const struct destination *destination, struct speedup_error *error);

void admission_free(struct admission *admission);

/* inputs.c: the files that a finished run's arguments named and that it only read. */
bool inputs_record(const struct design *design, const char *folder, struct speedup_error *error);
bool inputs_require_unchanged(const struct design *design, const char *folder,
                              struct speedup_error *error);

/* sitting.c: the parts of admission for a folder that has the experiment. The first changes
 * nothing, and leaves what the folder holds in `stored`. */
bool sitting_check(const struct design *design, struct admitted_experiment *admitted,
                   const char *folder, bool retries, struct speedup_error *error);
bool sitting_begin(const struct design *design, struct admitted_experiment *admitted,
                   const char *folder, bool retries, struct speedup_error *error);

#endif
