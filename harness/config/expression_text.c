#include "config/expression_text.h"

#include "base/error.h"
#include "base/name.h"

#include <ctype.h>
#include <string.h>

static const char *const functions[] = {EXPRESSION_FUNCTIONS};
static const char *const words[] = {"and", "or", "not", "true", "false"};

static bool starts_word(const char *text)
{
    return isalpha((unsigned char)*text) || *text == '_';
}

/* Of the word, number, string or other character at the start of the text. */
static size_t token_length(const char *text)
{
    size_t length = 1;
    if (*text == '"' || *text == '\'') {
        while (text[length] && text[length] != *text)
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        return length + (text[length] != '\0');
    }
    const bool is_number = isdigit((unsigned char)*text);
    while ((is_number || starts_word(text)) &&
           (isalnum((unsigned char)text[length]) || text[length] == '_' ||
            (is_number && text[length] == '.')))
        length++;
    return length;
}

bool expression_text_has(const char *text, const char *name)
{
    for (size_t length = 0; *text; text += length) {
        length = token_length(text);
        if (length == strlen(name) && strncmp(text, name, length) == 0)
            return true;
    }
    return false;
}

static bool add_word(const char *text, size_t length, const char *const *names, size_t count,
                     uint32_t *used, struct buffer *lua, struct speedup_error *error)
{
    static const char *const statements[] = {"function", "while", "repeat", "for", "goto", "if"};
    char word[128];
    (void)snprintf(word, sizeof word, "%.*s", (int)length, text);
    const bool is_call = text[length + strspn(text + length, " ")] == '(';
    const int position = name_find(word, names, count);
    if (name_find(word, words, SPEEDUP_COUNT(words)) >= 0 ||
        (is_call && name_find(word, functions, SPEEDUP_COUNT(functions)) >= 0)) {
        buffer_add(lua, word);
        return true;
    }
    if (position >= 0 && !is_call) {
        buffer_format(lua, "p%d", position);
        *used |= (uint32_t)1 << position;
        return true;
    }
    if (name_find(word, statements, SPEEDUP_COUNT(statements)) >= 0)
        return SPEEDUP_FAIL(
            error, "an expression cannot hold '%s'; to choose, write 'a > b and x or y'", word);
    size_t none = 0;
    return is_call
               ? name_require("function", word, functions, SPEEDUP_COUNT(functions), &none, error)
               : name_require("parameter", word, names, count, &none, error);
}

static bool refuse_symbol(const char *text, struct speedup_error *error)
{
    static const char *const refused[][2] = {
        {"{", "write a parameter without braces"},
        {"[", "there are no tables"},
        {"--", "it would start a comment; write '- -'"},
        {"&&", "write 'and'"},
        {"||", "write 'or'"},
        {"**", "write '^'"},
        {"!", "write 'not'"},
        {"...", "write '..' to join texts"},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(refused); i++)
        if (strncmp(text, refused[i][0], strlen(refused[i][0])) == 0)
            return SPEEDUP_FAIL(error, "an expression cannot hold '%s': %s", refused[i][0],
                                refused[i][1]);
    return true;
}

bool expression_translate(const char *text, const char *const *names, size_t count, uint32_t *used,
                          struct buffer *lua, struct speedup_error *error)
{
    int depth = 0;
    for (size_t length = 0; *text; text += length) {
        length = token_length(text);
        depth += (*text == '(') - (*text == ')');
        if (depth < 0)
            return SPEEDUP_FAIL(error, "a ')' has no '(' before it");
        if (starts_word(text)) {
            if (!add_word(text, length, names, count, used, lua, error))
                return false;
        } else if (text[0] == '!' && text[1] == '=') {
            buffer_add_char(lua, '~');
        } else if (refuse_symbol(text, error)) {
            buffer_add_bytes(lua, text, length);
        } else {
            return false;
        }
    }
    return depth == 0 ? buffer_check(lua, error) : SPEEDUP_FAIL(error, "a '(' is never closed");
}
