#include "schedule/witnesses.h"

/* One implementation's answers at one step count, oldest first. */
struct shelf {
    int64_t steps;
    bool is_reduced;
    struct known_answer *first, *last;
    struct shelf *next;
};

/* One implementation's cases, which are neighbours. A case that has stopped being able to witness
 * never starts again, so `first` and `untried` only move forward. */
struct roster {
    struct measured_case *first, *untried, *end;
    struct measured_case *quickest; /* NULL until one has run */
    struct shelf *shelves;
};

static struct roster *roster_of(struct witnesses *witnesses, const struct measured_case *measured)
{
    return &witnesses->rosters[measured->planned->implementation->index];
}

bool witnesses_open(struct witnesses *witnesses, const struct design *design, struct arena *arena,
                    struct speedup_error *error)
{
    witnesses->arena = arena;
    witnesses->rosters = arena_array(arena, design->workload->implementation_count,
                                     sizeof *witnesses->rosters, error);
    return witnesses->rosters != NULL;
}

void witnesses_add_case(struct witnesses *witnesses, struct measured_case *measured)
{
    struct roster *roster = roster_of(witnesses, measured);
    if (!roster->first)
        roster->first = roster->untried = measured;
    roster->end = measured + 1;
}

static struct shelf *find_shelf(const struct roster *roster, int64_t steps, bool is_reduced)
{
    struct shelf *shelf = roster->shelves;
    while (shelf && (shelf->steps != steps || shelf->is_reduced != is_reduced))
        shelf = shelf->next;
    return shelf;
}

bool witnesses_add_answer(struct witnesses *witnesses, struct known_answer *answer,
                          struct speedup_error *error)
{
    struct roster *roster = roster_of(witnesses, answer->owner);
    struct shelf *shelf = find_shelf(roster, answer->steps, answer->is_reduced);
    if (!shelf) {
        shelf = arena_array(witnesses->arena, 1, sizeof *shelf, error);
        if (!shelf)
            return false;
        *shelf = (struct shelf){answer->steps, answer->is_reduced, .next = roster->shelves};
        roster->shelves = shelf;
    }
    *(shelf->first ? &shelf->last->next_on_shelf : &shelf->first) = answer;
    shelf->last = answer;
    return true;
}

void witnesses_note_speed(struct witnesses *witnesses, struct measured_case *measured)
{
    struct roster *roster = roster_of(witnesses, measured);
    if (!roster->quickest || measured->seconds_per_step < roster->quickest->seconds_per_step)
        roster->quickest = measured;
}

struct measured_case *witnesses_first(struct witnesses *witnesses, size_t implementation)
{
    struct roster *roster = &witnesses->rosters[implementation];
    while (roster->first != roster->end && !measured_can_witness(roster->first))
        roster->first++;
    return roster->first != roster->end ? roster->first : NULL;
}

struct measured_case *witnesses_next_untried(struct witnesses *witnesses, size_t implementation)
{
    struct roster *roster = &witnesses->rosters[implementation];
    while (roster->untried != roster->end) {
        struct measured_case *measured = roster->untried++;
        if (measured_can_witness(measured) && measured->seconds_per_step == 0)
            return measured;
    }
    return NULL;
}

struct measured_case *witnesses_quickest(struct witnesses *witnesses, size_t implementation)
{
    struct roster *roster = &witnesses->rosters[implementation];
    if (roster->quickest && measured_can_witness(roster->quickest))
        return roster->quickest;
    roster->quickest = witnesses_first(witnesses, implementation);
    for (struct measured_case *each = roster->first; each != roster->end; each++)
        if (measured_can_witness(each))
            witnesses_note_speed(witnesses, each);
    return roster->quickest;
}

struct measured_case *witnesses_with_answer(struct witnesses *witnesses, size_t implementation,
                                            int64_t steps, bool is_reduced)
{
    struct shelf *shelf = find_shelf(&witnesses->rosters[implementation], steps, is_reduced);
    while (shelf && shelf->first && !measured_can_witness(shelf->first->owner))
        shelf->first = shelf->first->next_on_shelf;
    return shelf && shelf->first ? shelf->first->owner : NULL;
}
