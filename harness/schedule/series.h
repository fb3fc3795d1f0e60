/* The parts of run_rounds. */
#ifndef SCHEDULE_SERIES_H
#define SCHEDULE_SERIES_H

#include "schedule/recording.h"
#include "schedule/stop.h"

/* The cases that a round measures next to each other, and that stop together: those of one problem,
 * or in `ab` of the same problem on both sides. */
struct case_group {
    /* A side has several if its problems differ in a parameter that the other side only tunes. */
    struct measured_problem **problems;
    size_t problem_count;

    struct measured_case **cases; /* in the plan's order, but each followed by its partner */
    size_t count;
    size_t pair_count; /* a case without a partner counts as a pair */

    struct stop_state state;
    bool is_begun;       /* this process has warmed its cases up and checked their answers */
    bool is_noted;       /* as finished, in a shard's folder */
    double seconds_owed; /* that its least number of rounds will still take */
};

/* An experiment through all its rounds, or in `ab` the same experiment on both sides. */
struct series {
    struct measured_experiment experiments[MOST_SIDES];
    size_t count;
    struct case_group *groups;
    size_t group_count;
    struct stop_rule rule;
    bool is_finished;
};

/* In place of measured_problem_open, for an experiment with `search`. It searches, or takes over
 * what an earlier run recorded, and then opens the problem with the finalists. */
bool finals_open(struct measured_problem *finals, struct measured_experiment *experiment,
                 size_t index);

/* In a later sitting, once an experiment's cases are resumed: has the earlier ones take part where
 * the ratios of the others need them. */
bool companions_choose(struct measured_experiment *experiment);

/* Once the experiments have their problems: makes the groups, and gives cases their partners. */
bool series_group(struct series *series);

/* Reads the rounds and the span off the cases that take part. False if none needs samples of its
 * own. */
bool group_update(struct case_group *group);

/* Lists the group's cases for its next round, with partners adjacent and either of them first. The
 * order depends only on the seed, the problem and the round, so shards and resumed runs agree. */
void group_order(const struct case_group *group, bool shuffles_pairs, struct measured_case **order);

/* Takes and records a sample of each case. Before the first round, the cases are built, warmed up,
 * fitted to the budget and verified. */
bool round_take(struct case_group *group, const struct stop_rule *rule);

/* Tells each group whose stop rule wants to know whether it has reached its `precision`. */
bool precision_look(struct series *series);

#endif
