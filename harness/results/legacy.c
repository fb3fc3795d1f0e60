#include "results/legacy.h"

#include "base/encoding.h"
#include "base/error.h"

#include <iconv.h>

/* Without a mark, UTF-16 shows in the zero half of its first character. */
static const char *encoding_of(const struct buffer *text)
{
    const unsigned char *bytes = (const unsigned char *)text->data;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] != 0 && bytes[1] == 0))
        return "UTF-16LE";
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (bytes[0] == 0 && bytes[1] != 0))
        return "UTF-16BE";
    return "WINDOWS-1252";
}

bool legacy_decode_published(struct buffer *bytes, const char *name, struct speedup_error *error)
{
    if (encoding_text_length(bytes) == bytes->length)
        return true;
    const char *encoding = encoding_of(bytes);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return FAIL_ERRNO(error, "%s: cannot convert from %s", name, encoding);

    struct buffer utf8 = {0};
    char *in = bytes->data;
    size_t in_left = bytes->length;
    size_t out_left = 3 * in_left;
    bool ok = buffer_reserve(&utf8, out_left) || FAIL_NO_MEMORY(error);
    char *out = utf8.data;
    ok = ok && (iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1 ||
                SPEEDUP_FAIL(error, "%s:1: this is not text in UTF-8 or %s", name, encoding));
    if (ok) {
        *out = '\0';
        utf8.length = (size_t)(out - utf8.data);
    }
    (void)iconv_close(converter);
    buffer_free(bytes);
    *bytes = utf8;
    return ok;
}

/* Rounds came with the column `started`. */
bool legacy_lacks_rounds(const struct problem_rows *rows)
{
    return rows->positions[COLUMN_STARTED] < 0;
}
