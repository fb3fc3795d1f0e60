/* What a report says of the runs of `explain`, but for the figure, which is figure/losses.c. */
#ifndef REPORT_EXPLAIN_EXPLAIN_H
#define REPORT_EXPLAIN_EXPLAIN_H

#include "analysis/losses.h"
#include "report/document.h"

/* Reads an experiment's profiles, if it has any, and gives its cases their losses. Fails if a file
 * of the user's is in the way of explain_report. */
bool explain_read(struct stored_experiment *stored, struct stored_profiles *profiles,
                  struct speedup_error *error);

/* Adds the sentences and the tables, and writes the CSV files beside the samples. What an earlier
 * report wrote, and this one does not, is removed. */
bool explain_report(struct document *document, const struct stored_experiment *stored,
                    const struct requests *requests, const char *tables_folder,
                    struct speedup_error *error);

/* ---- Its parts ------------------------------------------------------------------------------- */

/* The cases on several CPUs, or those on a GPU. */
struct explained {
    const struct experiment *experiment;
    bool is_gpu;
    struct selection cases;
    struct selection widest; /* those with the most processors; on a GPU, all */
    struct dimensions axes;  /* that tell them apart, besides their processors */
};

void explain_in_words(struct buffer *text, const struct explained *explained);

/* "relax (solver.c:88)", with `quote` around the name. With `is_short` a long name is cut. */
void explain_name_site(struct buffer *text, const struct site *site, const char *quote,
                       bool is_short);

/* A file has every case, site and column. The page has the worst sites, and the console only the
 * shares that show. */
enum detail { DETAIL_FILE, DETAIL_PAGE, DETAIL_CONSOLE };

typedef void explained_table(const struct explained *explained, enum detail detail,
                             struct table *table);

explained_table shares_table; /* `losses`, or `gpu` */
explained_table sites_table;  /* `regions`, or `kernels` */

#endif
