#include "model/backend.h"

#include "base/error.h"
#include "base/name.h"

#include <string.h>

static const struct backend backends[] = {
    {"serial", .is_serial = true, .hue = 1},
    {"openmp", .has_team = true, .hue = 2},
    {"cuda", .uses_gpu = true, .hue = 3},
};

bool implementation_backend(const char *name, const struct backend **backend,
                            struct speedup_error *error)
{
    size_t position = 0;
    if (!name_require_row("backend", name, strcspn(name, "/"), NAME_TABLE(backends), &position,
                          error))
        return FAIL_WITHIN(error,
                           "implementation '%.200s' must be backend or backend/variant: ", name);
    *backend = &backends[position];
    return true;
}

const char *implementation_variant(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash ? slash + 1 : "";
}

size_t backend_position(const struct backend *backend)
{
    return (size_t)(backend - backends);
}
