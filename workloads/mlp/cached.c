#include "mlp/cached.h"

#include "base/cache.h"
#include "mlp/parameters.h"

#include <string.h>

enum part { DESCRIPTION, ROWS };

struct description {
    int64_t rows;
    int32_t inputs, outputs;
    int64_t classes;
    char note[sizeof((struct speedup_problem *)NULL)->note];
    char warning[sizeof((struct speedup_problem *)NULL)->warning];
};

/* Problems that differ only in their network or its training share an entry. */
static uint64_t key_of(const struct speedup_problem *problem, enum part part)
{
    static const int texts[] = {MLP_DATASET, MLP_TARGET, MLP_IGNORE, MLP_LABELS, MLP_TASK};
    const struct speedup_value *values = problem->values;
    uint64_t key = cache_key_text(part, values[MLP_DATASET].path);
    for (size_t i = 0; i < SPEEDUP_COUNT(texts); i++)
        key = cache_key_text(key, values[texts[i]].text);
    key = cache_key_number(key, values[MLP_HEADER].is_set);
    return cache_key_number(key, (uint64_t)values[MLP_HEADER].integer);
}

bool mlp_cached_get(struct speedup_problem *problem, struct mlp_dataset *dataset)
{
    struct description kept;
    if (!cache_get(problem->cache, key_of(problem, DESCRIPTION), &kept, sizeof kept))
        return false;
    *dataset = (struct mlp_dataset){
        .inputs = kept.inputs, .outputs = kept.outputs, .classes = (int)kept.classes};
    struct speedup_error ignored; /* parsing needs more memory still, and reports it */
    if (!mlp_dataset_allocate(dataset, (size_t)kept.rows, &ignored) ||
        !cache_get(problem->cache, key_of(problem, ROWS), dataset->storage,
                   mlp_dataset_bytes(dataset))) {
        mlp_dataset_free(dataset);
        return false;
    }
    memcpy(problem->note, kept.note, sizeof kept.note);
    memcpy(problem->warning, kept.warning, sizeof kept.warning);
    return true;
}

void mlp_cached_put(const struct speedup_problem *problem, const struct mlp_dataset *dataset)
{
    struct description kept = {
        .rows = (int64_t)(dataset->training.count + dataset->test.count),
        .inputs = dataset->inputs,
        .outputs = dataset->outputs,
        .classes = dataset->classes,
    };
    memcpy(kept.note, problem->note, sizeof kept.note);
    memcpy(kept.warning, problem->warning, sizeof kept.warning);
    cache_put(problem->cache, key_of(problem, ROWS), dataset->storage, mlp_dataset_bytes(dataset));
    cache_put(problem->cache, key_of(problem, DESCRIPTION), &kept, sizeof kept);
}
