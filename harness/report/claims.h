/* The verdicts on all of a folder's claims: claims.csv, and one table. */
#ifndef REPORT_CLAIMS_H
#define REPORT_CLAIMS_H

#include "analysis/claim.h"
#include "report/document.h"

/* A claim with its verdict. It does not refer to its experiment. */
struct finding {
    const char *experiment, *name, *says;
    const char *brief; /* what a table shows in place of `says`; may be NULL */
    double at_least, at_most;
    enum claim_verdict verdict;
    enum quantity quantity;
    size_t value_count;
    struct estimate value; /* of the deciding case; NaN without one */
    bool is_disturbed;
    const char *where;        /* that case, or "" */
    const char *remark;       /* for people: what is missing, or "" */
    struct estimate original; /* in a reproduction, the value that it had */
};

/* A zeroed one is empty. Free the arena. */
struct findings {
    struct finding *items;
    size_t count;
    bool are_reproduced;
    struct arena arena;
};

/* What a claim is judged on. Either experiment is NULL if it has not been run. */
struct evidence {
    const struct experiment *of, *over;
    bool is_partial; /* a shard, or an unfinished run */
};

/* The texts of what these two fill in belong to `findings`, but it is not added to them. A mistake
 * that shows only in the cases is a warning, and costs that claim alone. */
bool finding_judge(struct findings *findings, const struct claim *claim, struct evidence evidence,
                   struct document *document, struct finding *finding, struct speedup_error *error);
bool finding_conclude(struct findings *findings, const struct judgement *judgement,
                      struct evidence evidence, struct finding *finding,
                      struct speedup_error *error);

bool findings_append(struct findings *findings, struct finding finding,
                     struct speedup_error *error);

/* Judges an experiment's claims, reading any other experiment of `folder` that they name. A failure
 * is the input's fault. */
bool findings_add(struct findings *findings, const char *folder, const struct provenance *machine,
                  const struct experiment *experiment, struct document *document,
                  struct speedup_error *error);

size_t findings_count(const struct findings *findings, enum claim_verdict verdict);

/* "3 hold, 1 fails" */
void findings_tally(const struct findings *findings, struct buffer *text);

/* "at least 1" */
void finding_bounds(const struct finding *finding, struct buffer *text);

/* Without findings, it removes the files of an earlier report's. */
bool findings_report(const struct findings *findings, const char *folder, struct document *document,
                     struct speedup_error *error);

#endif
