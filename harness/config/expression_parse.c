/* Parses an expression by precedence climbing, with Lua's operators and their precedence. */
#include "config/expression.h"
#include "config/expression_tree.h"

#include "base/error.h"
#include "base/name.h"

#include <ctype.h>
#include <string.h>

enum { UNARY_PRECEDENCE = 11 };

static const struct term_operation binary_operators[] = {
    {"or", TERM_OR, .precedence = 1, .groups_right = true},
    {"and", TERM_AND, .precedence = 2},
    {"==", TERM_EQUALITY, .holds = HOLDS_IF_EQUAL, .precedence = 3},
    {"!=", TERM_EQUALITY, .holds = HOLDS_IF_LESS | HOLDS_IF_GREATER, .precedence = 3},
    {"~=", TERM_EQUALITY, .holds = HOLDS_IF_LESS | HOLDS_IF_GREATER, .precedence = 3},
    {"<", TERM_ORDER, .holds = HOLDS_IF_LESS, .precedence = 3},
    {"<=", TERM_ORDER, .holds = HOLDS_IF_LESS | HOLDS_IF_EQUAL, .precedence = 3},
    {">", TERM_ORDER, .holds = HOLDS_IF_GREATER, .precedence = 3},
    {">=", TERM_ORDER, .holds = HOLDS_IF_GREATER | HOLDS_IF_EQUAL, .precedence = 3},
    {"|", TERM_ARITHMETIC, .arithmetic = number_bit_or, .precedence = 4},
    {"~", TERM_ARITHMETIC, .arithmetic = number_bit_xor, .precedence = 5},
    {"&", TERM_ARITHMETIC, .arithmetic = number_bit_and, .precedence = 6},
    {"<<", TERM_ARITHMETIC, .arithmetic = number_shift_left, .precedence = 7},
    {">>", TERM_ARITHMETIC, .arithmetic = number_shift_right, .precedence = 7},
    {"..", TERM_JOIN, .precedence = 8},
    {"+", TERM_ARITHMETIC, .arithmetic = number_add, .precedence = 9},
    {"-", TERM_ARITHMETIC, .arithmetic = number_subtract, .precedence = 9},
    {"*", TERM_ARITHMETIC, .arithmetic = number_multiply, .precedence = 10},
    {"/", TERM_ARITHMETIC, .arithmetic = number_divide, .precedence = 10},
    {"//", TERM_ARITHMETIC, .arithmetic = number_floor_divide, .precedence = 10},
    {"%", TERM_ARITHMETIC, .arithmetic = number_modulo, .precedence = 10},
    {"^", TERM_ARITHMETIC, .arithmetic = number_power, .precedence = 12, .groups_right = true},
};

static const struct term_operation unary_operators[] = {
    {"not", .kind = TERM_NOT},
    {"-", TERM_ARITHMETIC, .function = number_negate},
    {"~", TERM_ARITHMETIC, .function = number_bit_not},
};

static const struct term_operation functions[] = {
    {"min", TERM_EXTREME, .holds = HOLDS_IF_LESS | HOLDS_IF_EQUAL},
    {"max", TERM_EXTREME, .holds = HOLDS_IF_GREATER | HOLDS_IF_EQUAL},
    {"floor", TERM_ARITHMETIC, .function = number_floor},
    {"ceil", TERM_ARITHMETIC, .function = number_ceil},
    {"abs", TERM_ARITHMETIC, .function = number_abs},
    {"sqrt", TERM_ARITHMETIC, .function = number_sqrt},
    {"log2", TERM_ARITHMETIC, .function = number_log2},
    {"round", TERM_ARITHMETIC, .function = number_round},
};

#define HOW_TO_CHOOSE "to choose, write 'a > b and x or y'"

/* Tokens of other languages, each with what to write in its place. */
static const char *const foreign_tokens[][2] = {
    {"{", "write a parameter without braces"},
    {"=", "write '=='"},
    {"--", "write '- -'"},
    {"&&", "write 'and'"},
    {"||", "write 'or'"},
    {"**", "write '^'"},
    {"!", "write 'not'"},
    {"?", HOW_TO_CHOOSE},
    {"if", HOW_TO_CHOOSE},
    {"function", HOW_TO_CHOOSE},
};

struct parser {
    struct arena *arena;
    const char *const *names;
    size_t name_count;
    parameter_set used; /* the names that it has met */
    const char *token;  /* "" at the end */
    const char *rest;   /* of the text, after the token */
    struct speedup_error *error;
};

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || (character & 0x80);
}

