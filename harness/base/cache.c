/* The file is a series of entries, each a heading and its bytes. A writer that was killed, or found
 * the disk full, leaves a short last entry, which readers ignore and the next writer removes. */
#include "base/cache.h"

#include "base/file.h"
#include "base/hash.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct heading {
    uint64_t key, length;
};

const char *cache_open(struct cache *cache)
{
    if (*cache->path)
        return cache->path;
    struct arena arena = {0};
    struct speedup_error ignored;
    const char *self = path_absolute(&arena, "/proc/self", &ignored);
    if (self && file_open_temporary(&cache->descriptor, &ignored))
        (void)snprintf(cache->path, sizeof cache->path, "%s/fd/%d", self, cache->descriptor);
    arena_free(&arena);
    return *cache->path ? cache->path : NULL;
}

void cache_close(struct cache *cache)
{
    if (*cache->path)
        (void)close(cache->descriptor);
    *cache = (struct cache){0};
}

uint64_t cache_key_number(uint64_t key, uint64_t number)
{
    const uint64_t both[] = {key, number};
    return hash_bytes(both, sizeof both);
}

uint64_t cache_key_text(uint64_t key, const char *text)
{
    return cache_key_number(key, text ? hash_bytes(text, strlen(text)) : 0);
}

static bool read_at(int descriptor, off_t offset, void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t count =
            pread(descriptor, (char *)bytes + done, length - done, offset + (off_t)done);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

/* Leaves *offset at the entry's bytes, or else at the end of the last whole entry. */
static bool find_entry(int descriptor, struct heading wanted, off_t *offset)
{
    struct stat status;
    struct heading heading;
    *offset = 0;
    if (fstat(descriptor, &status) != 0)
        return false;
    while (read_at(descriptor, *offset, &heading, sizeof heading)) {
        const off_t start = *offset + (off_t)sizeof heading;
        if (heading.length > (uint64_t)(status.st_size - start))
            return false;
        *offset = start;
        if (heading.key == wanted.key && heading.length == wanted.length)
            return true;
        *offset += (off_t)heading.length;
    }
    return false;
}

bool cache_get(const char *path, uint64_t key, void *bytes, size_t length)
{
    const int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    off_t offset = 0;
    const bool ok = find_entry(descriptor, (struct heading){key, length}, &offset) &&
                    read_at(descriptor, offset, bytes, length);
    (void)close(descriptor);
    return ok;
}

static bool append_entry(int descriptor, struct heading heading, const void *bytes)
{
    return file_write_all(descriptor, &heading, sizeof heading) &&
           file_write_all(descriptor, bytes, heading.length);
}

void cache_put(const char *path, uint64_t key, const void *bytes, size_t length)
{
    const int descriptor = path ? open(path, O_RDWR | O_APPEND | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return;
    const struct heading heading = {key, length};
    off_t end = 0;
    if (!find_entry(descriptor, heading, &end) && ftruncate(descriptor, end) == 0 &&
        !append_entry(descriptor, heading, bytes)) {
        /* The space may be needed for results. */
        const int ignored = ftruncate(descriptor, end);
        (void)ignored;
    }
    (void)close(descriptor);
}
