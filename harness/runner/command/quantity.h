/* A metric as a program prints it: a number, and perhaps its unit. */
#ifndef RUNNER_COMMAND_QUANTITY_H
#define RUNNER_COMMAND_QUANTITY_H

#include "runner/command/match.h"

#include <speedup/workload.h>

enum { PRINTED_UNIT_SIZE = 80 };

struct printed_quantity {
    double value;
    char unit[PRINTED_UNIT_SIZE]; /* the words after the number, which need not be one */
    bool has_unit;                /* they are one */
    bool is_converted;            /* to the unit that was asked for; else it is as printed */
};

/* Converts it to `unit`, unless that is NULL. `key` is for messages. */
bool quantity_read(const struct match *match, const char *key, const char *unit,
                   struct printed_quantity *quantity, struct speedup_error *error);

/* For values that are as printed: fails if the two had different units. */
bool quantity_require_like(const char *key, const char *printed, const char *earlier,
                           struct speedup_error *error);

#endif
