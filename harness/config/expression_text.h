/* The words of an expression, checked and rewritten for Lua. */
#ifndef CONFIG_EXPRESSION_TEXT_H
#define CONFIG_EXPRESSION_TEXT_H

#include "base/buffer.h"

#define EXPRESSION_FUNCTIONS "min", "max", "floor", "ceil", "abs", "sqrt", "log2", "round"

/* Adds the expression with `!=` as `~=` and the Nth name as pN, and sets that name's bit in *used.
 * Refuses any other word but a function, `and`, `or`, `not`, `true` and `false`. */
bool expression_translate(const char *text, const char *const *names, size_t count, uint32_t *used,
                          struct buffer *lua, struct speedup_error *error);

bool expression_text_has(const char *text, const char *name);

#endif
