/* How a case ended, and the flags that qualify its figures. */
#ifndef MODEL_STATUS_H
#define MODEL_STATUS_H

#include "base/buffer.h"

enum status {
    STATUS_OK,
    STATUS_SKIPPED,
    STATUS_MISMATCH,
    STATUS_DIVERGED,
    STATUS_ERROR,
    STATUS_CRASHED,
    STATUS_TIMEOUT,
    STATUS_COUNT,
};

extern const char *const status_names[STATUS_COUNT];

static inline bool status_is_failure(enum status status)
{
    return status > STATUS_SKIPPED;
}

/* Parts of a mismatch's reason, by which it is recognised, also in a resumed run. */
#define DIFFERS_FROM " differs from that of "
#define ITS_OWN "its own "

/* A search only chooses the cases that the rounds measure, so its samples are in no statistic. A
 * case of an earlier sitting runs again as a companion, and those samples are only in its ratios to
 * the cases that needed it. */
enum phase { PHASE_MEASURE, PHASE_SEARCH, PHASE_COMPANION, PHASE_COUNT };

extern const char *const phase_names[PHASE_COUNT];

enum flag {
    /* Recorded with a sample. */
    FLAG_CUT = 1 << 0,
    FLAG_OVERSUBSCRIBED = 1 << 1,
    FLAG_UNVERIFIED = 1 << 2,
    FLAG_EMPTY = 1 << 3,
    FLAG_THROTTLED = 1 << 4,
    FLAG_WALL_TIME = 1 << 5,
    /* Found by the analysis. */
    FLAG_NOISY = 1 << 6,
    FLAG_SUPERLINEAR = 1 << 7,
    FLAG_TOO_SHORT = 1 << 8,
    FLAG_INCOMPLETE = 1 << 9,
    FLAG_IMPRECISE = 1 << 10,
    /* Recorded with a sample. */
    FLAG_SELF_TIMED = 1 << 11,
    FLAG_PARTLY_CHECKED = 1 << 12,
    FLAG_QUICKER_AGAIN = 1 << 13,
    FLAG_EXCEEDS_WALL_TIME = 1 << 14,
    FLAG_AVERAGED = 1 << 15,
    FLAG_DISTURBED = 1 << 16, /* also found from the samples' disturbance */
    FLAG_CHANGED_ANSWER = 1 << 17,
    /* Found from builds.csv. */
    FLAG_SAME_PROGRAM = 1 << 18,
    /* Recorded with a sample. A case has it if most of its samples do. */
    FLAG_UNDERUSED = 1 << 19,
};

enum { FLAG_COUNT = 20 };

/* A ratio has these flags if either of its cases does. */
enum { FLAGS_OF_EITHER_SIDE = FLAG_CUT | FLAG_DISTURBED };

struct flag_row {
    const char *name;        /* in CSV */
    const char *phrase;      /* for people */
    const char *explanation; /* in the table of caveats */
    bool is_noted;           /* under figures, as their error bounds do not show it */
};

/* By bit number. */
extern const struct flag_row flag_rows[FLAG_COUNT];

/* Adds a cell of flag names, separated by spaces, to a CSV row. */
void flags_add_cell(struct buffer *row, unsigned flags);
bool flags_parse(const char *cell, unsigned *flags, struct speedup_error *error);

#endif
