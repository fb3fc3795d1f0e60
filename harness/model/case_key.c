#include "model/case_key.h"

#include "model/cell.h"

#include <string.h>

/* A sum is the same in any order. */
static void add_parameter(struct case_key *key, const char *name, const char *cell)
{
    if (!*cell)
        return;
    const struct wide_hash term = hash_wide(cell, strlen(cell), hash_bytes(name, strlen(name)));
    key->digest.low += term.low;
    key->digest.high += term.high;
}

struct case_key case_key_of_cells(const struct schema *schema, parameter_set among,
                                  const char *implementation, const char *const *cells,
                                  uint64_t seed)
{
    struct case_key key = {hash_wide(implementation, strlen(implementation), seed)};
    for (size_t i = 0; i < schema->parameter_count; i++)
        if (parameter_set_has(among, i))
            add_parameter(&key, schema->parameters[i].name, cells[i]);
    return key;
}

bool case_key_of_values(const struct schema *schema, parameter_set among,
                        const char *implementation, const struct speedup_value *values,
                        uint64_t seed, struct case_key *key, struct speedup_error *error)
{
    *key = case_key_of_cells(schema, 0, implementation, NULL, seed);
    struct buffer cell = {0};
    for (size_t i = 0; i < schema->parameter_count; i++) {
        if (!parameter_set_has(among, i))
            continue;
        buffer_truncate(&cell, 0);
        value_format(schema->parameters[i].type, &values[i], &cell);
        text_flatten(&cell, 0);
        add_parameter(key, schema->parameters[i].name, buffer_text(&cell));
    }
    const bool ok = buffer_check(&cell, error);
    buffer_free(&cell);
    return ok;
}
