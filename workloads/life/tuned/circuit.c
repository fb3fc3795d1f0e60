#include "life/tuned/circuit.h"

#include "life/rule.h"

enum { MOST_PAIRS = 4 };

/* `uncounted` is 1 if a live cell is left out of its own count. */
static struct life_terms find_terms(const struct life_rule *rule, int uncounted)
{
    unsigned next[2][2] = {{0}}; /* [alive][odd], a bit for each number of pairs */
    for (int alive = 0; alive <= 1; alive++)
        for (int count = 0; count <= 2 * MOST_PAIRS + 1; count++)
            next[alive][count % 2] |= (unsigned)rule->next[alive][count + alive * uncounted]
                                      << count / 2;
    /* Nine neighbours cannot occur, so f1 and f3 are free to be cheapest: the same at 4 as at 0. */
    if (uncounted)
        for (int alive = 0; alive <= 1; alive++)
            next[alive][1] |= ((next[alive][0] >> MOST_PAIRS ^ next[alive][0] ^ next[alive][1]) & 1)
                              << MOST_PAIRS;
    return (struct life_terms){{
        (uint8_t)next[0][0],
        (uint8_t)(next[0][0] ^ next[0][1]),
        (uint8_t)(next[0][0] ^ next[1][0]),
        (uint8_t)(next[0][0] ^ next[0][1] ^ next[1][0] ^ next[1][1]),
    }};
}

static uint64_t spread(int bit)
{
    return bit ? UINT64_MAX : 0;
}

/* Looks only at the sums that can occur in this state. */
static void find_flips(struct life_flips *flips, const struct life_rule *rule, int alive)
{
    const uint8_t *next = rule->next[alive];
    flips->at_zero = spread(next[alive]);
    flips->count = 0;
    for (int sum = alive; sum + 1 < life_cells_read(rule->radius) + alive; sum++) {
        if (next[sum] == next[sum + 1])
            continue;
        struct life_threshold *threshold = &flips->above[flips->count++];
        for (int bit = 0; bit < LIFE_MAX_SUM_BITS; bit++)
            threshold->bits[bit] = spread(sum >> bit & 1);
    }
}

void life_circuit_build(struct life_circuit *circuit, const struct life_rule *rule)
{
    circuit->radius = rule->radius;
    circuit->is_usual = life_rule_is_usual(rule);
    circuit->of_neighbours = find_terms(rule, 1);
    circuit->of_square = find_terms(rule, 0);
    for (int alive = 0; alive <= 1; alive++)
        find_flips(&circuit->flips[alive], rule, alive);
}
