/* Cuts the grid into bands again, so that threads of unequal speed finish a round together. Cores
 * differ by design, and on a shared machine each changes speed within milliseconds. */
#ifndef LIFE_TUNED_BALANCE_H
#define LIFE_TUNED_BALANCE_H

#include "life/tuned/layout.h"

struct life_share {
    struct life_span rows;
    int64_t busy_nanoseconds; /* spent on these rows, waits aside */
};

/* Gives each band of an elastic layout rows in proportion to its speed. Returns false, and changes
 * nothing, where that would gain too little. */
bool life_balance(const struct life_problem *problem, const struct life_layout *layout,
                  struct life_share *shares);

#endif
