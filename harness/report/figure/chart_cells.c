/* Groups a heat map's cases into panels and cells, and fits the colours to them. */
#include "report/figure/chart.h"

#include "report/figure/pool.h"
#include "report/text/wording.h"

#include <math.h>

/* Beyond this ratio, a linear scale would give all the good cells one colour. */
enum { WIDE_COLOURS = 4 };

struct grid {
    struct chart *chart;
    struct arena *arena;
    const struct chart_source *source;
    struct groups columns, rows;
};

static bool add_side(const struct grid *grid, struct selection cases, int dimension,
                     struct groups *groups, struct axis *axis, struct speedup_error *error)
{
    const struct experiment *experiment = grid->source->experiment;
    if (!experiment_group(experiment, grid->arena, cases, dimensions_of(dimension), groups, error))
        return false;
    const char **names = arena_array(grid->arena, groups->count, sizeof *names, error);
    if (!names)
        return false;
    for (size_t i = 0; i < groups->count; i++)
        names[i] = wording_value(experiment, groups->items[i].items[0], dimension);
    *axis =
        axis_for_names(names, groups->count, dimension_is_numeric(experiment->schema, dimension));
    if (groups->count > AXIS_MAX_NAMES)
        grid->chart->problem =
            "it would have more than 100 columns or rows; narrow it with `where`";
    return true;
}

static size_t place_in(const struct grid *grid, const struct groups *side, int dimension,
                       const struct summary *summary)
{
    const struct dimensions by = dimensions_of(dimension);
    size_t place = 0;
    while (place + 1 < side->count && experiment_compare(grid->source->experiment, &by,
                                                         side->items[place].items[0], summary) != 0)
        place++;
    return place;
}

static bool has_value(const struct grid *grid, const struct summary *summary)
{
    return isfinite(measure_of(summary, grid->chart->measure, SPREAD_NONE).value);
}

static void add_cell(const struct grid *grid, struct selection pool, enum cell_state state)
{
    struct chart *chart = grid->chart;
    const struct figure_request *request = grid->source->request;
    chart->cells[chart->cell_count++] = (struct heat_cell){
        .panel = chart->panel_count - 1,
        .column = place_in(grid, &grid->columns, request->x, pool.items[0]),
        .row = place_in(grid, &grid->rows, request->series.items[0], pool.items[0]),
        .state = state,
        .y = state == CELL_MEASURED ? pool_estimate(chart, pool) : (struct estimate){NAN, NAN, NAN},
    };
}

/* Marks the cells in which a case failed or was skipped, and leaves the pools that have values. */
static void add_gaps(const struct grid *grid, struct groups *pools)
{
    size_t kept = 0;
    for (size_t i = 0; i < pools->count; i++) {
        const struct selection pool = pools->items[i];
        enum cell_state state = CELL_MEASURED;
        bool is_whole = true;
        for (size_t j = 0; j < pool.count; j++) {
            is_whole = is_whole && has_value(grid, pool.items[j]);
            if (!summary_is_ok(pool.items[j]) && state != CELL_FAILED)
                state =
                    status_is_failure(pool.items[j]->stored->status) ? CELL_FAILED : CELL_SKIPPED;
        }
        if (state != CELL_MEASURED)
            add_cell(grid, pool, state);
        else if (is_whole)
            pools->items[kept++] = pool;
    }
    pools->count = kept;
}

static bool add_panel(const struct grid *grid, struct selection cases, struct speedup_error *error)
{
    struct chart *chart = grid->chart;
    const struct chart_source *source = grid->source;
    const struct figure_request *request = source->request;
    struct buffer text = {0};
    wording_case(&text, source->experiment, cases.items[0], dimensions_of(request->panels));
    const char *title = arena_take(grid->arena, &text, error);
    struct groups pools;
    size_t problems = 0;
    if (!title || !pool_count_whole(source, grid->arena, cases, &problems, error) ||
        !experiment_group(source->experiment, grid->arena, cases,
                          dimensions_join(request->series, dimensions_of(request->x)), &pools,
                          error))
        return false;
    if (request->pool.count == 0 && pools.count < cases.count)
        chart->problem = "several cases would share a cell; choose among them with `best`, "
                         "`pool` or `where`";
    const size_t earlier = chart->cell_count;
    chart->panels[chart->panel_count++].title = title;
    add_gaps(grid, &pools);
    if (!pool_drop_partial(source, problems, &pools, error))
        return false;
    for (size_t i = 0; i < pools.count; i++)
        add_cell(grid, pools.items[i], CELL_MEASURED);
    if (pools.count == 0) {
        chart->cell_count = earlier;
        chart->panel_count--;
    }
    return true;
}

static bool has_any_value(const struct grid *grid, struct selection cases)
{
    for (size_t i = 0; i < cases.count; i++)
        if (has_value(grid, cases.items[i]))
            return true;
    return false;
}

