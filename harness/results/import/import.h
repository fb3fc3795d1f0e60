/* Other tools' JSON to a result folder. All files are read before anything is written. */
#ifndef RESULTS_IMPORT_IMPORT_H
#define RESULTS_IMPORT_IMPORT_H

#include "results/import/imported.h"

/* Adds a file. After a failure, `imported` is fit only for imported_free. */
bool import_file(struct imported *imported, const char *path, struct speedup_error *error);

/* The same for the bytes of a file, which are used up. */
bool import_bytes(struct imported *imported, struct buffer *bytes, const char *path,
                  struct speedup_error *error);

/* Whether results of this workload were imported. */
bool import_is_tool(const char *workload);

/* `label` may be NULL. */
bool import_write(const struct imported *imported, const char *out, const char *label,
                  struct speedup_error *error);

#endif
