/* inputs.csv: a checksum for each program, plug-in and data file that a config names, so that
 * samples of different versions of one are never mixed. */
#ifndef STORE_INPUTS_H
#define STORE_INPUTS_H

#include "plan/design.h"

/* Adds nothing if the config names no file. */
bool inputs_format(const struct design *design, struct buffer *text, struct speedup_error *error);

/* Fails with the name of the first file that differs. */
bool inputs_require_equal(const struct buffer *there, const struct buffer *here,
                          struct speedup_error *error);

#endif
