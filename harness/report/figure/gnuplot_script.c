/* The page of a figure: the title on top, panels in a grid, the legend to their right and the notes
 * below. Every place is set here, in inches, so that all three formats look alike. */
#include "report/figure/gnuplot.h"

#include "report/text/escape.h"
#include "report/text/styles.h"
#include "report/text/wording.h"

#include <math.h>
#include <string.h>

/* Room for a character of the font in plots/style.gp, and for a line of it. */
static const double CHARACTER = 0.068, LINE = 0.15;
static const double TITLE_CHARACTER = 0.076, NOTE_CHARACTER = 0.05, NOTE_LINE = 0.125;
static const double EDGE = 0.08, ROW_WIDTH = 5.2;

struct page {
    double width, height;
    double left, top;                 /* of the first panel */
    double panel_width, panel_height; /* inside the axes */
    double across, down;              /* from one panel to the next */
    double legend_left, notes_top;
    size_t title_characters, note_characters;
};

static size_t count_lines(const char *text, size_t width)
{
    size_t lines = 0;
    for (; *text; lines++)
        text += wording_line_length(text, width);
    return lines;
}

static struct page lay_out(const struct chart *chart)
{
    size_t tick_characters = 0;
    for (size_t i = 0; i < chart->panel_count; i++)
        if (axis_widest_label(&chart->panels[i].y) > tick_characters)
            tick_characters = axis_widest_label(&chart->panels[i].y);
    const struct legend_size legend = gnuplot_legend_size(chart);
    const double columns = (double)chart->panels_across;
    const double rows = ceil((double)chart->panel_count / columns);
    const double ticks = (double)tick_characters * CHARACTER + 0.2;
    const double gap = chart->shares_y ? 3 * CHARACTER : ticks;
    const double slant = chart->x.is_slanted ? (double)axis_widest_label(&chart->x) * CHARACTER : 0;
    const double above = *chart->panels[0].title ? 1.4 * LINE : 0;
    const double below = 2.9 * LINE + slant * 0.6;

    struct page page = {.left = EDGE + fmax(LINE + ticks, slant * 0.6),
                        .panel_width = (ROW_WIDTH - (columns - 1) * gap) / columns,
                        .panel_height = rows > 1      ? 1.7
                                        : columns > 2 ? 2.1
                                                      : 2.8};
    page.across = page.panel_width + gap;
    page.down = above + page.panel_height + below;
    page.legend_left = page.left + ROW_WIDTH + 0.1;
    page.width = page.legend_left + EDGE +
                 (legend.entries ? 0.5 + (double)legend.characters * CHARACTER : 0);
    page.title_characters = (size_t)((page.width - 2 * EDGE) / TITLE_CHARACTER);
    page.note_characters = (size_t)((page.width - 2 * EDGE) / NOTE_CHARACTER);
    const double head =
        EDGE + 1.2 * LINE * (double)count_lines(chart->title, page.title_characters) + 0.08;
    page.top = head + above;
    page.notes_top = head + fmax(rows * page.down, above + 1.25 * LINE * (double)legend.entries);
    page.height =
        page.notes_top + EDGE + NOTE_LINE * (double)count_lines(chart->notes, page.note_characters);
    return page;
}

static void add_quoted(struct buffer *text, const char *plain, size_t length)
{
    buffer_add_char(text, '"');
    escape_gnuplot(text, plain, length);
    buffer_add_char(text, '"');
}

/* A label for each line, since the formats space the lines of one label differently. */
static void add_paragraph(struct buffer *text, const struct page *page, const char *plain,
                          bool is_title)
{
    const double line = is_title ? 1.2 * LINE : NOTE_LINE;
    double top = (is_title ? EDGE : page->notes_top) + line / 2;
    while (*plain) {
        const size_t length =
            wording_line_length(plain, is_title ? page->title_characters : page->note_characters);
        buffer_add(text, "    set label ");
        add_quoted(text, plain, length);
        buffer_format(text, " at screen %.4f, %.4f font %s\n", EDGE / page->width,
                      1 - top / page->height,
                      is_title ? "title_font" : "note_font textcolor rgb \"#444444\"");
        plain += length;
        top += line;
    }
}

