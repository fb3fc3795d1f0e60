/* Spells a command's parameters alike in every folder of a comparison.
 *
 * A folder of the first release stored 3.10 as 3.1, and only its config tells which it was. And 1.0
 * is stored as 1 among numbers, but as it is among words. */
#ifndef ANALYSIS_SPELLING_H
#define ANALYSIS_SPELLING_H

#include "analysis/experiment.h"

/* Replaces, in `cells`, the parameters of one case of `part`. They are ordered as `joined`, and
 * `parts` has `count` experiments or NULLs. */
bool spelling_unify(const struct experiment *const *parts, size_t count,
                    const struct experiment *part, const struct schema *joined, struct arena *arena,
                    const char **cells, struct speedup_error *error);

#endif
