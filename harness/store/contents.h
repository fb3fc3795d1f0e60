/* What a result folder already holds, and whether new samples may join it. */
#ifndef STORE_CONTENTS_H
#define STORE_CONTENTS_H

#include "results/provenance.h"

/* Whether a run began the experiment in this folder and did not reach its end. */
bool contents_is_unfinished(const char *folder);

/* Creates an experiment's folder, marked as unfinished until contents_finish. The mark also tells
 * what a failure leaves behind from the user's own files. */
bool contents_begin(const char *folder, struct speedup_error *error);
bool contents_finish(struct arena *arena, const char *folder, struct speedup_error *error);

/* Fails if a new experiment of this name would overwrite the user's files. With `--out .`, its
 * folder could be the one that holds the user's own config. */
bool contents_refuse_foreign_files(struct arena *arena, const char *out, const char *name,
                                   struct speedup_error *error);

/* Fails with the first difference in hardware or build: "cpu is 'A' there and 'B' here". */
bool contents_require_like(const struct provenance *there, const struct provenance *here,
                           struct speedup_error *error);

/* The same for one key. */
bool contents_require_same(const struct provenance *there, const struct provenance *here,
                           const char *key, struct speedup_error *error);

/* The same for OpenMP's variables, which may have been exported in any order. */
bool contents_require_same_openmp(const struct provenance *there, const struct provenance *here,
                                  struct speedup_error *error);

bool contents_write_machine(const char *folder, const struct provenance *provenance,
                            struct speedup_error *error);

#endif
