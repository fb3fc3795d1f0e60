/* Summaries, tables, figures and index.html, made from result folders alone. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "config/config.h"
#include "results/columns.h"

struct report_outcome {
    bool is_bad_input; /* after a failure: the input was at fault, not the writing */
    bool is_slower;    /* after a comparison: a slowdown is beyond the limit */
};

struct report_options {
    FILE *console; /* the main tables, and where everything is */
    FILE *warnings;
    struct report_outcome *outcome; /* filled in */
};

/* Checks `figures`, `tables` and the `published` file, before anything runs. */
bool report_check_config(const struct config *config, const struct columns *columns,
                         struct speedup_error *error);

/* Reports every experiment in a result folder, into that folder. */
bool report_folder(const char *folder, const struct report_options *options,
                   struct speedup_error *error);

struct compare_request {
    const char *const *folders; /* at least two; the others are compared with the first */
    size_t folder_count;
    const char *out; /* created if missing */
    bool has_limit;  /* whether to look for slowdowns beyond `limit_percent` */
    double limit_percent;
};

bool compare_folders(const struct compare_request *request, const struct report_options *options,
                     struct speedup_error *error);

#endif
