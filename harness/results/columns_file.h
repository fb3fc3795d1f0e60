/* columns.csv, which says what the workload's columns mean, and a guess for where it is lost. */
#ifndef RESULTS_COLUMNS_FILE_H
#define RESULTS_COLUMNS_FILE_H

#include "config/config.h"
#include "model/schema.h"
#include "results/sheet.h"

void columns_format(const struct schema *schema, struct buffer *text);
bool columns_read(struct arena *arena, const char *path, struct schema *schema,
                  struct speedup_error *error);

/* Finds each column in the header of a samples.csv, by name; SHEET_ABSENT if it is not there. */
bool columns_locate(struct sheet *header, const struct schema *schema, int positions[COLUMN_COUNT],
                    struct speedup_error *error);

/* Parameters are the columns that `config` (which may be NULL) names, the usual tuning columns,
 * and those that stand where we write parameters. The others are facts. All start as numbers. */
bool columns_infer(struct arena *arena, struct sheet *header, const struct config *config,
                   struct schema *schema, struct speedup_error *error);

/* The type to read a cell as. A cell that is no number also makes its column text. */
enum speedup_type column_infer_type(struct column *column, const char *cell);

#endif
