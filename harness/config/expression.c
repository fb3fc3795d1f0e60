#include "config/expression.h"

#include "base/error.h"
#include "base/number.h"
#include "config/expression_text.h"

#include <ctype.h>
#include <fenv.h>
#include <inttypes.h>
#include <lauxlib.h>
#include <lua.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNDEFINED_ARITHMETIC = FE_DIVBYZERO | FE_INVALID, LONGEST_TEXT = 1 << 16 };

static void *allocate(void *context, void *memory, size_t old_size, size_t size)
{
    struct evaluator *evaluator = context;
    const size_t others = evaluator->bytes - (memory ? old_size : 0);
    if (size == 0) {
        free(memory);
        evaluator->bytes = others;
        return NULL;
    }
    void *moved = size <= EXPRESSION_MAX_BYTES - others ? realloc(memory, size) : NULL;
    if (moved)
        evaluator->bytes = others + size;
    return moved;
}

static void push_number(lua_State *lua, double value)
{
    if (value == floor(value) && fabs(value) < 0x1p63)
        lua_pushinteger(lua, (lua_Integer)value);
    else
        lua_pushnumber(lua, value);
}

static int pick(lua_State *lua, bool takes_larger)
{
    int best = 1;
    (void)luaL_checknumber(lua, 1);
    for (int i = 2; i <= lua_gettop(lua); i++) {
        (void)luaL_checknumber(lua, i);
        if (lua_compare(lua, takes_larger ? best : i, takes_larger ? i : best, LUA_OPLT))
            best = i;
    }
    lua_pushvalue(lua, best);
    return 1;
}

/* Its upvalue is its place in EXPRESSION_FUNCTIONS. */
static int call_function(lua_State *lua)
{
    static double (*const of_one[])(double) = {NULL, NULL, floor, ceil, fabs, sqrt, log2, round};
    const lua_Integer which = lua_tointeger(lua, lua_upvalueindex(1));
    if (!of_one[which])
        return pick(lua, which == 1);
    luaL_argcheck(lua, lua_gettop(lua) <= 1, 2, "it takes one number");
    push_number(lua, of_one[which](luaL_checknumber(lua, 1)));
    return 1;
}

/* Whatever may allocate runs under lua_pcall, since Lua reports failure by a long jump. */
struct compilation {
    const struct buffer *source;
    int function;
};

static int compile(lua_State *lua)
{
    static const char *const functions[] = {EXPRESSION_FUNCTIONS};
    struct compilation *compilation = lua_touserdata(lua, 1);
    for (size_t i = 0; i < SPEEDUP_COUNT(functions); i++) {
        lua_pushinteger(lua, (lua_Integer)i);
        lua_pushcclosure(lua, call_function, 1);
        lua_setglobal(lua, functions[i]);
    }
    if (luaL_loadbufferx(lua, compilation->source->data, compilation->source->length, "=", "t") !=
        LUA_OK)
        return lua_error(lua);
    compilation->function = luaL_ref(lua, LUA_REGISTRYINDEX);
    return 0;
}

/* Lua's message, without its own place, and with the user's names for ours. */
static bool fail_in_lua(lua_State *lua, const char *const *names, parameter_set used,
                        struct speedup_error *error)
{
    const char *message = lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "it failed";
    if (message[0] == ':' && strstr(message, ": "))
        message = strstr(message, ": ") + 2;
    *error = (struct speedup_error){0};
    for (; *message; message++) {
        char *end = NULL;
        const bool is_ours =
            message[0] == '\'' && message[1] == 'p' && isdigit((unsigned char)message[2]);
        const size_t parameter = is_ours ? strtoul(message + 2, &end, 10) : SPEEDUP_MAX_PARAMETERS;
        if (parameter < SPEEDUP_MAX_PARAMETERS && used & parameter_bit(parameter)) {
            error_append(error, "'%s", names[parameter]);
            message = end - 1;
        } else {
            error_append(error, "%c", *message);
        }
    }
    lua_settop(lua, 0);
    return false;
}

static bool load(struct evaluator *evaluator, const char *const *names, const struct buffer *body,
                 struct expression *expression, struct speedup_error *error)
{
    struct buffer source = {0};
    buffer_add(&source, "local _");
    for (size_t p = 0; p < SPEEDUP_MAX_PARAMETERS; p++)
        if (expression->names & parameter_bit(p))
            buffer_format(&source, ", p%zu", p);
    buffer_format(&source, " = 0, ... return (%s)", buffer_text(body));
    if (!evaluator->lua)
        evaluator->lua = lua_newstate(allocate, evaluator);
    struct compilation compilation = {&source, LUA_NOREF};
    lua_State *lua = evaluator->lua;
    bool ok = (lua || FAIL_NO_MEMORY(error)) && buffer_check(&source, error);
    if (ok) {
        lua_pushcfunction(lua, compile);
        lua_pushlightuserdata(lua, &compilation);
        ok = lua_pcall(lua, 1, 0, 0) == LUA_OK || fail_in_lua(lua, names, expression->names, error);
    }
    expression->function = compilation.function;
    buffer_free(&source);
    return ok;
}

bool expression_compile(struct evaluator *evaluator, const struct node *node, const char *key,
                        const char *const *names, size_t count, struct expression *expression,
                        struct speedup_error *error)
{
    const char *text = "";
    *expression = (struct expression){.node = node};
    if (!node_text(node, key, &text, error))
        return false;
    if (strlen(text) > LONGEST_EXPRESSION)
        return NODE_FAIL(node, error, "%s is longer than the limit of %d characters", key,
                         LONGEST_EXPRESSION);
    struct buffer body = {0};
    const bool ok = expression_translate(text, names, count, &expression->names, &body, error) &&
                    load(evaluator, names, &body, expression, error);
    buffer_free(&body);
    if (!ok)
        error_prefix(error, "%s '%.200s': ", key, text);
    return ok || NODE_BLAME(node, error);
}

