#include "life/tuned/circuit.h"

#include "life/rule.h"

enum { MOST_PAIRS = 4 };

/* Tables have a bit for each number of pairs. Leaves the planes alone if no two will do. */
static bool find_two_planes(unsigned table, unsigned possible, enum life_plane *planes)
{
    static const unsigned tables[] = {
        [LIFE_AT_NONE] = 0x00, [LIFE_AT_ALL] = 0x1f, [LIFE_AT_1_3] = 0x0a, [LIFE_AT_2_3] = 0x0c,
        [LIFE_AT_3] = 0x08,    [LIFE_AT_0_4] = 0x11, [LIFE_AT_4] = 0x10,
    };
    for (enum life_plane first = LIFE_AT_NONE; first < LIFE_PLANE_COUNT; first++) {
        for (enum life_plane second = first; second < LIFE_PLANE_COUNT; second++) {
            if ((table ^ tables[first] ^ tables[second]) & possible)
                continue;
            planes[0] = first;
            planes[1] = second;
            return true;
        }
    }
    return false;
}

/* `uncounted` is 1 if a live cell is left out of its own count. */
static struct life_tables find_tables(const struct life_rule *rule, int uncounted)
{
    unsigned next[2][2] = {{0}}; /* [alive][odd], a bit for each number of pairs */
    for (int alive = 0; alive <= 1; alive++)
        for (int count = 0; count <= 2 * MOST_PAIRS + 1; count++)
            next[alive][count % 2] |= (unsigned)rule->next[alive][count + alive * uncounted]
                                      << count / 2;
    return (struct life_tables){{
        (uint8_t)next[0][0],
        (uint8_t)(next[0][0] ^ next[0][1]),
        (uint8_t)(next[0][0] ^ next[1][0]),
        (uint8_t)(next[0][0] ^ next[0][1] ^ next[1][0] ^ next[1][1]),
    }};
}

static struct life_picks find_picks(struct life_tables terms)
{
    const unsigned below_four = (1U << MOST_PAIRS) - 1;
    struct life_picks picks = {0};
    for (int i = 0; i < LIFE_TERM_COUNT; i++) {
        /* Nine neighbours cannot occur, so nothing reads f1 and f3 at 4. */
        const unsigned possible = i % 2 ? below_four : 2 * below_four + 1;
        if (find_two_planes(terms.tables[i], possible, picks.planes[i]))
            continue;
        (void)find_two_planes(terms.tables[i], below_four, picks.planes[i]); /* always possible */
        picks.planes[i][2] = LIFE_AT_4;
        picks.needs_three = true;
    }
    return picks;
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
    circuit->of_neighbours = find_picks(find_tables(rule, 1));
    circuit->of_square = find_tables(rule, 0);
    for (int alive = 0; alive <= 1; alive++)
        find_flips(&circuit->flips[alive], rule, alive);
}
