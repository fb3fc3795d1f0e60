/* Summaries, tables, figures and index.html, made from result folders alone. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/document.h"

/* Checks `figures`, `tables` and the `published` file, before anything runs. */
bool report_check_config(const struct config *config, const struct schema *schema,
                         struct speedup_error *error);

/* Reports every experiment in a result folder, into that folder. */
bool report_folder(const char *folder, const struct report_options *options,
                   struct speedup_error *error);

#endif
