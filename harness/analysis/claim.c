#include "analysis/claim.h"

#include "base/error.h"
#include "config/expression.h"

#include <string.h>

enum { MOST_PAIRS = 100000000 };

/* `of` or `over`. */
struct claim_side {
    const struct node *map;
    const struct schema *schema;
    int measure;
    const struct experiment *experiment;
    struct selection picked;
};

/* A claim whose names have been looked up. It must not move. */
struct bound_claim {
    const struct claim *claim;
    struct claim_side of, over;
    const char *names[SPEEDUP_MAX_PARAMETERS]; /* for `where` */
    struct evaluator evaluator;
    struct expression where;
    struct arena arena;
};

static bool picks_cases(const struct claim *claim, const struct node *entry)
{
    return entry != claim->experiment && entry->kind != NODE_NULL;
}

static bool bind_side(const struct claim *claim, struct claim_side *side,
                      struct speedup_error *error)
{
    const struct node *place = claim->measure ? claim->measure : claim->node;
    const char *name = claim->measure ? claim->measure->text : NULL;
    side->measure = COLUMN_SPEEDUP;
    if (name && !measure_require(side->schema, name, &side->measure, error))
        return NODE_BLAME(place, error);
    if (!claim_measure_has_interval(side->schema, side->measure))
        return NODE_FAIL(place, error, "%s has no interval, so a claim cannot be judged by it",
                         name);
    for (size_t i = 0; side->map && i < side->map->count; i++) {
        const struct node *entry = &side->map->items[i];
        int dimension = COLUMN_NONE;
        if (picks_cases(claim, entry) &&
            !schema_require(side->schema, dimension_is_grouping, "parameter", entry->key,
                            &dimension, error))
            return NODE_BLAME(entry, error);
    }
    return true;
}

static bool bind_claim(struct bound_claim *bound, const struct claim *claim,
                       const struct schema *schema, const struct schema *over,
                       struct speedup_error *error)
{
    *bound = (struct bound_claim){
        claim, {claim->of, .schema = schema}, .over = {claim->over, .schema = over}};
    for (size_t i = 0; i < schema->parameter_count; i++)
        bound->names[i] = schema->parameters[i].name;
    bound->evaluator = evaluator_over(bound->names, schema->parameter_count);
    return bind_side(claim, &bound->of, error) &&
           (!claim->over || !over || bind_side(claim, &bound->over, error)) &&
           (!claim->where ||
            expression_compile(&bound->evaluator, claim->where, "where", &bound->where, error));
}

static void release(struct bound_claim *bound)
{
    evaluator_free(&bound->evaluator);
    arena_free(&bound->arena);
}

bool claim_check(const struct claim *claim, const struct schema *schema, const struct schema *over,
                 struct speedup_error *error)
{
    struct bound_claim bound;
    const bool ok = bind_claim(&bound, claim, schema, over, error);
    release(&bound);
    return ok;
}

/* A tuning parameter that the implementation chose is `auto`. */
static bool has_value(const struct claim_side *side, const struct summary *summary,
                      const struct node *entry)
{
    const int dimension = dimension_find(side->schema, entry->key);
    const char *cell = summary_cell(summary, dimension);
    if (*cell)
        return cell_matches(entry, cell);
    return dimension_is_tuning(side->schema, dimension) &&
           summary_uses(summary, side->schema, dimension) && cell_matches(entry, "auto");
}

static bool pick(struct bound_claim *bound, struct claim_side *side,
                 const struct experiment *experiment, struct speedup_error *error)
{
    const struct selection all = experiment->cases;
    side->experiment = experiment;
    side->picked.items = arena_array(&bound->arena, all.count, sizeof *all.items, error);
    for (size_t i = 0; side->picked.items && i < all.count; i++) {
        bool is_picked = true;
        for (size_t j = 0; is_picked && side->map && j < side->map->count; j++)
            is_picked = !picks_cases(bound->claim, &side->map->items[j]) ||
                        has_value(side, all.items[i], &side->map->items[j]);
        if (is_picked)
            side->picked.items[side->picked.count++] = all.items[i];
    }
    return side->picked.items != NULL;
}

/* The dimensions on which the two cases of a ratio must agree, as each side numbers them. */
struct matching {
    struct dimensions of, over;
};

/* A parameter that only one side sweeps counts too: the other's one value is that of its problem.
 */
static struct matching find_matching(const struct bound_claim *bound)
{
    const struct claim *claim = bound->claim;
    const struct schema *schema = bound->of.schema;
    const struct dimensions own_axes = experiment_axes(bound->of.experiment);
    const struct dimensions other_axes = experiment_axes(bound->over.experiment);
    const char *implementation = schema_name(schema, COLUMN_IMPLEMENTATION);
    const bool names_one =
        node_find(claim->of, implementation) || node_find(claim->over, implementation);
    struct matching matching = {0};
    for (int own = 0; own < COLUMN_COUNT; own++) {
        if (own == COLUMN_IMPLEMENTATION || !dimension_is_grouping(schema, own))
            continue;
        const char *name = schema_name(schema, own);
        const int other = dimension_find(bound->over.schema, name);
        const int namings = !!node_find(claim->of, name) + !!node_find(claim->over, name);
        const bool is_swept =
            dimensions_have(&own_axes, own) || dimensions_have(&other_axes, other);
        /* A back end or a variant that only one side names holds for both. */
        if (other != COLUMN_NONE && (dimension_is_implementation(own) ? !names_one && namings < 2
                                                                      : is_swept && namings == 0)) {
            dimensions_add(&matching.of, own);
            dimensions_add(&matching.over, other);
        }
    }
    return matching;
}

