/* Reads all of a program's output as one check, in bounded memory: its numbers go to a file, and
 * the rest into a digest. Output with a NUL in it is not text, and all its bytes count. */
#ifndef RUNNER_COMMAND_WHOLE_H
#define RUNNER_COMMAND_WHOLE_H

#include "runner/repetition.h"

struct whole {
    struct answer_part part; /* without its name and allowance */
    double root_mean_square; /* NaN without numbers */
    const char *doubt;       /* why an equal answer would prove nothing, or NULL */
};

/* Reads the file `source` from its start, and adds its numbers to the end of the file `spool`. */
bool whole_read(int source, int spool, struct whole *whole, struct speedup_error *error);

#endif
