#include "life/pattern/source.h"

#include "base/error.h"
#include "base/number.h"
#include "common/input_file.h"

#include <inttypes.h>
#include <string.h>

/* The first fault is kept, as zlib 1.3.2 forgets at its next call that the data was cut short. */
static bool fill_block(struct source *source)
{
    const int count = gzread(source->file, source->block, sizeof source->block);
    if (source->status == Z_OK)
        (void)gzerror(source->file, &source->status);
    source->at = 0;
    source->filled = count < 0 ? 0 : count;
    return count > 0;
}

static int next_byte(struct source *source)
{
    if (source->at == source->filled && !fill_block(source))
        return SOURCE_END;
    const int byte = source->block[source->at++];
    return ++source->bytes_read > source->byte_limit ? SOURCE_END : byte;
}

void source_advance(struct source *source)
{
    if (source->current == SOURCE_END)
        return;
    int byte = next_byte(source);
    if (byte == '\n' && source->is_after_carriage_return)
        byte = next_byte(source);
    source->is_after_carriage_return = byte == '\r';
    source->line += source->current == '\n' && byte != SOURCE_END;
    source->current = byte == '\r' ? '\n' : byte;
}

bool source_open(struct source *source, const char *path, int64_t byte_limit,
                 struct speedup_error *error)
{
    if (!input_file_check(path, error))
        return false;
    *source = (struct source){
        .line = 1, .path = path, .file = gzopen(path, "rbe"), .byte_limit = byte_limit};
    if (!source->file)
        return FAIL_ERRNO(error, "cannot read %s", path);
    if (fill_block(source) && strncmp((const char *)source->block, "\xef\xbb\xbf", 3) == 0)
        source->at = 3;
    source_advance(source);
    /* A pattern starts with ASCII, which holds no such bytes in UTF-8. */
    return (source->filled < 2 || (source->block[0] < 0xfe && !memchr(source->block, 0, 2))) ||
           source_close(source, SPEEDUP_FAIL(error, "this is not text in UTF-8; save it as UTF-8"),
                        error);
}

static bool check_intact(const struct source *source, struct speedup_error *error)
{
    if (source->status == Z_ERRNO)
        return FAIL_ERRNO(error, "cannot read on");
    if (source->status == Z_MEM_ERROR)
        return FAIL_NO_MEMORY(error);
    if (source->status != Z_OK)
        return SPEEDUP_FAIL(error, "the gzip data is damaged or cut short");
    return source->bytes_read <= source->byte_limit ||
           SPEEDUP_FAIL(error, "the text is longer than the limit of %s",
                        number_bytes((double)source->byte_limit).text);
}

bool source_close(struct source *source, bool ok, struct speedup_error *error)
{
    /* An early end explains whatever the reader made of it, so it has the last word. */
    ok = check_intact(source, error) && ok;
    (void)gzclose(source->file);
    return ok || FAIL_WITHIN(error, "%s:%" PRId64 ": ", source->path, source->line);
}
