/* index.html, which needs no other file. It opens with each section's answer, a sentence and a
 * figure; the warnings and the sections' other figures and tables follow. All texts are plain. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "report/figure/chart.h"
#include "report/table/table.h"

/* A zeroed page is empty. A failed allocation is remembered until page_format. */
struct report_page {
    struct buffer contents, verdicts, answers, warnings, front, body; /* HTML, in that order */
    const char *title;                                                /* of the latest section */
    size_t section_count, warning_count;
    bool wants_figure; /* the latest section has an answer without one */
};

/* `name` stands in the contents. `title` must last until page_answer. `lead` may be "". */
void page_section(struct report_page *page, const char *name, const char *title, const char *lead);

/* The latest section's main finding. */
void page_answer(struct report_page *page, const char *sentences);

/* A further paragraph of that answer. */
void page_finding(struct report_page *page, const char *sentences);

/* The main finding of the whole page. It stands before the answers. */
void page_verdict(struct report_page *page, const char *sentence, bool is_bad);

/* Says how many samples of an experiment were taken again, with a link to them. */
void page_discarded(struct report_page *page, const char *experiment, size_t count);

void page_warning(struct report_page *page, const char *text);
void page_missing_figure(struct report_page *page, const char *name, const char *reason);

/* `files` says where its images are. One that `is_answer` goes under the section's answer, if that
 * still wants a figure. */
void page_figure(struct report_page *page, const struct chart *chart, const struct buffer *svg,
                 const char *files, bool is_answer);

/* A long table is folded away, whatever `is_folded` says. */
void page_table(struct report_page *page, const struct table *table, bool is_in_front,
                bool is_folded);

void page_format(const struct report_page *page, const char *title, const char *lead,
                 struct buffer *html);
void page_free(struct report_page *page);

#endif