static bool starts_number(const char *text)
{
    return isdigit((unsigned char)text[*text == '.']);
}

/* With any letters that follow, so that `2n` is one bad number. */
static size_t numeral_length(const char *text)
{
    const char *exponent_marks = text[0] == '0' && (text[1] == 'x' || text[1] == 'X') ? "pP" : "eE";
    size_t length = 1;
    while (
        is_word_character(text[length]) || text[length] == '.' ||
        ((text[length] == '-' || text[length] == '+') && strchr(exponent_marks, text[length - 1])))
        length++;
    return length;
}

/* Of the word, number, text in quotes or symbol at the start; 0 at the end. */
static size_t token_length(const char *text)
{
    static const char *const pairs[] = {"==", "!=", "~=", "<=", ">=", "<<", ">>",
                                        "..", "//", "--", "&&", "||", "**"};
    size_t length = *text != '\0';
    if (*text == '"' || *text == '\'') {
        while (text[length] && text[length] != *text)
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        return length + (text[length] != '\0');
    }
    if (starts_number(text))
        return numeral_length(text);
    while (is_word_character(*text) && is_word_character(text[length]))
        length++;
    for (size_t i = 0; i < SPEEDUP_COUNT(pairs); i++)
        length += strncmp(text, pairs[i], 2) == 0;
    return length;
}

static bool has_token(const char *text, const char *name)
{
    for (size_t length = 0; *text; text += length) {
        length = token_length(text);
        if (length == strlen(name) && strncmp(text, name, length) == 0)
            return true;
    }
    return false;
}

bool expression_mentions(const struct node *node, const char *name)
{
    return node_has_text(node, has_token, name);
}

static bool is_at(const struct parser *parser, const char *token)
{
    return strcmp(parser->token, token) == 0;
}

static bool advance(struct parser *parser)
{
    const char *start = parser->rest + strspn(parser->rest, " \t\n");
    parser->rest = start + token_length(start);
    parser->token =
        arena_copy_part(parser->arena, start, (size_t)(parser->rest - start), parser->error);
    if (!parser->token)
        return false;
    for (size_t i = 0; i < SPEEDUP_COUNT(foreign_tokens); i++)
        if (is_at(parser, foreign_tokens[i][0]) &&
            name_find(parser->token, parser->names, parser->name_count) < 0)
            return SPEEDUP_FAIL(parser->error, "an expression cannot hold '%s': %s", parser->token,
                                foreign_tokens[i][1]);
    return true;
}

static bool fail_expecting(const struct parser *parser, const char *wanted)
{
    return *parser->token
               ? SPEEDUP_FAIL(parser->error, "expected %s before '%.80s'", wanted, parser->token)
               : SPEEDUP_FAIL(parser->error, "expected %s at its end", wanted);
}

static const struct term_operation *
find_operator(const struct parser *parser, const struct term_operation *operators, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_at(parser, operators[i].name))
            return &operators[i];
    return NULL;
}

static bool make_term(struct parser *parser, struct term term, const struct term **made)
{
    struct term *kept = arena_array(parser->arena, 1, sizeof *kept, parser->error);
    if (kept)
        *kept = term;
    *made = kept;
    return kept != NULL;
}

/* Replaces *left by the operation on it and on `right`. */
static bool apply(struct parser *parser, const struct term_operation *operation,
                  const struct term **left, const struct term *right)
{
    return make_term(parser, (struct term){operation->kind, operation, *left, .right = right},
                     left);
}

static bool unquote(struct parser *parser, const char **text)
{
    static const char escaped[] = "\\\"'nt";
    static const char meant[] = "\\\"'\n\t";
    const char *next = parser->token + 1;
    char *end = arena_array(parser->arena, strlen(parser->token), 1, parser->error);
    *text = end;
    for (; end && *next && *next != *parser->token; next++) {
        const char *escape = *next == '\\' && next[1] ? strchr(escaped, next[1]) : NULL;
        if (*next == '\\' && !escape)
            return SPEEDUP_FAIL(parser->error,
                                "a text has an unknown escape; write \\\\ for a backslash");
        *end++ = *(escape ? &meant[escape - escaped] : next);
        next += escape != NULL;
    }
    return end && (*next || SPEEDUP_FAIL(parser->error, "a quote is never closed"));
}

static bool parse_operators(struct parser *parser, int lowest, const struct term **term);

