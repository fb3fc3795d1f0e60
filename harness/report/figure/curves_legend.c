/* The marks that stand for a chart's curves, and the legend that explains them. */
#include "report/figure/curves.h"

#include <math.h>
#include <string.h>

unsigned curves_marks(const struct chart *chart)
{
    return chart->type->marks & (chart->x.names ? ~(unsigned)MARK_LINE : ~0U);
}

unsigned curve_marks(const struct chart *chart, const struct curve *curve)
{
    if (curve->is_level)
        return curve->style.marker ? MARK_LINE | MARK_POINT : MARK_LINE;
    return curves_marks(chart) & (curve->count == 1 ? ~(unsigned)MARK_LINE : ~0U);
}

bool curve_has_ideal(const struct chart *chart, const struct curve *curve)
{
    return !curve->is_level && (isfinite(curve->guides.serial_value) ||
                                (chart->label_at_one && chart->panels[curve->panel].y.maximum > 1));
}

bool curve_has_fit(const struct curve *curve)
{
    return !curve->is_level && isfinite(curve->guides.serial_value) &&
           isfinite(curve->guides.serial_fraction);
}

/* An entry that is there already only gains the new marks. */
static void add_once(struct legend *legend, struct legend_entry entry)
{
    for (struct legend_entry *other = legend->entries; other < legend->entries + legend->count;
         other++) {
        const bool is_alike =
            !((other->marks ^ entry.marks) & MARK_BAR) && other->style.number == entry.style.number;
        if (is_alike && strcmp(other->name, entry.name) == 0 &&
            strcmp(other->series, entry.series) == 0) {
            other->marks |= entry.marks;
            return;
        }
    }
    if (legend->count < SPEEDUP_COUNT(legend->entries))
        legend->entries[legend->count++] = entry;
}

static struct legend_entry entry_of(const struct chart *chart, const struct curve *curve)
{
    return (struct legend_entry){curve->implementation, curve->series, curve->style,
                                 curve_marks(chart, curve)};
}

static bool is_only_one_with_series(const struct chart *chart, const struct curve *curve)
{
    for (size_t i = 0; i < chart->curve_count; i++)
        if (chart->curves[i].series_number > 0 &&
            strcmp(chart->curves[i].implementation, curve->implementation) != 0)
            return false;
    return true;
}

/* What all the curves of an implementation have in common. */
static struct legend_entry implementation_entry(const struct chart *chart,
                                                const struct curve *curve)
{
    struct legend_entry entry = entry_of(chart, curve);
    entry.series = "";
    entry.style.marker = 0;
    if (chart->colours_series)
        entry.style.number = NEUTRAL_STYLE;
    else if (entry.style.dash)
        entry.style.dash = 1;
    if (entry.marks != MARK_BAR)
        entry.marks = MARK_LINE;
    if (chart->colours_series && is_only_one_with_series(chart, curve))
        entry.marks = 0;
    return entry;
}

static struct legend_entry series_entry(const struct chart *chart, const struct curve *curve)
{
    struct legend_entry entry = entry_of(chart, curve);
    entry.name = "";
    if (chart->colours_series)
        entry.style.dash = 1;
    else
        entry.style.number = NEUTRAL_STYLE;
    return entry;
}

void curves_list_legend(const struct chart *chart, bool is_compact, struct legend *legend)
{
    const bool needs_names = !chart->names_implementations;
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
        if (needs_names && (!is_compact || curve->series_number == 0))
            add_once(legend, entry_of(chart, curve));
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
        if (needs_names && is_compact && curve->series_number > 0)
            add_once(legend, implementation_entry(chart, curve));
    for (size_t i = 0; (is_compact || !needs_names) && i < chart->series_count; i++)
        for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
            if (curve->series_number == (int)i + 1)
                add_once(legend, series_entry(chart, curve));

    const char *ideal = chart->label_at_one ? chart->label_at_one : "ideal";
    const struct line_style guide = {.number = GUIDE_STYLE};
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
        if (curve_has_ideal(chart, curve))
            add_once(legend, (struct legend_entry){ideal, "", guide, MARK_LINE});
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
        if (curve_has_fit(curve))
            add_once(legend, (struct legend_entry){"Amdahl fit", "", guide, MARK_FIT});
}
