#include "report/figure/gnuplot.h"

#include "report/text/escape.h"
#include "report/text/wording.h"

#include <math.h>
#include <string.h>

static const double SWATCH_HEIGHT = 0.09;
static const double VAST = 1e308; /* in place of an infinite bound */

void gnuplot_place(const struct script *script, const char *before, double x, double y)
{
    buffer_format(script->text, "%s screen %.4f, %.4f", before, x / script->layout->width,
                  1 - y / script->layout->height);
}

void gnuplot_label(const struct script *script, const char *plain, double x, double y,
                   const char *options)
{
    buffer_add(script->text, "    set label \"");
    escape_gnuplot(script->text, plain, strlen(plain));
    gnuplot_place(script, "\" at", x, y);
    buffer_format(script->text, " %s\n", options);
}

/* gnuplot reads a tick's label as a printf format. */
static void add_tick_label(struct buffer *text, const char *plain)
{
    while (*plain) {
        const size_t length = strcspn(plain, "%");
        escape_gnuplot(text, plain, length);
        buffer_add(text, plain[length] ? "%%" : "");
        plain += length + (plain[length] != '\0');
    }
}

void gnuplot_ticks(const struct script *script, const struct ticks *ticks, bool is_labelled,
                   const struct axis *scale)
{
    struct buffer *text = script->text;
    buffer_add_char(text, '(');
    for (size_t i = 0; i < ticks->count; i++) {
        const struct tick *tick = &ticks->items[i];
        buffer_add(text, i ? ", \"" : "\"");
        add_tick_label(text, font_shorten(script->scratch, is_labelled ? tick_label(tick) : "",
                                          TEXT_POINTS, ticks->longest));
        buffer_format(text, "\" %.14g%s", scale ? axis_position(scale, tick->at) : tick->at,
                      *tick_label(tick) ? "" : " 1");
    }
    buffer_add(text, ")\n");
}

void gnuplot_dash(struct buffer *text, struct line_style style)
{
    buffer_format(text, " ls %d", style.number);
    if (style.dash == 1)
        buffer_add(text, " dt solid");
    else if (style.dash > 1)
        buffer_format(text, " dt %d", 20 + style.dash);
}

void gnuplot_marker(struct buffer *text, struct line_style style)
{
    if (style.marker > 0)
        buffer_format(text, " pt marker(%d)", style.marker);
    buffer_add(text, " ps size");
}

void gnuplot_fill(struct buffer *text, struct line_style style)
{
    if (style.dash > 1)
        buffer_format(text, " fc ls %d fill pattern hatching(%d) border", style.number, style.dash);
    else
        buffer_format(text, " fc ls %d fill solid 0.9 noborder", style.number);
}

void gnuplot_swatch(const struct script *script, struct line_style style, unsigned marks,
                    double left, double right, double y)
{
    struct buffer *text = script->text;
    if (marks & MARK_BAR) {
        gnuplot_place(script, "    set object rectangle from", left, y + SWATCH_HEIGHT / 2);
        gnuplot_place(script, " to", right, y - SWATCH_HEIGHT / 2);
        buffer_add(text, " noclip");
        gnuplot_fill(text, style);
        buffer_add_char(text, '\n');
    }
    if (marks & (MARK_LINE | MARK_FIT)) {
        gnuplot_place(script, "    set arrow from", left, y);
        gnuplot_place(script, " to", right, y);
        buffer_add(text, " nohead");
        gnuplot_dash(text, style);
        buffer_add(text, marks & MARK_FIT ? " lw fit_width dt 20\n" : "\n");
    }
    if (marks & MARK_POINT) {
        gnuplot_place(script, "    set label \"\" at", (left + right) / 2, y);
        buffer_format(text, " front point ls %d", style.number);
        gnuplot_marker(text, style);
        buffer_add_char(text, '\n');
    }
}

/* An estimate without bounds has its value in their place. */
void gnuplot_estimate(struct buffer *text, struct estimate y)
{
    buffer_format(text, " %.8g %.8g %.8g", y.value, fmax(fmin(y.low, y.value), -VAST),
                  fmin(fmax(y.high, y.value), VAST));
}

const char *gnuplot_bounds_name(const struct chart *chart)
{
    return chart->spread == SPREAD_NONE ? "y again" : wording_spread(chart->spread);
}

void gnuplot_comment(struct buffer *text, const char *before, const char *plain)
{
    buffer_add(text, *plain ? before : "");
    escape_gnuplot(text, plain, strlen(plain));
}
