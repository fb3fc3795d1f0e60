/* The `plot` commands: the clauses that draw the curves and the legend. */
#include "report/figure/gnuplot.h"

#include "report/text/escape.h"
#include "report/text/wording.h"

#include <math.h>
#include <string.h>

enum {
    GUIDE_STYLE = 100, /* as in plots/style.gp */
    MARKER_STYLE = 101,
    MOST_CURVES_NAMED = 8, /* beyond this, the legend explains colours and markers separately */
    MOST_MARKERS = 40,     /* on one curve */
};

static bool has_line(const struct chart *chart, const struct curve *curve)
{
    return curve->is_level || (!chart->has_categories && curve->count > 1);
}

static void add_marker(struct buffer *text, int marker)
{
    if (marker > 0)
        buffer_format(text, " pt marker(%d)", marker);
    buffer_add(text, " ps size");
}

static void add_appearance(const struct chart *chart, const struct curve *curve,
                           struct buffer *text)
{
    if (chart->has_bars) {
        buffer_format(text, " with boxes ls %d fill solid 0.85 noborder", curve->style);
    } else if (curve->is_level && curve->marker == 0) {
        buffer_format(text, " with lines ls %d", curve->style);
    } else {
        buffer_format(text, " with %s ls %d", has_line(chart, curve) ? "linespoints" : "points",
                      curve->style);
        add_marker(text, curve->marker);
        if (has_line(chart, curve) && curve->count > MOST_MARKERS)
            buffer_format(text, " pointnumber %d", MOST_MARKERS / 2);
    }
}

static void start_clause(struct buffer *text)
{
    buffer_add(text, ", \\\n         ");
}

static void add_bounds(const struct chart *chart, size_t block, struct buffer *text)
{
    const struct curve *curve = &chart->curves[block];
    if (chart->spread == SPREAD_NONE)
        return;
    start_clause(text);
    if (curve->is_level || (has_line(chart, curve) && chart->spread != SPREAD_RANGE))
        buffer_format(text, "data index %zu using 1:3:4 with filledcurves ls %d", block,
                      curve->style);
    else
        buffer_format(text, "data index %zu using 1:2:3:4 with yerrorbars ls %d lw 1 pt -1", block,
                      chart->has_bars ? MARKER_STYLE : curve->style);
    if (!curve->is_level || chart->spread != SPREAD_RANGE)
        return;
    for (int column = 3; column <= 4; column++) {
        start_clause(text);
        buffer_format(text, "data index %zu using 1:%d with lines ls %d lw 0.5 dt solid", block,
                      column, curve->style);
    }
}

static bool has_ideal(const struct chart *chart, const struct curve *curve)
{
    return !curve->is_level && (isfinite(curve->serial_value) ||
                                (chart->unity && chart->panels[curve->panel].y.maximum > 1));
}

static bool has_fit(const struct curve *curve)
{
    return !curve->is_level && isfinite(curve->serial_value) && isfinite(curve->serial_fraction);
}

static void add_guides(const struct chart *chart, const struct curve *curve, double *ideal_drawn,
                       struct buffer *text)
{
    const bool is_efficiency = chart->measure == MEASURE_EFFICIENCY;
    const double ideal = chart->unity ? 1 : curve->serial_value;
    if (has_ideal(chart, curve) && ideal != *ideal_drawn) {
        start_clause(text);
        buffer_format(text, "%.8g%s with lines ls %d", ideal, chart->unity ? "" : " * x",
                      GUIDE_STYLE);
        *ideal_drawn = ideal;
    }
    if (has_fit(curve)) {
        start_clause(text);
        buffer_format(text, "%.8g * amdahl(%.8f, x)%s with lines ls %d lw fit_width dt 20",
                      curve->serial_value, curve->serial_fraction, is_efficiency ? " / x" : "",
                      curve->style);
    }
}