struct evaluation {
    const struct expression *expression;
    const struct operand *values;
};

static int evaluate(lua_State *lua)
{
    const struct evaluation *evaluation = lua_touserdata(lua, 1);
    luaL_checkstack(lua, SPEEDUP_MAX_PARAMETERS + 1, NULL);
    (void)lua_rawgeti(lua, LUA_REGISTRYINDEX, evaluation->expression->function);
    int count = 0;
    for (parameter_set left = evaluation->expression->names; left; left &= left - 1, count++) {
        const struct operand *value = &evaluation->values[__builtin_ctz(left)];
        if (value->type == SPEEDUP_INTEGER)
            lua_pushinteger(lua, value->integer);
        else if (value->type == SPEEDUP_REAL)
            push_number(lua, value->real);
        else if (value->type == SPEEDUP_BOOLEAN)
            lua_pushboolean(lua, value->integer != 0);
        else
            (void)lua_pushstring(lua, value->text);
    }
    lua_call(lua, count, 1);
    if (lua_type(lua, -1) == LUA_TNUMBER && !lua_isinteger(lua, -1))
        push_number(lua, lua_tonumber(lua, -1));
    return 1;
}

static bool take_result(struct evaluator *evaluator, struct operand *result,
                        struct speedup_error *error)
{
    lua_State *lua = evaluator->lua;
    size_t length = 0;
    switch (lua_type(lua, -1)) {
    case LUA_TBOOLEAN:
        *result = (struct operand){SPEEDUP_BOOLEAN, .integer = lua_toboolean(lua, -1)};
        return true;
    case LUA_TNUMBER:
        *result = (struct operand){lua_isinteger(lua, -1) ? SPEEDUP_INTEGER : SPEEDUP_REAL,
                                   lua_tointeger(lua, -1), lua_tonumber(lua, -1), NULL};
        return isfinite(result->real) || SPEEDUP_FAIL(error, "it is too large for a number");
    case LUA_TSTRING:
        *result = (struct operand){SPEEDUP_TEXT, .text = lua_tolstring(lua, -1, &length)};
        if (length > LONGEST_TEXT || strlen(result->text) < length)
            return SPEEDUP_FAIL(error, "a text must have at most %d bytes, and no NUL",
                                LONGEST_TEXT);
        result->text = catalogue_intern(&evaluator->texts, result->text, error);
        return result->text != NULL;
    default:
        return SPEEDUP_FAIL(error, "it has no value");
    }
}

bool expression_evaluate(struct evaluator *evaluator, const struct expression *expression,
                         const char *const *names, const struct operand *values,
                         struct operand *result, struct speedup_error *error)
{
    lua_State *lua = evaluator->lua;
    struct evaluation evaluation = {expression, values};
    /* Lua takes 1 / 0 for infinity, which a comparison would hide. The processor still notes it. */
    if (fetestexcept(UNDEFINED_ARITHMETIC))
        (void)feclearexcept(UNDEFINED_ARITHMETIC);
    lua_pushcfunction(lua, evaluate);
    lua_pushlightuserdata(lua, &evaluation);
    const bool ok =
        (lua_pcall(lua, 1, 1, 0) == LUA_OK || fail_in_lua(lua, names, expression->names, error)) &&
        (!fetestexcept(UNDEFINED_ARITHMETIC) ||
         SPEEDUP_FAIL(error,
                      "it divides by zero, or takes a root or logarithm that does not exist")) &&
        take_result(evaluator, result, error);
    lua_settop(lua, 0);
    if (!ok && (strstr(error->message, "divide by zero") || strstr(error->message, "'n%")))
        speedup_set_error(error, NULL, false, "it divides by zero");
    if (!ok)
        expression_blame(expression, names, values, error);
    return ok;
}

void operand_format(const struct operand *operand, struct buffer *text)
{
    if (operand->type == SPEEDUP_INTEGER)
        buffer_format(text, "%" PRId64, operand->integer);
    else if (operand->type == SPEEDUP_REAL)
        buffer_add(text, number_exact(operand->real).text);
    else if (operand->type == SPEEDUP_BOOLEAN)
        buffer_add(text, operand->integer ? "true" : "false");
    else
        buffer_add(text, operand->text);
}

void expression_blame(const struct expression *expression, const char *const *names,
                      const struct operand *values, struct speedup_error *error)
{
    struct buffer settings = {0};
    for (parameter_set left = expression->names; left; left &= left - 1) {
        buffer_format(&settings, "%s%s=", settings.length ? " " : " with ",
                      names[__builtin_ctz(left)]);
        operand_format(&values[__builtin_ctz(left)], &settings);
    }
    error_prefix(error, "'%.200s'%.300s: ", expression->node->text, buffer_text(&settings));
    node_blame(expression->node, error);
    buffer_free(&settings);
}

bool expression_mentions(const struct node *node, const char *name)
{
    for (size_t i = 0; node && i < node->count; i++)
        if (expression_mentions(&node->items[i], name))
            return true;
    return node && node->kind == NODE_SCALAR && expression_text_has(node->text, name);
}

void evaluator_free(struct evaluator *evaluator)
{
    if (evaluator->lua)
        lua_close(evaluator->lua);
    catalogue_free(&evaluator->texts);
    *evaluator = (struct evaluator){0};
}
