/* `type: losses`: a bar for each explained case, in which its shares are stacked. One that is below
 * 0 hangs under the axis, and the others then rise above 1 by as much. A panel's bars are the
 * points and the cases of one curve. */
#include "analysis/losses.h"
#include "report/figure/curves.h"
#include "report/text/wording.h"

static const double BAR_WIDTH = 0.7, WIDEST_BAR_INCHES = 0.7;

/* Three shades of solid colour and five hatchings, so that no two are alike in grey. */
static const struct {
    const char *name;
    struct line_style style;
} layers[CPU_SHARE_COUNT] = {
    [SHARE_USEFUL] = {"useful", {.number = 3}},
    [SHARE_SERIAL] = {"serial", {.number = 9}},
    [SHARE_IMBALANCE] = {"imbalance", {.number = 5, .dash = 2}},
    [SHARE_OVERHEAD] = {"overhead", {.number = 6}},
    [SHARE_COMMUNICATION] = {"communication", {.number = 7, .dash = 4}},
    [SHARE_CONTENTION] = {"contention", {.number = 11, .dash = 5}},
    [SHARE_EXTRA_WORK] = {"extra work", {.number = 8, .dash = 6}},
    [SHARE_OTHER] = {"other", {.number = 1, .dash = 3}},
};

/* Where a share starts: at the end of the earlier ones on its side of 0. */
static double base_of(const struct summary *summary, enum share share)
{
    const bool is_below = summary_share(summary, share) < 0;
    double base = 0;
    for (enum share earlier = 0; earlier < share; earlier++)
        base += (is_below ? fmin : fmax)(summary_share(summary, earlier), 0);
    return base;
}

static bool is_visible(const struct curve *bars, enum share share)
{
    for (size_t i = 0; i < bars->count; i++)
        if (fabs(summary_share(bars->cases.items[i], share)) >= VISIBLE_SHARE)
            return true;
    return false;
}

/* ---- Building -------------------------------------------------------------------------------- */

static bool has_place(const struct experiment *experiment, const struct figure_request *request,
                      const struct summary *summary)
{
    return summary_has_cpu_losses(summary) && *wording_value(experiment, summary, request->x);
}

/* Ranks and threads can make up one count in several ways, each of which gets its own place. */
static struct categories find_places(struct chart_builder *builder, struct selection cases)
{
    const struct dimensions x = dimensions_of(builder->request->x);
    const struct dimensions bars = dimensions_join(x, dimensions_of(builder->request->panels));
    const struct dimensions ways = experiment_scaling_axes(builder->experiment);
    struct categories places = categories_find(builder, cases, x.items[0], &builder->chart->x);
    if (x.items[0] != COLUMN_PROCESSORS || builder_group(builder, cases, bars).count == cases.count)
        return places;
    places.by = dimensions_join(x, ways);
    places.groups = builder_group(builder, cases, places.by);
    const char **names = builder_array(builder, places.groups.count, sizeof *names);
    for (size_t i = 0; names && i < places.groups.count; i++) {
        struct buffer name = {0};
        buffer_add(&name, places.groups.items[i].items[0]->processors);
        wording_aside(&name, builder->experiment, places.groups.items[i].items[0], ways);
        names[i] = builder_take(builder, &name);
    }
    builder->chart->x = axis_for_names(names, places.groups.count, false);
    return places;
}

static bool add_panel(struct chart_builder *builder, const struct categories *places,
                      struct selection cases)
{
    struct chart *chart = builder->chart;
    if (builder_group(builder, cases, places->by).count < cases.count)
        return builder_refuse(
            builder, "several cases would share a bar; choose among them with `best` or `where`");
    const struct curve bars = {.panel = chart->panel_count,
                               .cases = cases,
                               .points = builder_array(builder, cases.count, sizeof *bars.points),
                               .count = cases.count};
    if (!bars.points || !builder_add_panel(builder, cases.items[0]))
        return false;
    for (size_t i = 0; i < cases.count; i++) {
        const size_t place = category_place(builder, places, cases.items[i]);
        bars.points[i] = (struct point){.x = (double)place, .name = chart->x.names[place]};
    }
    builder->failed |=
        !ARENA_APPEND(chart->arena, chart->curves, chart->curve_count, bars, builder->error);
    return !builder->failed;
}

static bool build(struct chart_builder *builder, struct selection cases)
{
    const struct categories places = find_places(builder, cases);
    if (places.groups.count > AXIS_MAX_NAMES)
        return builder_refuse(builder, "it would have more than 100 bars; narrow it with `where`");
    const struct groups panels =
        builder_group(builder, cases, dimensions_of(builder->request->panels));
    for (size_t i = 0; i < panels.count; i++)
        if (!add_panel(builder, &places, panels.items[i]))
            return false;
    return true;
}

static void fit(struct chart *chart)
{
    struct extent span = {0, 1};
    bool has_intervals = false;
    for (const struct curve *bars = chart->curves; bars < curves_end(chart); bars++) {
        for (size_t i = 0; i < bars->count; i++) {
            const struct summary *summary = bars->cases.items[i];
            has_intervals |= !isnan(summary->losses->shares[SHARE_USEFUL].low);
            for (enum share share = 0; share < CPU_SHARE_COUNT; share++) {
                const double end = base_of(summary, share) + summary_share(summary, share);
                span = (struct extent){fmin(span.least, end), fmax(span.most, end)};
            }
        }
    }
    chart->spread = has_intervals ? chart->spread : SPREAD_NONE;
    chart->shares_y = true;
    for (size_t i = 0; i < chart->panel_count; i++)
        chart->panels[i].y = axis_for_measure(span.least, span.most, false, QUANTITY_PLAIN);
}

