/* Names the cases that scaling starts from. */
#include "report/text/wording.h"

#include <string.h>

/* In the order in which they are tried. */
enum start_kind { START_SERIAL, START_ON_ONE, START_BASELINE, START_ON_FEWEST, START_KIND_COUNT };

/* The starts of one kind. */
struct starts {
    const struct summary *first;
    struct dimensions differing;
};

static bool agree(const struct summary *a, const struct summary *b, int dimension)
{
    return strcmp(summary_cell(a, dimension), summary_cell(b, dimension)) == 0;
}

static enum start_kind kind_of(const struct summary *summary)
{
    const struct summary *start = summary->own_serial;
    if (start->stored->backend->is_serial)
        return agree(summary, start, COLUMN_VARIANT) ? START_SERIAL : START_BASELINE;
    if (summary->is_weak)
        return START_BASELINE;
    return start->stored->processors == 1 ? START_ON_ONE : START_ON_FEWEST;
}

static void starts_add(struct starts *starts, const struct summary *start,
                       const struct dimensions *compared)
{
    if (!starts->first)
        starts->first = start;
    for (size_t i = 0; start != starts->first && i < compared->count; i++)
        if (!agree(start, starts->first, compared->items[i]))
            dimensions_add(&starts->differing, compared->items[i]);
}

static const char *sole_implementation(const struct starts *starts)
{
    return starts->first && !dimensions_have(&starts->differing, COLUMN_IMPLEMENTATION)
               ? starts->first->stored->implementation
               : NULL;
}

/* " on 2 threads", " on 32 processors (nodes 1)" */
static void add_processors(struct buffer *text, const struct experiment *experiment,
                           const struct starts *starts)
{
    const struct summary *first = starts->first;
    const struct dimensions shown = dimensions_without(
        dimensions_without(experiment->tuning_axes, experiment->setting_axes), starts->differing);
    const bool counts_threads =
        experiment->scaling.count == 1 &&
        strcmp(summary_cell(first, experiment->threads), first->processors) == 0;
    buffer_add(text, " on ");
    if (dimensions_have(&starts->differing, COLUMN_PROCESSORS)) {
        buffer_add(text, "its fewest processors");
    } else if (counts_threads) {
        wording_case(text, experiment, first, dimensions_of(experiment->threads));
    } else {
        buffer_format(text, "%s processor%s", first->processors,
                      first->stored->processors == 1 ? "" : "s");
        wording_aside(text, experiment, first, shown);
    }
}

static void add_starts(struct buffer *text, const struct experiment *experiment,
                       enum start_kind kind, const struct starts *starts)
{
    if (sole_implementation(starts))
        buffer_add(text, sole_implementation(starts));
    else
        buffer_add(text, kind == START_SERIAL ? "the same variant's serial implementation"
                                              : "the same implementation");
    if (!starts->first->stored->backend->is_serial && *starts->first->processors)
        add_processors(text, experiment, starts);
    wording_same(text, experiment->schema,
                 dimensions_among(experiment->setting_axes, starts->differing));
}

bool wording_own_serial(struct buffer *text, const struct experiment *experiment)
{
    struct starts starts[START_KIND_COUNT] = {0};
    struct dimensions compared = experiment->tuning_axes;
    dimensions_add(&compared, COLUMN_IMPLEMENTATION);
    dimensions_add(&compared, COLUMN_PROCESSORS);
    for (size_t i = 0; i < experiment->cases.count; i++) {
        const struct summary *summary = experiment->cases.items[i];
        if (summary_is_ok(summary) && summary->own_serial)
            starts_add(&starts[kind_of(summary)], summary->own_serial, &compared);
    }
    /* The serial baseline often serves its own variant and the others alike. */
    const char *serial = sole_implementation(&starts[START_SERIAL]);
    const char *baseline = sole_implementation(&starts[START_BASELINE]);
    if (serial && baseline && strcmp(serial, baseline) == 0 && !starts[START_ON_ONE].first)
        starts[START_SERIAL].first = NULL;
    const char *separator = "";
    for (enum start_kind kind = 0; kind < START_KIND_COUNT; kind++) {
        if (!starts[kind].first)
            continue;
        buffer_add(text, separator);
        add_starts(text, experiment, kind, &starts[kind]);
        separator = kind == START_SERIAL && serial && *implementation_variant(serial)
                        ? " for its own variant, else "
                        : ", else ";
    }
    return starts[START_ON_FEWEST].first != NULL;
}
