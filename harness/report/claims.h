/* The verdicts on all of a folder's claims: claims.csv, and one table. A zeroed one is empty. */
#ifndef REPORT_CLAIMS_H
#define REPORT_CLAIMS_H

#include "analysis/verdict.h"
#include "report/document.h"

struct claims {
    struct table table;
    struct buffer rows; /* of claims.csv */
    size_t counts[CLAIM_VERDICT_COUNT];
};

/* Judges an experiment's claims, reading any other experiment of `folder` that they name. A failure
 * is the input's fault. */
bool claims_add(struct claims *claims, const char *folder, const struct provenance *machine,
                const struct experiment *experiment, struct document *document,
                struct speedup_error *error);

/* Without claims, it removes the files of an earlier report's. */
bool claims_report(struct claims *claims, const char *folder, struct document *document,
                   struct speedup_error *error);

void claims_free(struct claims *claims);

#endif
