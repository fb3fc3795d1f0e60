#include "cli/out.h"

#include "results/listing.h"

enum exit_status out_require_unused(struct arena *arena, const char *out,
                                    struct speedup_error *error)
{
    const char **names = NULL;
    size_t count = 0;
    if (!results_list(arena, out, &names, &count, error))
        return EXIT_FAILED;
    if (count == 0)
        return EXIT_OK;
    speedup_set_error(error, NULL, false, "%s already holds samples; choose another --out", out);
    return EXIT_BAD_INPUT;
}