static void note_marks(const struct chart *chart, struct buffer *notes)
{
    size_t rounds = 0;
    unsigned flags = 0;
    const char *reason = "";
    for (const struct curve *bars = chart->curves; bars < curves_end(chart); bars++) {
        for (size_t i = 0; i < bars->count; i++) {
            const struct losses *losses = bars->cases.items[i]->losses;
            rounds = losses->rounds > rounds ? losses->rounds : rounds;
            flags |= losses->flags;
            reason = *losses->reason ? losses->reason : reason;
        }
    }
    wording_sentence(notes, WORDING_SHARES);
    if (rounds > 1)
        wording_sentence(notes, "Means of up to %zu instrumented runs%s.", rounds,
                         chart->spread == SPREAD_NONE
                             ? ""
                             : "; error bars show the 95% interval of the useful share");
    if (chart->panels[0].y.minimum < -VISIBLE_SHARE)
        wording_sentence(notes, "A share below 0 is a gain, and hangs under the bar.");
    if (*reason)
        wording_sentence(notes, "Other holds what could not be seen: %s.", reason);
    if (flags & FLAG_DISTURBED)
        wording_sentence(notes, WORDING_DISTURBED);
}

/* Beside one panel it runs from the top down, as a bar does. */
static void list_legend(const struct chart *chart, bool is_compact, struct legend *legend)
{
    (void)is_compact;
    for (enum share i = 0; i < CPU_SHARE_COUNT; i++) {
        const enum share share = chart->panel_count == 1 ? SHARE_OTHER - i : i;
        bool is_listed = false;
        for (const struct curve *bars = chart->curves; bars < curves_end(chart); bars++)
            is_listed = is_listed || is_visible(bars, share);
        if (is_listed)
            legend->entries[legend->count++] =
                (struct legend_entry){layers[share].name, "", layers[share].style, MARK_BAR};
    }
}

/* ---- Drawing --------------------------------------------------------------------------------- */

static void write_bar(const struct point *place, const struct summary *summary, struct buffer *text)
{
    for (enum share share = 0; share < CPU_SHARE_COUNT; share++) {
        if (isnan(summary_share(summary, share)))
            continue;
        buffer_format(text, "%.0f", place->x);
        gnuplot_estimate(text, summary->losses->shares[share]);
        buffer_format(text, " %.8g %s", base_of(summary, share), share_names[share]);
        gnuplot_comment(text, " # ", place->name);
        buffer_add_char(text, '\n');
    }
}

static void write_data(const struct chart *chart, struct buffer *text)
{
    buffer_add(text, "# A block for each panel: x, a share, its 95% interval as low and high, "
                     "where it starts in the bar, and its name.\n");
    for (const struct curve *bars = chart->curves; bars < curves_end(chart); bars++) {
        buffer_format(text, "%s# %zu", bars->panel ? "\n\n" : "", bars->panel);
        gnuplot_comment(text, ", ", chart->panels[bars->panel].title);
        buffer_add_char(text, '\n');
        for (size_t i = 0; i < bars->count; i++)
            write_bar(&bars->points[i], bars->cases.items[i], text);
    }
}

static void plot(const struct script *script, size_t panel)
{
    const struct chart *chart = script->chart;
    const double slot = script->layout->panels[panel].box.width / (double)chart->x.count;
    const double half = fmin(BAR_WIDTH, WIDEST_BAR_INCHES / slot) / 2;
    curves_set_y_axis(script, panel);
    buffer_add(script->text, "    plot NaN");
    for (enum share share = 0; share < CPU_SHARE_COUNT; share++) {
        if (!is_visible(&chart->curves[panel], share))
            continue;
        gnuplot_clause(script,
                       "data index %zu using (only(\"%s\")):5:($1 - %.6f):($1 + %.6f):5:($5 + $2) "
                       "with boxxyerror",
                       panel, share_names[share], half, half);
        gnuplot_fill(script->text, layers[share].style);
    }
    if (chart->spread != SPREAD_NONE && is_visible(&chart->curves[panel], SHARE_USEFUL))
        gnuplot_clause(script,
                       "data index %zu using (only(\"useful\")):2:(inside($3)):(inside($4)) with "
                       "yerrorbars ls %d lw 0.8 pt -1",
                       panel, NEUTRAL_STYLE);
    if (chart->panels[panel].y.minimum < -VISIBLE_SHARE)
        gnuplot_clause(script, "0 with lines ls %d lw 0.8, 1 with lines ls %d", NEUTRAL_STYLE,
                       GUIDE_STYLE);
    buffer_add_char(script->text, '\n');
}

const struct figure_type losses_figure = {
    .name = "losses",
    .frame = "bar_frame",
    .own_measure = "Share of processor time",
    .marks = MARK_BAR,
    .is_categorical = true,
    .has_one_implementation = true,
    .has_place = has_place,
    .if_none_has_place = "no case on several CPUs matches it and was run with `explain: true`",
    .build = build,
    .fit = fit,
    .note_marks = note_marks,
    .list_legend = list_legend,
    .write_data = write_data,
    .plot = plot,
};
