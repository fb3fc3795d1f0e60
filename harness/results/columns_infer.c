#include "results/columns_infer.h"

#include "base/name.h"

#include <string.h>
#include <strings.h>

static bool is_tuning(const char *name, const struct node *root)
{
    static const char *const usual[] = {"threads", "threads_per_block", "blocks"};
    const struct node *listed = node_find(root, "tuning");
    for (size_t i = 0; i < node_length(listed); i++) {
        const struct node *item = node_item(listed, i);
        if (item->kind == NODE_SCALAR && strcmp(item->text, name) == 0)
            return true;
    }
    return name_find(name, usual, SPEEDUP_COUNT(usual)) >= 0;
}

static enum column_role role_of(const struct sheet *header, int position, const struct node *root)
{
    const char *name = header->names[position];
    const int first = sheet_find(header, "implementation");
    const int last = sheet_find(header, "seed");
    const bool is_in_order = first < last && sheet_find(header, "repetition") == last + 1;
    if (is_tuning(name, root))
        return COLUMN_TUNING;
    if (node_find(node_find(root, "params"), name) ||
        (is_in_order && position > first && position < last))
        return COLUMN_PROBLEM;
    return COLUMN_FACT;
}

bool columns_infer(struct arena *arena, const struct sheet *header, const struct config *config,
                   struct columns *columns, struct speedup_error *error)
{
    *columns = (struct columns){.step_name = "", .work_unit = ""};
    for (size_t i = 0; i < header->column_count; i++) {
        if (!*header->names[i] || column_name_is_taken(header->names[i]))
            continue;
        const struct column column = {
            .name = arena_copy(arena, header->names[i], error),
            .role = role_of(header, (int)i, config ? &config->root : NULL),
            .type = SPEEDUP_REAL,
            .unit = "",
        };
        if (!column.name || !columns_add(columns, &column, error))
            return false;
    }
    return true;
}

enum speedup_type column_infer_type(struct column *column, const char *cell)
{
    int64_t integer = 0;
    if (number_parse_integer(cell, &integer))
        return SPEEDUP_INTEGER;
    if (!*cell || sheet_is_number(cell))
        return SPEEDUP_REAL;
    column->type = SPEEDUP_TEXT;
    return strcasecmp(cell, "true") == 0 || strcasecmp(cell, "false") == 0 ? SPEEDUP_BOOLEAN
                                                                           : SPEEDUP_TEXT;
}
