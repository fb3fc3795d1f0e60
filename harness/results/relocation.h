/* A shard that carries on on another node. One problem's samples never mix nodes: finished problems
 * stay, and the others start again. */
#ifndef RESULTS_RELOCATION_H
#define RESULTS_RELOCATION_H

#include "results/provenance.h"
#include "results/sample_row.h"

/* Notes in an experiment's folder that the problem of this row is finished. Its samples must have
 * reached the disk. */
bool relocation_note_finished(const char *folder, const struct schema *schema,
                              const struct sample_row *row, struct speedup_error *error);

/* Sets aside the samples of every unfinished problem in `out`, unless it `keeps_samples`, and gives
 * `there` the node of `here`. It can be repeated if it is cut short. */
bool relocation_move(const char *out, bool keeps_samples, struct provenance *there,
                     const struct provenance *here, struct speedup_error *error);

#endif
