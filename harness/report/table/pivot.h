/* The table that a request describes: a row for each value of some dimensions, and columns for each
 * value of others. */
#ifndef REPORT_TABLE_PIVOT_H
#define REPORT_TABLE_PIVOT_H

#include "report/request.h"
#include "report/table/table.h"

/* Fills a zeroed table. It has no rows if no case that the request selects has run. */
bool pivot_build(const struct experiment *experiment, const struct table_request *request,
                 struct table *table, struct speedup_error *error);

#endif
