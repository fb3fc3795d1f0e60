/* Searches the tuning values of one problem, an implementation at a time. Each case that is tried
 * gets one checked sample. The least of many noisy samples is partly luck, so the best few, the
 * finalists, are measured again in the rounds. A search runs nothing itself; it is handed a way. */
#ifndef SEARCH_SEARCH_H
#define SEARCH_SEARCH_H

#include "plan/measured.h"

/* What is known of the case in one place of the problem. */
struct evaluation {
    /* From `evaluate`: the figures of the case's sample, if its status is ok. */
    double value, wall_seconds; /* the search scales both to all of the case's steps */
    const char *energy_reason;  /* why a column of energy is empty; may be NULL */
    bool is_resumed;            /* an earlier run took the sample */

    struct pick pick;
    double cost; /* lower is better; infinite unless the case worked */
    bool is_tried, is_finalist;
};

struct search_operations {
    /* Sets up the measured case for a place that has just been planned. */
    void (*add_case)(struct measured_problem *problem, size_t place);
    /* Tells of each case of a batch before the first is evaluated. */
    void (*announce)(struct measured_case *measured);
    /* Samples and checks a case, and stops it after `cutoff_seconds` unless that is 0. A case that
     * fails gets its status; this returns false only if the run cannot go on. */
    bool (*evaluate)(struct measured_case *measured, double cutoff_seconds,
                     struct evaluation *evaluation);
    /* Shows a status ("" at the end) and a line, which may be left out unless it `is_news`. */
    void (*report)(struct measured_problem *problem, const char *status, const char *line,
                   bool is_news);
};

struct search {
    const struct search_operations *operations;
    struct measured_problem *problem;
    struct evaluation *evaluations; /* one for each of its places */
    size_t places;                  /* of each implementation; the first is its opening case */
};

/* Plans each implementation's opening case, with empty places after it for the others. */
struct case_source search_source(const struct design *design);

/* Searches a problem that was planned from that source. `search` lasts as long as the problem. */
bool search_run(struct search *search, struct measured_problem *problem,
                const struct search_operations *operations);

/* The cases for the rounds: each implementation's best, and the baseline. An implementation without
 * a working case keeps its opening case, with a failure that says why. */
struct finalists {
    struct pick *picks;
    struct search_failure {
        enum status status;
        const char *reason; /* NULL if the case has not failed */
        const char *log;    /* of a case that failed in the same way; may be NULL */
    } * failures;           /* one for each pick */
    size_t count;
};

bool search_choose_finalists(struct search *search, struct finalists *finalists);

#endif
