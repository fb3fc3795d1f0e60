#include "schedule/stop.h"

#include "analysis/summary.h"

#include <math.h>

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

void stop_rule_add(struct stop_rule *rule, const struct config *config, bool is_paired)
{
    rule->least_rounds = larger(rule->least_rounds, config->repeats);
    rule->least_seconds = fmax(rule->least_seconds, config->duration);
    if (config->precision == 0)
        return;
    rule->seeks_precision = true;
    rule->least_rounds = larger(rule->least_rounds, MOST_BATCHES);
    rule->most_rounds = larger(rule->most_rounds, config->max_repeats);
    if (!is_paired && !config_node(config, &config->duration))
        rule->least_seconds = fmax(rule->least_seconds, SHORTEST_SPAN_SECONDS);
}

static bool has_least(const struct stop_rule *rule, const struct stop_state *state)
{
    return state->rounds >= rule->least_rounds && state->span_seconds >= rule->least_seconds;
}

bool stop_wants_look(const struct stop_rule *rule, const struct stop_state *state)
{
    return rule->seeks_precision && !stop_is_due(rule, state) && has_least(rule, state) &&
           state->rounds >= state->next_look;
}

/* An interval's width is itself noisy. Looking after every round would stop where it happens to be
 * narrow, so each look waits for half as many rounds again. */
void stop_take_look(struct stop_state *state, bool is_precise)
{
    state->is_precise = is_precise;
    state->next_look = state->rounds + state->rounds / 2;
}

bool stop_is_due(const struct stop_rule *rule, const struct stop_state *state)
{
    return has_least(rule, state) &&
           (!rule->seeks_precision || state->is_precise || state->rounds >= rule->most_rounds);
}
