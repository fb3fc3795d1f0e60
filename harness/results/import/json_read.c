#include "results/import/json_read.h"

#include "base/encoding.h"
#include "base/error.h"

#include <ctype.h>
#include <string.h>

static bool explain_failure(struct json_tokener *tokener, const struct buffer *text,
                            const char *name, struct speedup_error *error)
{
    const enum json_tokener_error cause = json_tokener_get_error(tokener);
    const size_t end = json_tokener_get_parse_end(tokener);
    size_t line = 1;
    for (size_t i = 0; i < end && i + 1 < text->length; i++)
        line += text->data[i] == '\n';
    if (cause == json_tokener_error_depth)
        return SPEEDUP_FAIL(error, "%s:%zu: the JSON is nested more than %d levels deep", name,
                            line, JSON_MAX_DEPTH);
    return SPEEDUP_FAIL(
        error, "%s:%zu: this is not valid JSON: %s", name, line,
        json_tokener_error_desc(end >= text->length ? json_tokener_error_parse_eof : cause));
}

static void add_escape(struct buffer *ascii, const char *sequence, size_t length)
{
    unsigned code = (unsigned char)sequence[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | ((unsigned char)sequence[i] & 0x3fU);
    if (code > 0xffff) {
        buffer_format(ascii, "\\u%04x", 0xd800 + ((code - 0x10000) >> 10));
        code = 0xdc00 + (code & 0x3ff);
    }
    buffer_format(ascii, "\\u%04x", code);
}

/* Strict json-c 0.18 takes a byte beyond ASCII for a control character, so it is given escapes. */
static bool escape_beyond_ascii(struct buffer *text, struct speedup_error *error)
{
    struct buffer ascii = {0};
    size_t copied = 0;
    bool is_escaped = false; /* after a backslash such a character is invalid, and must stay so */
    for (size_t at = 0, length = 0; at < text->length; at += length) {
        length = encoding_sequence_length(text->data + at);
        if (length > 1 && !is_escaped) {
            buffer_add_bytes(&ascii, text->data + copied, at - copied);
            add_escape(&ascii, text->data + at, length);
            copied = at + length;
        }
        is_escaped = !is_escaped && text->data[at] == '\\';
    }
    if (copied == 0)
        return true;
    buffer_add(&ascii, text->data + copied);
    buffer_free(text);
    *text = ascii;
    return buffer_check(text, error);
}

/* About what the text and json-c's tree of it take together, which is 800 bytes for `{}`: json-c
 * has no limit of its own. Punctuation inside a string counts too, which errs on the safe side. */
static size_t memory_needed(const char *text)
{
    enum { OBJECT = 800, LIST = 240, VALUE = 80, COPY = 32, TABLE_SLOTS = 120, FREE_MEMBERS = 6 };
    size_t bytes = 2 * strlen(text);
    size_t members = 0;
    for (const char *next = text; *(next += strcspn(next, "{[,:.eE")); next++) {
        if (*next == '{') {
            bytes += OBJECT;
            members = 0;
        } else if (*next == '[' || *next == ',') {
            bytes += *next == '[' ? LIST : VALUE;
        } else if (*next == ':') {
            bytes += ++members > FREE_MEMBERS ? COPY + TABLE_SLOTS : COPY;
        } else if (next > text && isdigit((unsigned char)next[-1])) {
            bytes += COPY; /* a real keeps its digits */
        }
    }
    return bytes;
}

bool json_read(struct buffer *bytes, const char *name, struct json_object **root,
               struct speedup_error *error)
{
    *root = NULL;
    if (!encoding_normalise(bytes, name, error) || !escape_beyond_ascii(bytes, error))
        return false;
    const char *text = buffer_text(bytes);
    if (text[strspn(text, " \t\n")] == '\0')
        return SPEEDUP_FAIL(error, "%s:1: this is not valid JSON: the file is empty", name);
    if (memory_needed(text) > JSON_MAX_MEMORY)
        return SPEEDUP_FAIL(error,
                            "%s: it holds too many values to be read within %d MiB of memory; "
                            "split it into several files",
                            name, JSON_MAX_MEMORY >> 20);
    struct json_tokener *tokener = json_tokener_new_ex(JSON_MAX_DEPTH);
    if (!tokener)
        return FAIL_NO_MEMORY(error);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    /* The NUL tells the tokener that nothing more will come. */
    *root = json_tokener_parse_ex(tokener, text, (int)bytes->length + 1);
    const bool ok = json_tokener_get_error(tokener) == json_tokener_success ||
                    explain_failure(tokener, bytes, name, error);
    json_tokener_free(tokener);
    return ok;
}

bool json_is_number(const struct json_object *value)
{
    return json_object_is_type(value, json_type_double) ||
           json_object_is_type(value, json_type_int);
}

static bool has_type(const struct json_object *value, enum json_type type)
{
    return type == json_type_double ? json_is_number(value) : json_object_is_type(value, type);
}

bool json_check_type(const struct json_object *value, const char *what, enum json_type type,
                     struct speedup_error *error)
{
    static const char *const phrases[] = {
        [json_type_null] = "null",        [json_type_boolean] = "true or false",
        [json_type_double] = "a number",  [json_type_int] = "a whole number",
        [json_type_object] = "an object", [json_type_array] = "a list",
        [json_type_string] = "a text",
    };
    return has_type(value, type) ||
           SPEEDUP_FAIL(error, "%.200s must be %s, not %s", what, phrases[type],
                        phrases[json_object_get_type(value)]);
}

struct json_object *json_find(const struct json_object *object, const char *key,
                              enum json_type type)
{
    struct json_object *member = json_object_object_get(object, key);
    return has_type(member, type) ? member : NULL;
}

const char *json_text(const struct json_object *object, const char *key, const char *otherwise)
{
    struct json_object *member = json_find(object, key, json_type_string);
    return member ? json_object_get_string(member) : otherwise;
}

bool json_is_true(const struct json_object *object, const char *key)
{
    return json_object_get_boolean(json_find(object, key, json_type_boolean));
}

bool json_optional(const struct json_object *object, const char *key, enum json_type type,
                   struct json_object **member, struct speedup_error *error)
{
    *member = json_object_object_get(object, key);
    return !*member || json_check_type(*member, key, type, error);
}

bool json_require(const struct json_object *object, const char *key, enum json_type type,
                  struct json_object **member, struct speedup_error *error)
{
    return json_optional(object, key, type, member, error) &&
           (*member || SPEEDUP_FAIL(error, "%s is missing", key));
}

bool json_require_text(const struct json_object *object, const char *key, const char **text,
                       struct speedup_error *error)
{
    struct json_object *member = NULL;
    *text = json_text(object, key, "");
    return json_require(object, key, json_type_string, &member, error);
}
