/* A search's tables. Each builder fills and names a zeroed table. */
#ifndef REPORT_SEARCH_TABLES_H
#define REPORT_SEARCH_TABLES_H

#include "analysis/contest.h"
#include "report/table/table.h"

typedef bool search_table_builder(const struct contests *contests, struct table *table,
                                  struct speedup_error *error);

search_table_builder winners_table;   /* with their gains, and their equals */
search_table_builder influence_table; /* which parameters mattered */

#endif
