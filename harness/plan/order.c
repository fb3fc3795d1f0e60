/* Keeps the numbers of a study's problems as more are added. */
#include "plan/plan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each line of the text is a problem's digest. */
bool plan_keep_order(struct design *design, struct buffer *text, struct speedup_error *error)
{
    struct hash_table places = {0};
    struct problem_size *sizes =
        arena_array(&design->config.arena, design->problem_count, sizeof *sizes, error);
    size_t place = 0;
    bool ok = sizes != NULL;
    for (const char *line = buffer_text(text); ok && *line; line += strspn(line, "\n")) {
        const uint64_t digest = strtoull(line, NULL, 16);
        ok = hash_table_add(&places, &digest, sizeof digest, &place, error);
        line += strcspn(line, "\n");
    }
    for (size_t i = 0; ok && i < design->problem_count; i++) {
        const uint64_t digest = design->sizes[i].digest;
        const size_t known = places.count;
        ok = hash_table_add(&places, &digest, sizeof digest, &place, error) &&
             (places.count <= design->problem_count ||
              SPEEDUP_FAIL(error, "the config leaves out a problem that its shards have"));
        if (ok)
            sizes[place] = design->sizes[i];
        if (ok && place == known)
            buffer_format(text, "%016" PRIx64 "\n", digest);
    }
    hash_table_free(&places);
    design->sizes = ok ? sizes : design->sizes;
    return ok && buffer_check(text, error);
}
