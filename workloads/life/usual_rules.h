/* The default rule of each radius, chosen to keep a 50% soup busy for a thousand generations.
 * They are constants in a header so that kernels can be compiled for them. */
#ifndef LIFE_USUAL_RULES_H
#define LIFE_USUAL_RULES_H

/* Of the sum of the whole square, inclusive. */
struct life_range {
    int low, high;
};

struct life_usual_rule {
    const char *text;
    struct life_range survival, birth;
};

enum { LIFE_MAX_USUAL_RADIUS = 5 };

/* clang-format off */
#define LIFE_LARGER_RULE(radius, s_low, s_high, b_low, b_high)                 \
    {"R" #radius ",C0,M1,S" #s_low ".." #s_high ",B" #b_low ".." #b_high ",NM", \
     {s_low, s_high}, {b_low, b_high}}
/* clang-format on */

/* Entry i has radius i + 1. */
static const struct life_usual_rule life_usual_rules[LIFE_MAX_USUAL_RADIUS] = {
    {"B3/S23", {3, 4}, {3, 3}},          LIFE_LARGER_RULE(2, 7, 12, 7, 9),
    LIFE_LARGER_RULE(3, 14, 24, 13, 19), LIFE_LARGER_RULE(4, 21, 39, 21, 30),
    LIFE_LARGER_RULE(5, 31, 58, 31, 45),
};

#endif
