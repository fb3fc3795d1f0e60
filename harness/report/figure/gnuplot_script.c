/* A figure's .gp file: the style, then the page with its texts, legend and panels. */
#include "report/figure/gnuplot.h"

#include "report/text/embedded.h"

/* Markers shrink with the panels, down to this part of their size. */
static double marker_scale(const struct figure_layout *layout)
{
    return layout->panels[0].box.width < 1.5 ? 0.7 : layout->panels[0].box.width < 3 ? 0.85 : 1;
}

/* A label for each line, since the formats space the lines of one label differently. `x` is where
 * `options` align the lines. Turned, they run upwards about `y`, the first at `x`. */
static void add_paragraph(const struct script *script, struct paragraph paragraph, double x,
                          double y, bool is_turned, const char *options)
{
    for (int i = 0; *paragraph.text; i++) {
        const double shift = (i + 0.5) * LINE_HEIGHT(paragraph.points);
        gnuplot_label(script, paragraph_take_line(&paragraph, script->scratch),
                      is_turned ? x + shift : x, is_turned ? y : y + shift, options);
    }
}

static void add_texts(const struct script *script)
{
    const struct figure_layout *layout = script->layout;
    const double middle = layout->grid.top + layout->grid.height / 2;
    add_paragraph(script, layout->title, PAGE_EDGE, PAGE_EDGE, false, "font title_font");
    add_paragraph(script, layout->notes, PAGE_EDGE, layout->height - layout->foot + 2 * PAGE_EDGE,
                  false, "font note_font textcolor rgb \"#444444\"");
    add_paragraph(script, layout->x_label, layout->x_label_middle, layout->x_label_top, false,
                  "center");
    add_paragraph(script, layout->side_label, PAGE_EDGE, middle, true, "center rotate by 90");
    add_paragraph(script, layout->colour_label,
                  layout->width - PAGE_EDGE - paragraph_height(layout->colour_label), middle, true,
                  "center rotate by 90");
}

/* It is made of labels and lines, as gnuplot's own legend takes a different room in each format. */
static void add_legend(const struct script *script)
{
    const struct figure_layout *layout = script->layout;
    struct buffer whole = {0};
    double left = layout->legend_box.left;
    for (size_t i = 0; i < layout->legend.count; i++) {
        const struct legend_entry *entry = &layout->legend.entries[i];
        const size_t row = i % layout->legend_rows;
        const double y = layout->legend_box.top + ((double)row + 0.5) * LEGEND_LINE;
        const double indent = entry->marks ? layout->swatch_width + SWATCH_GAP : 0;
        buffer_truncate(&whole, 0);
        buffer_format(&whole, "%s%s%s%s", entry->name, *entry->name && *entry->series ? ", " : "",
                      entry->series, entry->marks ? "" : ":");
        gnuplot_swatch(script, entry->style, entry->marks, left, left + layout->swatch_width, y);
        gnuplot_label(
            script,
            font_shorten(script->scratch, buffer_text(&whole), TEXT_POINTS, layout->longest_entry),
            left + indent, y, "left");
        if (row + 1 == layout->legend_rows)
            left += layout_legend_column(layout, i / layout->legend_rows);
    }
    script->text->failed |= whole.failed;
    buffer_free(&whole);
}

static void add_panel(const struct script *script, size_t number)
{
    const struct figure_layout *layout = script->layout;
    const struct panel_layout *panel = &layout->panels[number];
    const struct box *box = &panel->box;
    struct buffer *text = script->text;
    buffer_format(
        text, "\n    set margins at screen %.4f, at screen %.4f, at screen %.4f, at screen %.4f\n",
        box->left / layout->width, (box->left + box->width) / layout->width,
        1 - (box->top + box->height) / layout->height, 1 - box->top / layout->height);
    add_paragraph(script, panel->title, box->left + box->width / 2,
                  box->top - paragraph_height(panel->title) - 0.04, false, "center");
    buffer_add(text, "    set xtics ");
    if (layout->x.angle)
        buffer_format(text, "rotate by %d right offset 0, 0.1 ", layout->x.angle);
    gnuplot_ticks(script, &layout->x, panel->labels_x, NULL);
    script->chart->type->plot(script, number);
    buffer_add(text, "    unset label; unset arrow; unset object\n");
}

void gnuplot_script(const struct chart *chart, struct buffer *text)
{
    struct figure_layout layout;
    layout_chart(&layout, chart);
    struct buffer scratch = {0};
    const struct script script = {chart, &layout, text, &scratch};
    buffer_format(text, "# To redraw this figure, run in this folder: gnuplot %s.gp\n\n",
                  chart->name);
    for (const char *const *line = embedded_style_gp; *line; line++)
        buffer_add(text, *line);
    /* gnuplot rounds a page down to whole points, so these must not fall just short. */
    buffer_format(text, "\nname = \"%s\"\ndata = name . \".dat\"\nwidth = %.4f\nheight = %.4f\n\n",
                  chart->name, layout.width + 1e-4, layout.height + 1e-4);

    buffer_format(text,
                  "do for [format in formats] {\n"
                  "    eval terminal(format, width, height)\n"
                  "    set output name . \".\" . format . suffix\n"
                  "    size = %g * point_size(format)\n"
                  "    set multiplot\n"
                  "    eval %s\n"
                  "    set xrange [%.14g:%.14g]; %s logscale x\n",
                  marker_scale(&layout), chart->type->frame, chart->x.minimum, chart->x.maximum,
                  chart->x.is_log ? "set" : "unset");
    add_texts(&script);
    add_legend(&script);
    for (size_t panel = 0; panel < chart->panel_count; panel++)
        add_panel(&script, panel);
    buffer_add(text, "\n    unset multiplot\n    unset output\n}\n");
    text->failed |= scratch.failed;
    buffer_free(&scratch);
}
