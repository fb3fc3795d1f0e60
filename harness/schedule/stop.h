/* The stop rule: when a problem has had enough rounds. */
#ifndef SCHEDULE_STOP_H
#define SCHEDULE_STOP_H

#include "config/config.h"

struct stop_rule {
    int64_t least_rounds, most_rounds; /* the latter matters only if it seeks precision */
    double least_seconds;
    bool seeks_precision;
};

/* How far a problem has come. A zeroed one has not begun. */
struct stop_state {
    int64_t rounds;
    double span_seconds;
    bool is_precise;   /* when its intervals were last looked at */
    int64_t next_look; /* in rounds */
};

/* Widens a rule, which starts zeroed, to what a config asks. With `precision`, samples must also
 * span a default duration, unless they are paired as in `ab`. */
void stop_rule_add(struct stop_rule *rule, const struct config *config, bool is_paired);

/* Whether the decision needs a look at the widths of the problem's intervals, and what that saw. */
bool stop_wants_look(const struct stop_rule *rule, const struct stop_state *state);
void stop_take_look(struct stop_state *state, bool is_precise);

bool stop_is_due(const struct stop_rule *rule, const struct stop_state *state);

#endif