static void add_axis(struct buffer *text, char letter, const struct axis *axis, bool is_labelled)
{
    buffer_format(text, "    set %crange [%.14g:%.14g]; %s logscale %c\n", letter, axis->minimum,
                  axis->maximum, axis->is_log ? "set" : "unset", letter);
    buffer_format(text, "    set %ctics %s(", letter,
                  axis->is_slanted ? "rotate by 35 right " : "");
    for (size_t i = 0; i < axis->tick_count; i++) {
        const char *label = tick_label(&axis->ticks[i]);
        buffer_add(text, i ? ", " : "");
        /* A tick's label is also a format. */
        buffer_add_char(text, '"');
        for (const char *next = is_labelled ? label : ""; *next;) {
            const size_t length = strcspn(next, "%");
            escape_gnuplot(text, next, length);
            buffer_add(text, next[length] ? "%%" : "");
            next += length + (next[length] != '\0');
        }
        buffer_format(text, "\" %.14g%s", axis->ticks[i].at, *label ? "" : " 1");
    }
    buffer_add(text, ")\n");
}

static void add_label(struct buffer *text, const struct page *page, const char *plain, double x,
                      double y, const char *placing)
{
    buffer_add(text, "    set label ");
    add_quoted(text, plain, strlen(plain));
    buffer_format(text, " at screen %.4f, %.4f %s\n", x / page->width, 1 - y / page->height,
                  placing);
}

static void add_panel(struct buffer *text, const struct chart *chart, const struct page *page,
                      size_t panel)
{
    const size_t row = panel / chart->panels_across;
    const size_t column = panel % chart->panels_across;
    const double left = page->left + (double)column * page->across;
    const double top = page->top + (double)row * page->down;
    const double middle = left + page->panel_width / 2;
    const double above = *chart->panels[panel].title ? 1.4 * LINE : 0;
    buffer_format(
        text, "\n    set margins at screen %.4f, at screen %.4f, at screen %.4f, at screen %.4f\n",
        left / page->width, (left + page->panel_width) / page->width,
        1 - (top + page->panel_height) / page->height, 1 - top / page->height);
    if (above > 0)
        add_label(text, page, chart->panels[panel].title, middle, top - 0.75 * LINE, "center");
    add_label(text, page, chart->x_label, middle, top + page->down - above - 0.95 * LINE, "center");
    if (column == 0)
        add_label(text, page, chart->y_label, EDGE + LINE / 2, top + page->panel_height / 2,
                  "center rotate by 90");
    add_axis(text, 'y', &chart->panels[panel].y, column == 0 || !chart->shares_y);
    gnuplot_plot(chart, panel, text);
    buffer_add(text, "    unset label\n");
}

void gnuplot_script(const struct chart *chart, struct buffer *text)
{
    const struct page page = lay_out(chart);
    buffer_format(text, "# To redraw this figure, run in this folder: gnuplot %s.gp\n\n",
                  chart->name);
    for (const char *const *line = style_gnuplot; *line; line++)
        buffer_add(text, *line);
    buffer_format(text, "\nname = \"%s\"\ndata = name . \".dat\"\nwidth = %.2f\nheight = %.2f\n\n",
                  chart->name, page.width, page.height);

    buffer_add(text, "do for [format in formats] {\n"
                     "    eval terminal(format, width, height)\n"
                     "    set output name . \".\" . format . suffix\n"
                     "    size = point_size(format)\n"
                     "    set multiplot\n"
                     "    set key off; eval frame\n");
    add_paragraph(text, &page, chart->title, true);
    add_paragraph(text, &page, chart->notes, false);
    add_axis(text, 'x', &chart->x, true);
    for (size_t panel = 0; panel < chart->panel_count; panel++)
        add_panel(text, chart, &page, panel);

    buffer_format(text,
                  "\n    unset border; unset tics; unset grid; unset logscale\n"
                  "    set key on at screen %.4f, %.4f\n",
                  page.legend_left / page.width, 1 - page.top / page.height);
    gnuplot_legend(chart, text);
    buffer_add(text, "    unset multiplot\n    unset output\n}\n");
}
