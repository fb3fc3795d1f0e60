/* What a result folder holds, and whether new samples may join it. */
#ifndef RESULTS_FOLDER_H
#define RESULTS_FOLDER_H

#include "base/arena.h"

/* The experiments that have a samples.csv; none if the folder does not exist. */
bool results_list(struct arena *arena, const char *folder, const char ***names, size_t *count,
                  struct speedup_error *error);

/* Fails if the folder holds any samples. */
bool results_require_none(struct arena *arena, const char *folder, struct speedup_error *error);

/* Whether a run began the experiment in this folder and did not reach its end. */
bool results_is_unfinished(const char *folder);

/* Creates an experiment's folder, marked as unfinished until results_finish. The mark also tells
 * what a failure leaves behind from the user's own files. */
bool results_begin(const char *folder, struct speedup_error *error);
bool results_finish(struct arena *arena, const char *folder, struct speedup_error *error);

/* Fails if a new experiment of this name would overwrite the user's files. With `--out .`, its
 * folder could be the one that holds the user's own config. */
bool results_refuse_foreign_files(struct arena *arena, const char *out, const char *name,
                                  struct speedup_error *error);

#endif