static bool are_matched(const struct bound_claim *bound, const struct matching *matching,
                        const struct summary *of, const struct summary *over)
{
    for (size_t i = 0; i < matching->of.count; i++) {
        const int own = matching->of.items[i];
        const int other = matching->over.items[i];
        if (summary_uses(of, bound->of.schema, own) &&
            summary_uses(over, bound->over.schema, other) &&
            strcmp(summary_cell(of, own), summary_cell(over, other)) != 0)
            return false;
    }
    return of != over;
}

/* A name has the value of the case in `of` or, if that has none, of the one in `over`. If neither
 * has one, the condition must be met without it: for a very low value and a very high one. */
static bool meets_condition(const struct bound_claim *bound, const struct summary *of,
                            const struct summary *over, bool *meets, struct speedup_error *error)
{
    static const char *const extremes[] = {"-1000000000000", "1000000000000"};
    bool lacks_value = true;
    *meets = true;
    for (size_t e = 0; bound->where.node && *meets && lacks_value && e < SPEEDUP_COUNT(extremes);
         e++) {
        struct operand values[SPEEDUP_MAX_PARAMETERS] = {0};
        struct operand result;
        lacks_value = false;
        for (size_t i = 0; i < bound->of.schema->parameter_count; i++) {
            if (!parameter_set_has(bound->where.names, i))
                continue;
            const char *cell = summary_cell(of, parameter_column(i));
            if (!*cell && over)
                cell = summary_cell(over, dimension_find(bound->over.schema, bound->names[i]));
            lacks_value |= !*cell;
            values[i] = operand_parse(*cell ? cell : extremes[e]);
        }
        if (!expression_evaluate(&bound->where, values, &result, error)) {
            *meets = false;
            return lacks_value;
        }
        if (result.type != SPEEDUP_BOOLEAN)
            return NODE_FAIL(bound->where.node, error,
                             "where must be a condition, such as size >= 1024");
        *meets = result.integer != 0;
    }
    return true;
}

static bool add_ratios(const struct bound_claim *bound, struct judgement *judgement,
                       struct speedup_error *error)
{
    const struct claim_side *of = &bound->of;
    const struct claim_side *over = &bound->over;
    const struct matching matching = find_matching(bound);
    if (of->picked.count * over->picked.count > MOST_PAIRS)
        return NODE_FAIL(bound->claim->node, error, "of and over make more than %d pairs of cases",
                         MOST_PAIRS);
    for (size_t j = 0; j < over->picked.count; j++) {
        const struct summary *other = over->picked.items[j];
        const struct judged_value below = claim_value(over->experiment, other, over->measure);
        for (size_t i = 0; i < of->picked.count; i++) {
            const struct summary *own = of->picked.items[i];
            bool counts = are_matched(bound, &matching, own, other);
            if (counts && !meets_condition(bound, own, other, &counts, error))
                return false;
            if (counts)
                judgement_add(judgement, claim_ratio(of->experiment, own, of->measure, below,
                                                     of->experiment == over->experiment));
        }
    }
    return true;
}

static bool add_values(const struct bound_claim *bound, struct judgement *judgement,
                       struct speedup_error *error)
{
    const struct claim_side *of = &bound->of;
    for (size_t i = 0; i < of->picked.count; i++) {
        bool counts = false;
        if (!meets_condition(bound, of->picked.items[i], NULL, &counts, error))
            return false;
        if (counts)
            judgement_add(judgement, claim_value(of->experiment, of->picked.items[i], of->measure));
    }
    return true;
}

bool claim_judge(const struct claim *claim, const struct experiment *experiment,
                 const struct experiment *over, struct judgement *judgement,
                 enum quantity *quantity, struct speedup_error *error)
{
    struct bound_claim bound;
    *judgement = judgement_of(claim->at_least, claim->at_most);
    bool ok = bind_claim(&bound, claim, experiment->schema, over ? over->schema : NULL, error) &&
              pick(&bound, &bound.of, experiment, error);
    if (ok && !claim->over)
        ok = add_values(&bound, judgement, error);
    else if (ok && over)
        ok = pick(&bound, &bound.over, over, error) && add_ratios(&bound, judgement, error);
    *quantity = !ok || claim->over
                    ? QUANTITY_RATIO
                    : column_quantity(schema_column(experiment->schema, bound.of.measure));
    release(&bound);
    return ok;
}
