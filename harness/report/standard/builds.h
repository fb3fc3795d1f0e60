/* builds.csv as a table. */
#ifndef REPORT_STANDARD_BUILDS_H
#define REPORT_STANDARD_BUILDS_H

#include "report/table/table.h"

/* Adds the builds in an experiment's folder to a table that starts zeroed. `label` names the run in
 * a comparison, and is NULL elsewhere. */
bool builds_table_add(const char *folder, const char *label, struct table *table,
                      struct speedup_error *error);

#endif
