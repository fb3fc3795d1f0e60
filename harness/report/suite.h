/* A suite's section of the report: its table and its bar figure. */
#ifndef REPORT_SUITE_H
#define REPORT_SUITE_H

#include "analysis/suite.h"
#include "report/document.h"

/* A zeroed list is empty. */
struct suites {
    struct suite *items;
    size_t count;
    struct arena arena;
};

/* Notes that the experiment belongs to its config's suite, if there is one. */
bool suites_register(struct suites *suites, const struct experiment *experiment,
                     struct speedup_error *error);

/* Reads the experiments again, one at a time, and writes suite-NAME.* in `folder`. */
bool suites_report(struct suites *suites, const char *folder, const struct provenance *machine,
                   struct document *document, struct speedup_error *error);

void suites_free(struct suites *suites);

#endif
