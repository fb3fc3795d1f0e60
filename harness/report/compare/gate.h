/* Whether a comparison passes. With a limit: something was tested, and no time or declared metric
 * is worse by more. If strict: nothing that the first folder has is lost or broken. */
#ifndef REPORT_COMPARE_GATE_H
#define REPORT_COMPARE_GATE_H

#include "report/compare/inputs.h"

enum gate_fault {
    GATE_BROKEN,
    GATE_NO_BASIS, /* the first folder's case could not be built or run */
    GATE_SLOWER,
    GATE_WORSE, /* a metric */
    GATE_EMPTY, /* no case was tested */
    GATE_FAULTS,
};

struct gate {
    const struct compare_request *request;
    const struct compare_inputs *inputs;
    size_t cases, metrics; /* that are tested against the limit */
    size_t untested;
    size_t faults[GATE_FAULTS], fault_count;
    struct buffer findings; /* a line each: the first of the faults, then the counts and remarks */
    size_t counts_start;
};

/* Free the gate's `findings` whatever the result. */
bool gate_judge(struct gate *gate, const struct compare_request *request,
                const struct compare_inputs *inputs, struct speedup_error *error);

/* On the console, and at the top of the page. */
void gate_announce(const struct gate *gate, struct document *document);

/* If not, `error` says why. */
bool gate_passes(const struct gate *gate, struct speedup_error *error);

#endif
