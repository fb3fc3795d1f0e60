/* The cases that a round measures next to each other: those of one problem. A run has one side.
 * `speedup ab` has two, and a case that both have is a pair, whose samples are adjacent. */
#ifndef SCHEDULE_LINEUP_H
#define SCHEDULE_LINEUP_H

#include "schedule/stop.h"
#include "schedule/trial.h"

/* A side that lacks the case has NULL. */
struct pair {
    struct trial *trials[MOST_SIDES];
    struct measured_case *sides[MOST_SIDES];
    bool has_met; /* the two answers have been compared */
};

struct lineup {
    /* A side has several where its problems differ in what the other side only tunes. */
    struct trial **trials;
    size_t trial_count;

    struct pair *pairs;
    size_t pair_count;

    struct stop_state state;
    bool is_begun;       /* this process has warmed its cases up and checked their answers */
    bool is_noted;       /* as finished, in a shard's folder */
    double seconds_owed; /* that its least number of rounds will still take */
};

struct lineups {
    struct lineup *items;
    size_t count;
};

/* Adds a trial, to the lineup that has the same problem if there is one. `other` is the other
 * side's design, or NULL. `problems` starts zeroed, and is shared by all calls. */
bool lineups_add(struct lineups *lineups, struct arena *arena, struct hash_table *problems,
                 struct trial *trial, const struct design *other, struct speedup_error *error);

/* After the last trial has been added. */
bool lineups_pair(struct lineups *lineups, struct arena *arena, struct speedup_error *error);

/* Reads the rounds and the span off the cases that are still ok. False if none is. */
bool lineup_update(struct lineup *lineup);

/* The same for a seed, a problem and a round, so that shards and resumed runs agree. */
uint64_t lineup_random(const struct lineup *lineup, size_t draw);

/* Fills `order` with the numbers of the pairs, shuffled for the next round. */
void lineup_shuffle(const struct lineup *lineup, size_t *order);

#endif
