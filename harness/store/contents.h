/* What a result folder already holds, and whether new samples may join it. */
#ifndef STORE_CONTENTS_H
#define STORE_CONTENTS_H

#include "results/provenance.h"

/* Whether a run began the experiment in this folder and did not reach its end. */
bool contents_is_unfinished(const char *folder);

/* Fails with the first difference in hardware or build: "cpu is 'A' there and 'B' here". */
bool contents_require_like(const struct provenance *there, const struct provenance *here,
                           struct speedup_error *error);

/* The same for one key. */
bool contents_require_same(const struct provenance *there, const struct provenance *here,
                           const char *key, struct speedup_error *error);

bool contents_write_machine(const char *folder, const struct provenance *provenance,
                            struct speedup_error *error);

#endif
