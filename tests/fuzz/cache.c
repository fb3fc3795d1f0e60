/* Whatever a cache's file holds, an entry can be added to it and read back. */
#include "base/cache.h"
#include "base/file.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct cache cache = {0};
    PROMISE(cache_open(&cache) && file_write_all(cache.descriptor, data, size));
    char before[5], after[5];
    if (!cache_get(cache.path, 1, before, sizeof before))
        memcpy(before, "added", sizeof before);
    cache_put(cache.path, 1, "added", sizeof before);
    PROMISE(cache_get(cache.path, 1, after, sizeof after));
    PROMISE(memcmp(before, after, sizeof after) == 0);
    cache_close(&cache);
    return 0;
}
