/* A figure's .dat file: a block of points for each curve. */
#include "report/figure/gnuplot.h"

#include "report/text/escape.h"
#include "report/text/wording.h"

#include <math.h>
#include <string.h>

static void add_comment(struct buffer *text, const char *plain)
{
    escape_gnuplot(text, plain, strlen(plain));
}

void gnuplot_data(const struct chart *chart, struct buffer *text)
{
    buffer_format(text,
                  "# A block for each curve: x, y, and %s as low and high. Times are in seconds.\n",
                  chart->spread == SPREAD_NONE ? "y again" : wording_spread(chart->spread));
    for (size_t i = 0; i < chart->curve_count; i++) {
        const struct curve *curve = &chart->curves[i];
        const char *const parts[] = {curve->implementation, curve->detail,
                                     chart->panels[curve->panel].title};
        buffer_format(text, "%s# %zu", i ? "\n\n" : "", i);
        for (size_t j = 0; j < SPEEDUP_COUNT(parts); j++) {
            buffer_add(text, *parts[j] ? ", " : "");
            add_comment(text, parts[j]);
        }
        buffer_add_char(text, '\n');
        /* On a logarithmic axis, gnuplot would drop a point whose bound is below 0. */
        const struct axis *y = &chart->panels[curve->panel].y;
        const double lowest = y->is_log ? y->minimum : -INFINITY;
        for (size_t j = 0; j < (curve->is_level ? 2 : curve->count); j++) {
            const struct point *point = &curve->points[curve->is_level ? 0 : j];
            const double end = j == 0 ? chart->x.minimum : chart->x.maximum;
            buffer_format(text, "%.14g %.8g %.8g %.8g", curve->is_level ? end : point->x,
                          point->y.value, fmax(fmin(point->y.low, point->y.value), lowest),
                          fmax(point->y.high, point->y.value));
            buffer_add(text, point->name ? " # " : "");
            add_comment(text, point->name ? point->name : "");
            buffer_add_char(text, '\n');
        }
    }
}
