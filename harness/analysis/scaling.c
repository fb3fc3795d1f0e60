#include "analysis/scaling.h"

#include "analysis/contrast.h"

#define SUPERLINEAR_EFFICIENCY 1.05 /* above this, even an uncertain excess is flagged */

/* Whether the processors stay the same along each line of cases, as when the threads per rank are
 * swept on a given count of cores. */
static bool leaves_processors_alone(const struct groups *lines)
{
    bool is_swept = false;
    for (const struct selection *line = lines->items; line < lines->items + lines->count; line++) {
        for (size_t i = 1; i < line->count; i++) {
            if (line->items[i]->stored->processors != line->items[0]->stored->processors)
                return false;
            is_swept = true;
        }
    }
    return is_swept;
}

bool scaling_find_settings(struct experiment *experiment, struct speedup_error *error)
{
    const struct dimensions scaling = experiment_scaling_axes(experiment);
    bool ok = true;
    experiment->setting_axes = experiment_launch_axes(experiment);
    for (size_t i = 0; ok && scaling.count > 1 && i < scaling.count; i++) {
        const struct dimensions others =
            dimensions_without(experiment_axes(experiment), dimensions_of(scaling.items[i]));
        struct arena arena = {0};
        struct groups lines;
        ok = experiment_group(experiment, &arena, experiment->cases, others, &lines, error);
        if (ok && leaves_processors_alone(&lines))
            dimensions_add(&experiment->setting_axes, scaling.items[i]);
        arena_free(&arena);
    }
    return ok;
}

static bool is_narrower(const struct summary *a, const struct summary *b)
{
    /* Ranks and threads can make up one count in several ways. From any but the fastest, the
     * others would seem superlinear. */
    return a->stored->processors != b->stored->processors
               ? a->stored->processors < b->stored->processors
               : summary_is_faster(a, b);
}

static const struct summary *find_start(struct selection sweep, const struct summary *serial)
{
    const struct summary *baseline = sweep.items[0]->baseline;
    if (sweep.items[0]->is_weak)
        return serial ? serial : baseline;
    if (summary_has_speed(serial))
        return serial;

    const struct summary *narrowest = NULL;
    int most = 0;
    for (size_t i = 0; i < sweep.count; i++) {
        const struct summary *summary = sweep.items[i];
        if (!summary_has_speed(summary) || summary->stored->processors == 0)
            continue;
        narrowest = !narrowest || is_narrower(summary, narrowest) ? summary : narrowest;
        most = summary->stored->processors > most ? summary->stored->processors : most;
    }
    if (narrowest && narrowest->stored->processors == 1)
        return narrowest;
    if (summary_has_speed(baseline) && baseline->stored->backend->is_serial)
        return baseline;
    return narrowest && narrowest->stored->processors < most ? narrowest : NULL;
}

int scaling_start_processors(const struct summary *summary)
{
    const struct summary *start = summary->own_serial;
    return start && !summary->is_weak && start->stored->processors > 1 ? start->stored->processors
                                                                       : 1;
}

static bool scales_strongly(const struct summary *summary)
{
    return backend_scales_on_cpus(summary->stored->backend) && !summary->is_weak &&
           summary->stored->processors > scaling_start_processors(summary);
}

/* T / T0 if scaling were perfect. */
static double ideal_time(const struct summary *summary)
{
    return (double)scaling_start_processors(summary) / summary->stored->processors;
}

/* A start that was held back would make any case seem so. */
static bool is_superlinear(const struct summary *summary)
{
    if (!scales_strongly(summary) || summary_is_disturbed(summary->own_serial))
        return false;
    const struct estimate gain = contrast_interval(summary_speedup(summary, summary->own_serial));
    return gain.value * ideal_time(summary) > SUPERLINEAR_EFFICIENCY ||
           gain.low * ideal_time(summary) > 1;
}

/* Amdahl's law is linear in g = a / T0, the serial share of the start's time:
 * T / T0 - p0 / p = g (1 - p0 / p). These are the sums of its least-squares solution. */
struct amdahl_fit {
    double products, squares;
};

static void fit_add(struct amdahl_fit *fit, const struct summary *summary)
{
    const double ideal = ideal_time(summary);
    fit->products +=
        (1 - ideal) * (1 / summary_speedup(summary, summary->own_serial).value - ideal);
    fit->squares += (1 - ideal) * (1 - ideal);
}

/* From g to a / (a + b). A steep slowdown implies no positive time on one processor, and is NaN. */
static double serial_fraction(double share, int start_processors)
{
    const double on_one = 1 + (start_processors - 1) * (1 - share);
    return on_one > 0 ? share / on_one : NAN;
}

double scaling_karp_flatt(const struct summary *summary)
{
    if (!scales_strongly(summary))
        return NAN;
    struct amdahl_fit fit = {0};
    fit_add(&fit, summary);
    return serial_fraction(fit.products / fit.squares, scaling_start_processors(summary));
}

bool scaling_is_fitted(const struct summary *summary)
{
    const unsigned flags = summary_ratio_flags(summary, summary->own_serial);
    return scales_strongly(summary) && !(flags & (FLAG_OVERSUBSCRIBED | FLAG_DISTURBED)) &&
           summary_has_speed(summary) && summary_has_speed(summary->own_serial) &&
           !isnan(summary_speedup(summary, summary->own_serial).value);
}

bool scaling_link(struct experiment *experiment, struct selection sweep,
                  const struct summary *serial, struct speedup_error *error)
{
    const struct summary *start = find_start(sweep, serial);
    struct amdahl_fit fit = {0};
    for (size_t i = 0; i < sweep.count; i++) {
        struct summary *summary = experiment_editable(experiment, sweep.items[i]);
        summary->own_serial = start;
        if (!experiment_meet(experiment, summary, start, error))
            return false;
        if (is_superlinear(summary))
            summary->flags |= FLAG_SUPERLINEAR;
        if (scaling_is_fitted(summary))
            fit_add(&fit, summary);
    }
    if (fit.squares == 0)
        return true;
    const double fraction = serial_fraction(fmin(fmax(fit.products / fit.squares, 0), 1),
                                            scaling_start_processors(sweep.items[0]));
    for (size_t i = 0; i < sweep.count; i++)
        if (summary_is_ok(sweep.items[i]))
            experiment_editable(experiment, sweep.items[i])->serial_fraction = fraction;
    return true;
}
