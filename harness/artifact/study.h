/* What both packing and reproducing ask of a result folder. */
#ifndef ARTIFACT_STUDY_H
#define ARTIFACT_STUDY_H

#include "base/words.h"
#include "results/provenance.h"

/* Reads `machine`, and puts the experiments in its order. Fails unless they were measured by
 * speedup, are whole, and can be reported. */
bool study_read(const char *folder, struct words experiments, struct provenance *machine,
                struct speedup_error *error);

#endif
