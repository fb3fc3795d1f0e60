#include "search/surrogate.h"

#include <math.h>
#include <string.h>

/* The covariance of two candidates is exp(-decay * distance). In each dimension, half of the
 * distance is whether they differ at all, as neighbouring block sizes can be far apart in speed. */
static const float decay = 0.35F;

/* The share of the variance that is taken for noise. */
static const double nugget = 0.02;

struct observation {
    size_t candidate;
    double cost;
    float *factor;      /* its row of L, up to the diagonal */
    float *projections; /* one for each candidate */
    double weight;      /* its element of L^-1 scores */
};

bool surrogate_open(struct surrogate *surrogate, size_t dimensions, size_t most_candidates,
                    size_t most_observations, struct speedup_error *error)
{
    *surrogate = (struct surrogate){.dimensions = dimensions, .capacity = most_candidates};
    struct arena *arena = &surrogate->arena;
    surrogate->positions = arena_array(arena, dimensions * most_candidates, sizeof(float), error);
    surrogate->variances = arena_array(arena, most_candidates, sizeof(float), error);
    surrogate->means = arena_array(arena, most_candidates, sizeof(float), error);
    surrogate->observations =
        arena_array(arena, most_observations, sizeof *surrogate->observations, error);
    return surrogate->positions && surrogate->variances && surrogate->means &&
           surrogate->observations;
}

void surrogate_add(struct surrogate *surrogate, const float *position)
{
    for (size_t i = 0; i < surrogate->dimensions; i++)
        surrogate->positions[i * surrogate->capacity + surrogate->count] = position[i];
    surrogate->variances[surrogate->count++] = 1;
}

static void add_scaled(float *restrict sums, const float *restrict terms, float factor,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        sums[i] += factor * terms[i];
}

static void fill_covariances(const struct surrogate *surrogate, size_t candidate, size_t first,
                             float *restrict row)
{
    const size_t count = surrogate->count - first;
    memset(row, 0, count * sizeof *row);
    for (size_t dimension = 0; dimension < surrogate->dimensions; dimension++) {
        const float *positions = surrogate->positions + dimension * surrogate->capacity;
        const float own = positions[candidate];
        for (size_t i = 0; i < count; i++) {
            const float gap = fabsf(positions[first + i] - own);
            row[i] += (gap > 0 ? 0.5F : 0) + gap / 2;
        }
    }
    for (size_t i = 0; i < count; i++)
        row[i] = expf(-decay * row[i]);
}

/* One step of forward substitution, for all candidates from `first` on at once. */
static void project(struct surrogate *surrogate, size_t number, size_t first)
{
    const struct observation *own = &surrogate->observations[number];
    const size_t count = surrogate->count - first;
    float *row = own->projections + first;
    fill_covariances(surrogate, own->candidate, first, row);
    for (size_t i = 0; i < number; i++)
        add_scaled(row, surrogate->observations[i].projections + first, -own->factor[i], count);
    const float diagonal = own->factor[number];
    for (size_t i = 0; i < count; i++) {
        row[i] /= diagonal;
        surrogate->variances[first + i] -= row[i] * row[i];
    }
}

static void project_new_candidates(struct surrogate *surrogate)
{
    for (size_t i = 0; surrogate->projected < surrogate->count && i < surrogate->observation_count;
         i++)
        project(surrogate, i, surrogate->projected);
    surrogate->projected = surrogate->count;
}

bool surrogate_observe(struct surrogate *surrogate, size_t candidate, struct speedup_error *error)
{
    const size_t number = surrogate->observation_count;
    float *factor = arena_array(&surrogate->arena, number + 1, sizeof *factor, error);
    float *projections = arena_array(&surrogate->arena, surrogate->capacity, sizeof(float), error);
    if (!factor || !projections)
        return false;
    project_new_candidates(surrogate);
    for (size_t i = 0; i < number; i++)
        factor[i] = surrogate->observations[i].projections[candidate];
    factor[number] = (float)sqrt(fmaxf(surrogate->variances[candidate], 0) + nugget);
    surrogate->observations[surrogate->observation_count++] =
        (struct observation){candidate, NAN, factor, projections, 0};
    project(surrogate, number, 0);
    return true;
}

size_t surrogate_learn(struct surrogate *surrogate, double cost)
{
    struct observation *observation = &surrogate->observations[surrogate->known_count++];
    observation->cost = cost;
    return observation->candidate;
}

static double normal_density(double x)
{
    return exp(-x * x / 2) / sqrt(2 * M_PI);
}

static double normal_below(double x)
{
    return erfc(-x * M_SQRT1_2) / 2;
}

/* Newton's method, which from 0 approaches the root from one side. */
static double normal_quantile(double probability)
{
    double x = 0;
    double step = 1;
    while (fabs(step) > 1e-9) {
        step = (normal_below(x) - probability) / normal_density(x);
        x -= step;
    }
    return x;
}

/* Equal costs, such as those of failures, share the middle of their ranks. */
static double score_of(const struct surrogate *surrogate, double cost)
{
    size_t halves = 0;
    for (size_t i = 0; i < surrogate->known_count; i++) {
        halves += surrogate->observations[i].cost < cost;
        halves += surrogate->observations[i].cost <= cost;
    }
    return normal_quantile((double)halves / 2 / (double)surrogate->known_count);
}

void surrogate_rate(struct surrogate *surrogate, float *improvements)
{
    project_new_candidates(surrogate);
    memset(surrogate->means, 0, surrogate->count * sizeof *surrogate->means);
    double best = INFINITY;
    /* An observation that turns out as predicted changes the variances, but no mean. */
    for (size_t i = 0; i < surrogate->known_count; i++) {
        struct observation *own = &surrogate->observations[i];
        double rest = score_of(surrogate, own->cost);
        best = fmin(best, rest);
        for (size_t j = 0; j < i; j++)
            rest -= own->factor[j] * surrogate->observations[j].weight;
        own->weight = rest / own->factor[i];
        add_scaled(surrogate->means, own->projections, (float)own->weight, surrogate->count);
    }
    for (size_t i = 0; i < surrogate->count; i++) {
        const double deviation = sqrt(fmax(surrogate->variances[i], 1e-9));
        const double lead = (best - surrogate->means[i]) / deviation;
        improvements[i] = (float)(deviation * (lead * normal_below(lead) + normal_density(lead)));
    }
}

void surrogate_free(struct surrogate *surrogate)
{
    arena_free(&surrogate->arena);
}
