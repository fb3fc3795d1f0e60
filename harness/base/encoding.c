#include "base/encoding.h"

#include "base/error.h"
#include "base/file.h"

#include <iconv.h>
#include <string.h>

size_t encoding_sequence_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    const size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static bool is_utf8(const struct buffer *text)
{
    for (size_t at = 0; at < text->length;) {
        const size_t length = encoding_sequence_length(text->data + at);
        if (length == 0)
            return false;
        at += length;
    }
    return true;
}

/* NULL for UTF-8. Without a mark, UTF-16 shows in the zero half of its first character. */
static const char *guess_encoding(const struct buffer *text)
{
    const unsigned char *bytes = (const unsigned char *)text->data;
    if (text->length >= 2) {
        if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] != 0 && bytes[1] == 0))
            return "UTF-16LE";
        if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (bytes[0] == 0 && bytes[1] != 0))
            return "UTF-16BE";
    }
    return is_utf8(text) ? NULL : "WINDOWS-1252";
}

static size_t line_at(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static bool convert(struct buffer *text, const char *encoding, const char *name,
                    struct speedup_error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return FAIL_ERRNO(error, "%s: cannot convert from %s", name, encoding);

    struct buffer utf8 = {0};
    bool ok = buffer_reserve(&utf8, 3 * text->length) || FAIL_NO_MEMORY(error);
    if (ok) {
        char *in = text->data;
        char *out = utf8.data;
        size_t in_left = text->length;
        size_t out_left = 3 * text->length;
        ok = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
        *out = '\0';
        utf8.length = (size_t)(out - utf8.data);
        if (!ok)
            speedup_set_error(error, NULL, false, "%s:%zu: this is not text in UTF-8 or %s", name,
                              line_at(utf8.data, utf8.length), encoding);
    }
    (void)iconv_close(converter);
    buffer_free(text);
    *text = utf8;
    return ok;
}

static void drop_mark_and_carriage_returns(struct buffer *text)
{
    const size_t start = strncmp(text->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (start == 0 && !memchr(text->data, '\r', text->length))
        return;
    size_t kept = 0;
    for (size_t at = start; at < text->length; at++) {
        if (text->data[at] != '\r')
            text->data[kept++] = text->data[at];
        else if (text->data[at + 1] != '\n')
            text->data[kept++] = '\n';
    }
    buffer_truncate(text, kept);
}

bool encoding_normalise(struct buffer *text, const char *name, struct speedup_error *error)
{
    if (text->length == 0)
        return buffer_check(text, error);
    if (strncmp(text->data, "PK\3\4", 4) == 0)
        return SPEEDUP_FAIL(error, "%s:1: this is a workbook or a zip archive; save it as text",
                            name);
    const char *encoding = guess_encoding(text);
    if (encoding && !convert(text, encoding, name, error))
        return false;
    drop_mark_and_carriage_returns(text);

    const size_t first_nul = strlen(text->data);
    if (first_nul < text->length)
        return SPEEDUP_FAIL(error, "%s:%zu: this is not text: it holds a NUL byte", name,
                            line_at(text->data, first_nul));
    return true;
}

bool encoding_read_file(const char *path, size_t limit, struct buffer *text,
                        struct speedup_error *error)
{
    return file_read(path, limit, text, error) && encoding_normalise(text, path, error);
}
