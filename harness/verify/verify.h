/* Checks the answers of one problem's cases: each against its own earlier runs, and against another
 * implementation. The verifier runs nothing itself; it is handed a way to do so. */
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "plan/measured_case.h"
#include "verify/answer_store.h"

struct verifier_operations {
    /* Runs a case once, and passes the outcome to verifier_add_run. */
    void (*run)(struct measured_case *measured, int64_t steps, bool is_reduced);
    /* Sets a case's `steps` to as many as its budget allows, up to `most`. */
    void (*fit_budget)(struct measured_case *measured, int64_t most);
    /* Gives a case a status other than ok, and frees the reason. */
    void (*fail)(struct measured_case *measured, enum status status, struct buffer *reason);
};

struct verifier {
    const struct verifier_operations *operations;
    const struct design *design;
    struct planned_problem *problem; /* whose arena holds what the verifier keeps */
    struct measured_case *cases;     /* one for each planned case */
    struct checkers *checkers;       /* for each input and implementation */
    struct answer_store *store;

    /* A wrong answer fails its case. These are for an answer that cannot be kept or read back, and
     * the functions below return false only then. */
    struct speedup_error *error;
    bool has_failed;
};

bool verifier_open(struct verifier *verifier, const struct verifier_operations *operations,
                   const struct design *design, struct planned_problem *problem,
                   struct measured_case *cases, struct answer_store *store,
                   struct speedup_error *error);

/* The cases of one input and implementation must be adjacent in `cases`, and be added in order. */
void verifier_add_case(struct verifier *verifier, struct measured_case *measured);

/* Keeps the answer of a run. The case fails if the run did, unless verification asked too much of
 * it, or if it gave another answer before. *is_good says whether the run's figures can be used. */
bool verifier_add_run(struct verifier *verifier, struct measured_case *measured,
                      const struct repetition *repetition, const struct measurement *measurement,
                      bool *is_good);

/* The case that this one is checked against first, which may be itself; or NULL. */
struct measured_case *verifier_reference(struct verifier *verifier,
                                         const struct measured_case *measured);

/* Whether the reason for a mismatch is that another case gave another answer. */
bool reason_is_disagreement(const char *reason);

/* ---- The checks (checks.c) ------------------------------------------------------------------- */

/* Fails each active case, or gives it the deepest check that is affordable. Each has its steps. */
bool verify_cases(struct verifier *verifier);

/* Only the first check, of the early steps against the reference. */
bool verify_case(struct verifier *verifier, struct measured_case *measured);

/* Compares the sides of a pair of `ab`, as soon as both have an answer to the same steps, within
 * the tolerance of the old side, whose verifier and name are given. If they differ, the new side is
 * still measured, but flagged. */
bool verify_unchanged(struct verifier *verifier, struct measured_case *old, const char *name);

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

/* If they do not agree and `reason` is not NULL, it says how `given` differs from `source`'s. */
bool verifier_agree(struct verifier *verifier, const struct known_answer *given,
                    const struct known_answer *expected, const char *source, struct buffer *reason);

/* One implementation's cases on the input of `measured`. The functions after it each return one
 * that can still check others, or NULL, in a time that does not grow with the number of cases. */
struct checkers *verifier_checkers(struct verifier *verifier, const struct measured_case *measured,
                                   size_t implementation);
struct measured_case *checkers_next_untried(struct checkers *checkers);
struct measured_case *checkers_quickest(struct checkers *checkers);
struct measured_case *checkers_with_answer(struct checkers *checkers, int64_t steps,
                                           bool is_reduced);

#endif
