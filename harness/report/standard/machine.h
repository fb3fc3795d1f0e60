/* machine.csv as a table. */
#ifndef REPORT_STANDARD_MACHINE_H
#define REPORT_STANDARD_MACHINE_H

#include "report/table/table.h"
#include "results/provenance.h"

/* Our own compilers and flags are shown only if they built something that was measured. */
void machine_table(const struct provenance *machine, bool has_built_in, struct table *table);

/* The keys on which machines differ, a column for each machine. */
void machine_differences(const struct provenance *machines, const char *const *labels, size_t count,
                         struct table *table);

#endif
