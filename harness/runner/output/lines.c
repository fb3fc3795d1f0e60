#include "runner/output/lines.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16, SHIFT_OUT = 0x0e, SHIFT_IN = 0x0f };

struct splitter {
    line_visitor *visit;
    void *context;
    char *text; /* has room for a piece */
    size_t length, own_start;
    struct escapes escapes;
    bool follows_redrawn, is_stopped;
};

static void pass_on(struct splitter *splitter, size_t own_end, bool is_redrawn)
{
    const struct line line = {splitter->text, splitter->length, splitter->own_start, own_end,
                              is_redrawn};
    splitter->text[splitter->length] = '\0';
    splitter->is_stopped = splitter->is_stopped || !splitter->visit(splitter->context, &line);
    splitter->follows_redrawn = is_redrawn;
}

static void end_line(struct splitter *splitter, bool is_redrawn)
{
    if (splitter->length > 0 || (splitter->follows_redrawn && !is_redrawn))
        pass_on(splitter, splitter->length, is_redrawn);
    splitter->length = splitter->own_start = 0;
}

static void add_text(struct splitter *splitter, const char *text, size_t length)
{
    const size_t overlap = 2 * (size_t)LINE_MARGIN_BYTES;
    if (splitter->length + length > LINE_PIECE_BYTES) {
        pass_on(splitter, splitter->length - LINE_MARGIN_BYTES, false);
        memmove(splitter->text, splitter->text + splitter->length - overlap, overlap);
        splitter->length = overlap;
        splitter->own_start = LINE_MARGIN_BYTES;
    }
    memcpy(splitter->text + splitter->length, text, length);
    splitter->length += length;
}

/* With all the bytes that UTF-8 gives it. */
static void erase_character(struct splitter *splitter)
{
    while (splitter->length > 0 && (splitter->text[--splitter->length] & 0xc0) == 0x80)
        continue;
}

static void add_control(struct splitter *splitter, char byte)
{
    const int shown = escapes_include(&splitter->escapes, byte)
                          ? escapes_take(&splitter->escapes, byte)
                          : (unsigned char)byte;
    if (shown == '\n' || shown == '\r' || shown == '\0')
        end_line(splitter, shown == '\r');
    else if (shown == '\b')
        erase_character(splitter);
    else if (shown != NOT_SHOWN && shown != '\a' && shown != SHIFT_OUT && shown != SHIFT_IN)
        add_text(splitter, &(char){(char)shown}, 1);
}

/* The chunk is followed by a NUL. */
static void add_chunk(struct splitter *splitter, const char *chunk, const char *end)
{
    for (const char *at = chunk; at < end;) {
        const size_t length =
            *at && splitter->escapes.state == IN_TEXT ? strcspn(at, "\n\r\b\a\016\017\033") : 0;
        if (length > 0)
            add_text(splitter, at, length);
        else
            add_control(splitter, *at);
        at += length > 0 ? length : 1;
        while (at < end && !*at && !at[-1])
            at++;
    }
}

bool lines_read(int descriptor, line_visitor *visit, void *context, struct speedup_error *error)
{
    struct splitter splitter = {visit, context, .text = malloc(LINE_PIECE_BYTES + 1)};
    if (!splitter.text)
        return FAIL_NO_MEMORY(error);
    char chunk[CHUNK_BYTES + 1];
    ssize_t count = 0;
    for (off_t offset = 0;
         !splitter.is_stopped && (count = pread(descriptor, chunk, CHUNK_BYTES, offset)) > 0;
         offset += count) {
        chunk[count] = '\0';
        add_chunk(&splitter, chunk, chunk + count);
    }
    const bool ok = count >= 0 || FAIL_ERRNO(error, "cannot read the output");
    end_line(&splitter, false);
    free(splitter.text);
    return ok;
}