static bool add_panels(const struct grid *grid, struct selection cases, struct speedup_error *error)
{
    struct chart *chart = grid->chart;
    struct groups panels;
    chart->panels = arena_array(grid->arena, CHART_MAX_PANELS, sizeof *chart->panels, error);
    chart->cells = arena_array(grid->arena, cases.count, sizeof *chart->cells, error);
    if (!chart->panels || !chart->cells ||
        !experiment_group(grid->source->experiment, grid->arena, cases,
                          dimensions_of(grid->source->request->panels), &panels, error))
        return false;
    for (size_t i = 0; i < panels.count && !chart->problem; i++) {
        if (!has_any_value(grid, panels.items[i]))
            continue;
        if (chart->panel_count == CHART_MAX_PANELS)
            chart->problem = "it would have more than 9 panels; narrow it with `where`";
        else if (!add_panel(grid, panels.items[i], error))
            return false;
    }
    return true;
}

/* 1 where more is better, -1 where less is, and 0 where nobody has said. */
static int direction_of(const struct chart *chart, const struct schema *schema)
{
    const enum speedup_better better = column_better(schema_column(schema, chart->measure));
    if (better == SPEEDUP_BY_UNIT)
        return chart->quantity == QUANTITY_TIME ? -1 : 0;
    return better == SPEEDUP_HIGHER ? 1 : -1;
}

static bool changes_problem(const struct schema *schema, int dimension)
{
    return dimension != COLUMN_NONE && !dimension_is_implementation(dimension) &&
           dimension != COLUMN_PROCESSORS && !dimension_is_tuning(schema, dimension);
}

/* Only cells of the same problem are rivals. */
static void mark_best(struct chart *chart, size_t panel, const struct chart_source *source)
{
    const struct schema *schema = source->experiment->schema;
    const int direction = direction_of(chart, schema);
    const bool by_column = changes_problem(schema, source->request->x);
    const bool by_row = changes_problem(schema, source->request->series.items[0]);
    if (direction == 0 || (by_column && by_row))
        return;
    struct heat_cell *best[AXIS_MAX_NAMES] = {NULL};
    for (struct heat_cell *cell = chart->cells; cell < chart->cells + chart->cell_count; cell++) {
        struct heat_cell **rival = &best[by_column ? cell->column : by_row ? cell->row : 0];
        if (cell->panel == panel && cell->state == CELL_MEASURED &&
            (!*rival || direction * cell->y.value > direction * (*rival)->y.value))
            *rival = cell;
    }
    for (size_t i = 0; i < AXIS_MAX_NAMES; i++)
        if (best[i])
            best[i]->state = CELL_BEST;
}

/* Logarithmic colours span the values above 0, and the others take the lowest colour. */
static void fit_colours(struct chart *chart, size_t panel, const struct figure_request *request)
{
    double least = NAN;
    double least_positive = NAN;
    double most = NAN;
    for (size_t i = 0; i < chart->cell_count; i++) {
        const double value = chart->cells[i].y.value;
        if (chart->shares_y || chart->cells[i].panel == panel) {
            least = fmin(least, value);
            least_positive = fmin(least_positive, value > 0 ? value : NAN);
            most = fmax(most, value);
        }
    }
    const bool is_log =
        request->has_log ? request->log_y && most > 0 : least > 0 && most >= WIDE_COLOURS * least;
    chart->panels[panel].y =
        axis_for_colours(is_log ? least_positive : least, most, is_log, chart->quantity);
}

bool chart_add_cells(struct chart *chart, struct arena *arena, const struct chart_source *source,
                     struct selection cases, struct speedup_error *error)
{
    const struct figure_request *request = source->request;
    struct grid grid = {.chart = chart, .arena = arena, .source = source};
    if (cases.count > CHART_MAX_POINTS) {
        chart->problem = "it would show more than 20000 cases; narrow it with `where`";
        return true;
    }
    if (!add_side(&grid, cases, request->x, &grid.columns, &chart->x, error) ||
        !add_side(&grid, cases, request->series.items[0], &grid.rows, &chart->rows, error) ||
        !add_panels(&grid, cases, error))
        return false;
    if (chart->problem)
        return true;
    if (chart->panel_count == 0)
        return chart_explain_absence(chart, arena, cases, error);
    for (size_t i = 0; i < chart->panel_count; i++) {
        fit_colours(chart, i, request);
        mark_best(chart, i, source);
    }
    return true;
}

bool chart_has_cell(const struct chart *chart, size_t panel, enum cell_state state)
{
    for (size_t i = 0; i < chart->cell_count; i++)
        if (chart->cells[i].state == state && (panel == SIZE_MAX || chart->cells[i].panel == panel))
            return true;
    return false;
}