void gnuplot_plot(const struct chart *chart, size_t panel, struct buffer *text)
{
    double ideal_drawn = NAN;
    buffer_add(text, "    plot NaN");
    for (size_t i = 0; i < chart->curve_count; i++) {
        if (chart->curves[i].panel != panel)
            continue;
        if (!chart->has_bars)
            add_bounds(chart, i, text);
        add_guides(chart, &chart->curves[i], &ideal_drawn, text);
    }
    for (size_t i = 0; i < chart->curve_count; i++) {
        if (chart->curves[i].panel != panel)
            continue;
        start_clause(text);
        buffer_format(text, "data index %zu using 1:2", i);
        add_appearance(chart, &chart->curves[i], text);
        if (chart->has_bars)
            add_bounds(chart, i, text);
    }
    buffer_add_char(text, '\n');
}

struct legend {
    struct buffer *text;
    struct legend_size size;
};

/* Ends an entry whose appearance has been written. */
static void name_entry(struct legend *legend, const char *name, const char *detail)
{
    const char *separator = *name && *detail ? ", " : "";
    buffer_add(legend->text, " title \"");
    escape_gnuplot(legend->text, name, strlen(name));
    buffer_add(legend->text, separator);
    escape_gnuplot(legend->text, detail, strlen(detail));
    buffer_add_char(legend->text, '"');
    const size_t width = wording_width(name) + strlen(separator) + wording_width(detail);
    legend->size.entries++;
    legend->size.characters = width > legend->size.characters ? width : legend->size.characters;
}

static void start_entry(struct legend *legend)
{
    start_clause(legend->text);
    buffer_add(legend->text, "keyentry");
}

static bool is_first(const struct chart *chart, const struct curve *curve, bool by_marker)
{
    for (const struct curve *other = chart->curves; other < curve; other++)
        if (strcmp(other->implementation, curve->implementation) == 0 &&
            (!by_marker || (other->marker == curve->marker && other->is_level == curve->is_level)))
            return false;
    return true;
}

static void add_curve_entries(const struct chart *chart, struct legend *legend)
{
    const struct curve *end = chart->curves + chart->curve_count;
    size_t distinct = 0;
    for (const struct curve *curve = chart->curves; curve < end; curve++)
        distinct += is_first(chart, curve, true);
    const bool names_each = distinct <= MOST_CURVES_NAMED;

    for (const struct curve *curve = chart->curves; curve < end; curve++) {
        if (!is_first(chart, curve, names_each))
            continue;
        start_entry(legend);
        if (names_each || curve->marker == 0)
            add_appearance(chart, curve, legend->text);
        else
            buffer_format(legend->text, " with lines ls %d", curve->style);
        name_entry(legend, curve->implementation, names_each ? curve->detail : "");
    }
    for (size_t i = 0; !names_each && i < chart->detail_count; i++) {
        const struct curve *user = chart->curves;
        while (user < end && user->marker != (int)i + 1)
            user++;
        if (user == end)
            continue;
        start_entry(legend);
        buffer_format(legend->text, " with points ls %d", MARKER_STYLE);
        add_marker(legend->text, (int)i + 1);
        name_entry(legend, "", chart->details[i]);
    }
}

static struct legend_size add_legend(const struct chart *chart, struct buffer *text)
{
    struct legend legend = {.text = text};
    bool shows_ideal = false;
    bool shows_fit = false;
    for (size_t i = 0; i < chart->curve_count; i++) {
        shows_ideal = shows_ideal || has_ideal(chart, &chart->curves[i]);
        shows_fit = shows_fit || has_fit(&chart->curves[i]);
    }
    buffer_add(text, "    plot [0:1] [0:1] NaN notitle");
    if (!chart->has_bars)
        add_curve_entries(chart, &legend);
    for (int is_fit = 0; is_fit <= 1; is_fit++) {
        if (is_fit ? !shows_fit : !shows_ideal)
            continue;
        start_entry(&legend);
        buffer_format(text, " with lines ls %d%s", GUIDE_STYLE,
                      is_fit ? " lw fit_width dt 20" : "");
        name_entry(&legend, is_fit ? "Amdahl fit" : chart->unity ? chart->unity : "ideal", "");
    }
    buffer_add_char(text, '\n');
    return legend.size;
}

void gnuplot_legend(const struct chart *chart, struct buffer *text)
{
    add_legend(chart, text);
}

struct legend_size gnuplot_legend_size(const struct chart *chart)
{
    struct buffer unused = {0};
    const struct legend_size size = add_legend(chart, &unused);
    buffer_free(&unused);
    return size;
}
