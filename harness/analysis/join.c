#include "analysis/join.h"

#include "analysis/dimension.h"

#include <inttypes.h>
#include <string.h>

static const size_t no_group = SIZE_MAX;

/* Adds `entry` to a group of the entries before `end`, if exactly one group fits. */
static void join_group(struct join_entry *entry, struct join_entry *entries,
                       const struct join_entry *end, bool by_name)
{
    struct join_entry *found = NULL;
    for (struct join_entry *each = entries; each < end; each++) {
        const bool is_open = each->group_sides > 0 && each->group_sides <= entry->side;
        if (!is_open || strcmp(each->workload, entry->workload) != 0 ||
            (by_name && strcmp(each->name, entry->name) != 0))
            continue;
        if (found)
            return;
        found = each;
    }
    if (found) {
        found->group_sides = entry->side + 1;
        entry->group = found->group;
    }
}

size_t join_experiments(struct join_entry *entries, size_t count)
{
    size_t groups = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        /* A side's namesakes join first, so that no other experiment takes their place. */
        for (; end < count && entries[end].side == entries[first].side; end++) {
            entries[end].group = no_group;
            entries[end].group_sides = 0;
            join_group(&entries[end], entries, entries + first, true);
        }
        for (struct join_entry *entry = entries + first; entry < entries + end; entry++) {
            if (entry->group == no_group)
                join_group(entry, entries, entries + first, false);
            if (entry->group == no_group) {
                entry->group = groups++;
                entry->group_sides = entry->side + 1;
            }
        }
    }
    return groups;
}

/* As a numeric column stores it; "" if it is no number, or keeps its zeros as 3.10 does. */
static struct number_text as_number(const char *text)
{
    struct number_text number = {""};
    int64_t integer = 0;
    double real = 0;
    if (!text || number_is_padded(text))
        return number;
    if (number_parse_integer(text, &integer))
        (void)snprintf(number.text, sizeof number.text, "%" PRId64, integer);
    else if (strpbrk(text, ".eE") && number_parse_real(text, &real))
        number = number_exact(real);
    return number;
}

const char *join_spelling(const struct config *config, const struct column *parameter,
                          const char *cell, const struct schema *other, struct number_text *scratch)
{
    if (!config_defines_workload(config) || column_is_numeric(parameter) ||
        !dimension_is_numeric(other, dimension_find(other, parameter->name)))
        return cell;
    *scratch = as_number(cell);
    /* Where the config lists two spellings of one number, they must stay two cases. */
    const struct node *values = node_find(config->params, parameter->name);
    for (size_t i = 0; *scratch->text && i < node_length(values); i++) {
        const char *text = node_item(values, i)->text;
        if (strcmp(as_number(text).text, scratch->text) == 0 && strcmp(text, cell) != 0)
            return cell;
    }
    return *scratch->text ? scratch->text : cell;
}
