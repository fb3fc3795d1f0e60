#include "plan/source.h"

#include "plan/sampler.h"

static bool visit_if_allowed(struct space *space, const struct pick *pick, case_visitor *visit,
                             void *context, struct speedup_error *error)
{
    const struct formula *rejection = NULL;
    return space_try(space, pick, &rejection, error) && (rejection || visit(context));
}

static bool list_grid(const struct case_source *source, struct space *space, case_visitor *visit,
                      void *context, struct speedup_error *error)
{
    (void)source;
    struct pick pick = {.implementation = space->implementation};
    do {
        if (!visit_if_allowed(space, &pick, visit, context, error))
            return false;
    } while (space_advance(space, space->axes, &pick));
    return true;
}

static bool list_opening(const struct case_source *source, struct space *space, case_visitor *visit,
                         void *context, struct speedup_error *error)
{
    (void)source;
    struct pick pick;
    bool is_found = false;
    return sampler_opening(space, &pick, &is_found, error) &&
           (!is_found || visit_if_allowed(space, &pick, visit, context, error));
}

static bool list_picks(const struct case_source *source, struct space *space, case_visitor *visit,
                       void *context, struct speedup_error *error)
{
    for (size_t i = 0; i < source->pick_count; i++)
        if (source->picks[i].implementation == space->implementation &&
            !visit_if_allowed(space, &source->picks[i], visit, context, error))
            return false;
    return true;
}

struct case_source source_picks(const struct pick *picks, size_t count)
{
    return (struct case_source){.list = list_picks, .picks = picks, .pick_count = count};
}

struct case_source source_of(const struct design *design)
{
    return (struct case_source){.list = design->config.search.node ? list_opening : list_grid};
}
