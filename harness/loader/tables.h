/* The rules that a workload's tables must follow. */
#ifndef LOADER_TABLES_H
#define LOADER_TABLES_H

#include <speedup/workload.h>

bool tables_check(const struct speedup_workload *workload, struct speedup_error *error);

#endif