static bool parse_closing(struct parser *parser)
{
    return is_at(parser, ")") ? advance(parser) : fail_expecting(parser, "')'");
}

/* From the token that opens its arguments. */
static bool parse_call(struct parser *parser, const char *name, const struct term **term)
{
    size_t row = 0;
    if (!name_require_row("function", name, strlen(name), NAME_TABLE(functions), &row,
                          parser->error) ||
        !advance(parser) || !parse_operators(parser, 0, term))
        return false;
    const struct term_operation *function = &functions[row];
    if (function->kind == TERM_ARITHMETIC)
        return (!is_at(parser, ",") || SPEEDUP_FAIL(parser->error, "%s takes one number", name)) &&
               apply(parser, function, term, NULL) && parse_closing(parser);
    while (is_at(parser, ",")) {
        const struct term *other = NULL;
        if (!advance(parser) || !parse_operators(parser, 0, &other) ||
            !apply(parser, function, term, other))
            return false;
    }
    return parse_closing(parser);
}

static bool parse_name(struct parser *parser, const struct term **term)
{
    const char *name = parser->token;
    size_t position = 0;
    if (!advance(parser))
        return false;
    if (is_at(parser, "("))
        return parse_call(parser, name, term);
    if (!name_require("parameter", name, parser->names, parser->name_count, &position,
                      parser->error))
        return false;
    parser->used |= parameter_bit(position);
    return make_term(parser, (struct term){TERM_PARAMETER, .parameter = position}, term);
}

static bool parse_value(struct parser *parser, const struct term **term)
{
    const char *token = parser->token;
    struct datum literal = {DATUM_NUMBER, .text = token};
    if (is_at(parser, "("))
        return advance(parser) && parse_operators(parser, 0, term) && parse_closing(parser);
    if (starts_number(token)) {
        if (!number_parse(token, &literal.number))
            return SPEEDUP_FAIL(parser->error, "'%.80s' is not a number, or too large for one",
                                token);
    } else if (*token == '"' || *token == '\'') {
        literal.type = DATUM_TEXT;
        if (!unquote(parser, &literal.text))
            return false;
    } else if (is_at(parser, "true") || is_at(parser, "false")) {
        literal = (struct datum){DATUM_BOOLEAN, .is_true = is_at(parser, "true")};
    } else {
        return is_word_character(*token) ? parse_name(parser, term)
                                         : fail_expecting(parser, "a value");
    }
    return make_term(parser, (struct term){TERM_LITERAL, .literal = literal}, term) &&
           advance(parser);
}

/* Takes the operators whose precedence is at least `lowest`. */
static bool parse_operators(struct parser *parser, int lowest, const struct term **term)
{
    const struct term_operation *found =
        find_operator(parser, unary_operators, SPEEDUP_COUNT(unary_operators));
    bool ok = found ? advance(parser) && parse_operators(parser, UNARY_PRECEDENCE, term) &&
                          apply(parser, found, term, NULL)
                    : parse_value(parser, term);
    while (ok &&
           (found = find_operator(parser, binary_operators, SPEEDUP_COUNT(binary_operators))) &&
           found->precedence >= lowest) {
        const struct term *right = NULL;
        ok = advance(parser) &&
             parse_operators(parser, found->precedence + !found->groups_right, &right) &&
             apply(parser, found, term, right);
    }
    return ok;
}

static bool parse_end(const struct parser *parser)
{
    if (is_at(parser, ")"))
        return SPEEDUP_FAIL(parser->error, "a ')' has no '(' before it");
    return !*parser->token || fail_expecting(parser, "an operator");
}

bool expression_compile(struct evaluator *evaluator, const struct node *node, const char *key,
                        struct expression *expression, struct speedup_error *error)
{
    const char *text = "";
    *expression = (struct expression){node, .evaluator = evaluator};
    if (!node_text(node, key, &text, error))
        return false;
    if (strlen(text) > LONGEST_EXPRESSION)
        return NODE_FAIL(node, error, "%s is longer than the limit of %d characters", key,
                         LONGEST_EXPRESSION);
    struct parser parser = {&evaluator->terms, evaluator->names, evaluator->name_count,
                            .rest = text, .error = error};
    const bool ok =
        advance(&parser) && parse_operators(&parser, 0, &expression->root) && parse_end(&parser);
    expression->names = parser.used;
    return ok || FAIL_WITHIN(error, "%s '%.200s': ", key, text) || NODE_BLAME(node, error);
}
