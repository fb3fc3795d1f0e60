#include "analysis/spelling.h"

#include "base/number.h"
#include "results/legacy.h"

#include <inttypes.h>
#include <string.h>

/* As a numeric column stores it; "" if it is no number. */
static struct number_text as_number(const char *text)
{
    struct number_text number = {""};
    int64_t integer = 0;
    double real = 0;
    if (number_parse_integer(text, &integer))
        (void)snprintf(number.text, sizeof number.text, "%" PRId64, integer);
    else if (strpbrk(text, ".eE") && number_parse_real(text, &real))
        number = number_exact(real);
    return number;
}

static const char *item_text(const struct node *values, size_t index)
{
    const struct node *item = node_item(values, index);
    return item->kind == NODE_SCALAR ? item->text : "";
}

/* Whether the config lists the same number in another spelling too, as a case of its own. */
static bool has_twin(const struct node *values, const char *cell, const char *number)
{
    for (size_t i = 0; i < node_length(values); i++) {
        const char *text = item_text(values, i);
        if (strcmp(text, cell) != 0 && !number_is_padded(text) &&
            strcmp(as_number(text).text, number) == 0)
            return true;
    }
    return false;
}

static bool is_numeric_in(const struct experiment *part, const char *name)
{
    return part && dimension_is_numeric(part->schema, dimension_find(part->schema, name));
}

bool spelling_unify(const struct experiment *const *parts, size_t count,
                    const struct experiment *part, const struct schema *joined, struct arena *arena,
                    const char **cells, struct speedup_error *error)
{
    if (strcmp(part->workload, COMMAND_WORKLOAD) != 0)
        return true;
    const struct node *params = node_find(&part->config->root, "params");
    for (size_t i = 0; i < joined->parameter_count; i++) {
        const char *name = joined->parameters[i].name;
        const struct node *values = node_find(params, name);
        if (is_numeric_in(part, name)) {
            if (strcmp(name, threads_parameter.name) != 0)
                cells[i] = legacy_restore_zeros(values, cells[i]);
            continue;
        }
        bool meets_numbers = false;
        for (size_t j = 0; j < count; j++)
            meets_numbers = meets_numbers || is_numeric_in(parts[j], name);
        const struct number_text number = as_number(cells[i]);
        if (!meets_numbers || !*number.text || number_is_padded(cells[i]) ||
            strcmp(number.text, cells[i]) == 0 || has_twin(values, cells[i], number.text))
            continue;
        cells[i] = arena_copy(arena, number.text, error);
        if (!cells[i])
            return false;
    }
    return true;
}
