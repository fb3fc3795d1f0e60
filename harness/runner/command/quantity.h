/* A metric as a program prints it: a number, and perhaps its unit. */
#ifndef RUNNER_COMMAND_QUANTITY_H
#define RUNNER_COMMAND_QUANTITY_H

#include "runner/command/match.h"

#include <speedup/workload.h>

enum { PRINTED_UNIT_SIZE = 80 };

struct printed_quantity {
    double value;
    char unit[PRINTED_UNIT_SIZE]; /* the words after the number, which need not be one */
};

/* Converts it to `unit`, unless that is NULL. `key` is for messages. */
bool quantity_read(const struct match *match, const char *key, const char *unit,
                   struct printed_quantity *quantity, struct speedup_error *error);

/* For a metric that has no `unit`: fails if two of its values were printed in different ones. */
bool quantity_require_like(const char *key, const char *printed, const char *earlier,
                           struct speedup_error *error);

#endif
