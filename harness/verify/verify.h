/* Checks the answers of one problem's cases: each against its own earlier runs, and against another
 * implementation. Verification runs nothing itself; it is handed a way to do so. */
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "plan/measured.h"
#include "verify/answer_store.h"

struct verify_operations {
    /* Runs a case once, and passes the outcome to verify_run. */
    void (*run)(struct measured_case *measured, int64_t steps, bool is_reduced);
    /* Sets a case's `steps` to as many as its budget allows, up to `most`. */
    void (*fit_budget)(struct measured_case *measured, int64_t most);
    /* Gives a case a status other than ok, and frees the reason. */
    void (*fail)(struct measured_case *measured, enum status status, struct buffer *reason);
};

/* Before the problem's cases are added. */
bool verify_open(struct measured_problem *problem, const struct verify_operations *operations,
                 struct answer_store *store);

/* The cases of one input and implementation must be adjacent, and be added in order. */
void verify_add_case(struct measured_case *measured);

/* Keeps the answer of a run. False if the run failed, or the case gave another answer before. The
 * case has then failed too, unless verification asked too much of it. */
bool verify_run(struct measured_case *measured, const struct repetition *repetition,
                const struct measurement *measurement);

/* The case that this one is checked against first, which may be itself; or NULL. */
struct measured_case *verify_reference(const struct measured_case *measured);

/* Whether the reason for a mismatch is that another case gave another answer. */
bool reason_is_disagreement(const char *reason);

/* ---- The checks (checks.c) ------------------------------------------------------------------- */

/* Fails each active case, or gives it the deepest check that is affordable. Each has its steps. */
void verify_cases(struct measured_problem *problem);

/* Before a case runs. If its runner `checks_answers`, the reference must have given its own. */
void verify_await_reference(struct measured_case *measured);

/* Only the first check, of the early steps against the reference. */
void verify_early_steps(struct measured_case *measured);

/* Compares the sides of a pair of `ab`, as soon as both have an answer to the same steps, within
 * the tolerance of the old side, which is called `name`. If they differ, the new side is
 * still measured, but flagged. */
void verify_unchanged(struct measured_case *old, const char *name);

/* ---- What the checks are made of ------------------------------------------------------------- */

struct known_answer {
    int64_t steps;
    bool is_reduced;
    struct kept_answer kept;
    double wall_seconds; /* of the run that first gave it */
    const char *results; /* the result columns, for messages */
    struct measured_case *owner;
    const struct known_answer *next; /* of the same case */
    struct known_answer *next_alike; /* of the same implementation and steps */
};

/* An answer that the case has given, or NULL. */
const struct known_answer *answer_recall(const struct measured_case *measured, int64_t steps,
                                         bool is_reduced);

static inline bool measured_gives_answers(const struct measured_case *measured)
{
    return measured->answers && measured->answers->kept.answer.kind != ANSWER_NONE;
}

static inline bool measured_can_check(const struct measured_case *measured)
{
    return measured->status == STATUS_OK && !measured->cannot_check;
}

/* By the tolerance of the `expected` one's workload. If they do not agree and `reason` is not NULL,
 * it says how `given` differs from the answer of `source`. */
bool answers_agree(const struct known_answer *given, const struct known_answer *expected,
                   const char *source, struct buffer *reason);

/* One implementation's cases on the input of `measured`. The functions after it each return one
 * that can still check others, or NULL, in a time that does not grow with the number of cases. */
struct checkers *checkers_of(const struct measured_case *measured, size_t implementation);
struct measured_case *checkers_next_untried(struct checkers *checkers);
struct measured_case *checkers_quickest(struct checkers *checkers);
struct measured_case *checkers_with_answer(struct checkers *checkers, int64_t steps,
                                           bool is_reduced);

#endif
