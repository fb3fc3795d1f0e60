/* Makes a chart's curves differ by more than their markers. Each comes with the style that the
 * palette gives its implementation. Where implementations have several curves, colour goes to
 * whichever is more numerous, those implementations or their series, and dashes to the other. */
#include "report/figure/curves.h"

#include <string.h>

/* Free styles are taken in order of hue, as series are often counts. Those of the GPU and of serial
 * code come late, so that a thread count keeps its colour with or without them. */
static const int spare_styles[STYLE_COUNT] = {4, 3, 7, 10, 8, 11, 9, 5, 6, 12, 2, 1};

struct implementation_style {
    const char *implementation;
    struct line_style style;
    bool has_plain_curve; /* one that is in no series */
    int rank;             /* from 1, among the implementations that have series; else 0 */
};

struct styling {
    struct implementation_style items[2 * CHART_MAX_CURVES];
    size_t count;
    int ranks;
    bool is_taken[STYLE_COUNT + 1];
    int reused; /* how often no style was left */
};

static struct implementation_style *style_of(struct styling *styling, const struct curve *curve)
{
    for (size_t i = 0; i < styling->count; i++)
        if (strcmp(styling->items[i].implementation, curve->implementation) == 0)
            return &styling->items[i];
    styling->items[styling->count].implementation = curve->implementation;
    styling->items[styling->count].style = curve->style;
    return &styling->items[styling->count++];
}

static struct line_style take_spare(struct styling *styling)
{
    for (size_t i = 0; i < STYLE_COUNT; i++) {
        if (!styling->is_taken[spare_styles[i]]) {
            styling->is_taken[spare_styles[i]] = true;
            return (struct line_style){.number = spare_styles[i]};
        }
    }
    const int round = styling->reused / STYLE_COUNT;
    return (struct line_style){.number = spare_styles[styling->reused++ % STYLE_COUNT],
                               .marker = 1 + round % MARKER_COUNT,
                               .dash = 2 + round % (DASH_COUNT - 1)};
}

/* A large report reuses styles. Within one figure, the second user of a style gets a spare. */
static void settle_clashes(struct styling *styling, bool colours_series)
{
    bool clashes[SPEEDUP_COUNT(styling->items)] = {false};
    for (size_t i = 0; i < styling->count; i++) {
        const struct implementation_style *own = &styling->items[i];
        if (colours_series && !own->has_plain_curve)
            continue;
        clashes[i] = styling->is_taken[own->style.number];
        styling->is_taken[own->style.number] = true;
    }
    for (size_t i = 0; i < styling->count; i++)
        if (clashes[i])
            styling->items[i].style = take_spare(styling);
}

static bool should_colour_series(const struct chart *chart, int ranks)
{
    const bool shows_dashes = curves_marks(chart) != MARK_POINT;
    return chart->series_count > 1 &&
           (ranks == 1 || chart->names_implementations ||
            (shows_dashes && ranks <= DASH_COUNT && (int)chart->series_count > ranks));
}

void curves_choose_styles(struct chart *chart)
{
    struct styling styling = {0};
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++) {
        struct implementation_style *own = style_of(&styling, curve);
        own->has_plain_curve = own->has_plain_curve || curve->series_number == 0;
        if (curve->series_number > 0 && own->rank == 0)
            own->rank = ++styling.ranks;
    }
    chart->colours_series = should_colour_series(chart, styling.ranks);
    settle_clashes(&styling, chart->colours_series);
    int series_styles[MARKER_COUNT] = {0};
    for (size_t i = 0; chart->colours_series && i < chart->series_count; i++)
        series_styles[i] = take_spare(&styling).number;

    for (struct curve *curve = chart->curves; curve < curves_end(chart); curve++) {
        const struct implementation_style *own = style_of(&styling, curve);
        const int series = curve->series_number;
        curve->style = own->style;
        if (series == 0)
            continue;
        curve->style.marker = series;
        if (chart->colours_series) {
            curve->style.number = series_styles[series - 1];
            curve->style.dash = chart->names_implementations ? 1 : own->rank;
        } else if (chart->series_count > 1) {
            curve->style.dash = 1 + (series - 1) % DASH_COUNT;
        }
    }
}
