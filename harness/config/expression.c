/* Evaluates the tree of an expression. */
#include "config/expression.h"

#include "base/error.h"
#include "base/number.h"
#include "config/expression_tree.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_TEXT = 1 << 16 };

struct evaluation_context {
    const struct operand *values;
    struct arena scratch;
    struct speedup_error *error;
};

static void load(const struct operand *operand, struct datum *datum)
{
    datum->type = DATUM_NUMBER;
    datum->text = operand->text;
    if (operand->type == SPEEDUP_INTEGER)
        datum->number = number_of_integer(operand->integer);
    else if (operand->type == SPEEDUP_BOOLEAN)
        *datum = (struct datum){DATUM_BOOLEAN, .is_true = operand->integer != 0};
    else if (operand->type != SPEEDUP_REAL)
        *datum = (struct datum){DATUM_TEXT, .text = operand->text};
    else if (!operand->text || !number_parse(operand->text, &datum->number))
        datum->number = number_of_double(operand->real);
}

static bool is_padded(const struct datum *datum)
{
    return datum->text && number_is_padded(datum->text);
}

/* A number keeps its spelling only where that tells it from an equal one. */
static struct operand operand_of(const struct datum *datum)
{
    const struct number *number = &datum->number;
    const char *spelling = is_padded(datum) ? datum->text : NULL;
    if (datum->type == DATUM_TEXT)
        return (struct operand){SPEEDUP_TEXT, .text = datum->text};
    if (datum->type == DATUM_BOOLEAN)
        return (struct operand){SPEEDUP_BOOLEAN, .integer = datum->is_true};
    if (number->kind == NUMBER_INTEGER)
        return (struct operand){SPEEDUP_INTEGER, number->integer, (double)number->integer,
                                spelling};
    return (struct operand){SPEEDUP_REAL, 0, number_to_double(number), spelling};
}

/* What was written as 12.0 or 007 stays so, but 1e3 is written out. */
static void add_spelling(const struct datum *datum, struct buffer *text)
{
    if (datum->text && datum->text[strspn(datum->text, "-.0123456789")] == '\0') {
        buffer_add(text, datum->text);
        return;
    }
    const struct operand operand = operand_of(datum);
    operand_format(&operand, text);
}

static bool require_digits(const struct datum *datum, struct speedup_error *error)
{
    return datum->type != DATUM_NUMBER || datum->number.kind != NUMBER_HUGE ||
           SPEEDUP_FAIL(error, "it is too large for a whole number, which has at most 64 bits");
}

/* Fails with "'+' needs a number, not 'gcc'". */
static bool require_type(const struct term *term, const struct datum *datum, enum datum_type type,
                         struct speedup_error *error)
{
    static const char *const phrases[] = {"a number", "true or false", "a text"};
    if (datum->type == type)
        return true;
    struct buffer found = {0};
    add_spelling(datum, &found);
    speedup_set_error(error, NULL, false, "'%s' needs %s, not %s'%.80s'%s", term->operation->name,
                      phrases[type], datum->type == DATUM_TEXT ? "the text " : "",
                      buffer_text(&found),
                      type == DATUM_BOOLEAN ? "; compare it, as in 'n != 0 and x or y'" : "");
    buffer_free(&found);
    return false;
}

/* -1, 0 or 1, with runs of digits taken as numbers. */
static int compare_versions(const char *a, const char *b)
{
    const int order = strverscmp(a, b);
    return (order > 0) - (order < 0);
}

/* As 3.10 has, but not 0.50 or 007. */
static bool has_version_zero(const struct datum *datum)
{
    return is_padded(datum) && *datum->text != '0';
}

static bool compare_numbers(const struct term *term, const struct datum *a, const struct datum *b,
                            int *order, struct speedup_error *error)
{
    if (!require_type(term, a, DATUM_NUMBER, error) ||
        !require_type(term, b, DATUM_NUMBER, error) ||
        !number_compare(&a->number, &b->number, order, error))
        return false;
    if (!a->text || !b->text || !strchr(a->text, '.') || !strchr(b->text, '.') ||
        !(has_version_zero(a) || has_version_zero(b)))
        return true;
    const int as_versions = compare_versions(a->text, b->text);
    return (term->kind == TERM_EQUALITY ? !as_versions == !*order : as_versions == *order) ||
           SPEEDUP_FAIL(error,
                        "%s and %s compare otherwise as versions than as numbers; put versions in "
                        "quotes, and write numbers without a last zero",
                        a->text, b->text);
}

/* Whether a text spells a number or a truth value. */
static bool spells(const char *text, const struct datum *other, bool *is_same,
                   struct speedup_error *error)
{
    static const char *const words[][3] = {{"false", "no", "off"}, {"true", "yes", "on"}};
    *is_same = other->text && strcmp(text, other->text) == 0;
    for (size_t i = 0; other->type == DATUM_BOOLEAN && i < SPEEDUP_COUNT(words[0]); i++)
        *is_same |= strcasecmp(text, words[other->is_true][i]) == 0;
    struct number number;
    int order = 0;
    if (*is_same || other->type != DATUM_NUMBER || is_padded(other) || number_is_padded(text) ||
        !number_parse(text, &number))
        return true;
    const bool ok = number_compare(&number, &other->number, &order, error);
    *is_same = order == 0;
    return ok;
}

static bool compare(const struct term *term, const struct datum *a, const struct datum *b,
                    int *order, struct speedup_error *error)
{
    const bool is_equality = term->kind == TERM_EQUALITY;
    if (is_equality && (a->type == DATUM_TEXT || b->type == DATUM_TEXT)) {
        bool is_same = false;
        const bool ok = a->type == DATUM_TEXT ? spells(a->text, b, &is_same, error)
                                              : spells(b->text, a, &is_same, error);
        *order = !is_same;
        return ok;
    }
    if (is_equality && a->type == DATUM_BOOLEAN && b->type == DATUM_BOOLEAN)
        *order = a->is_true != b->is_true;
    else if (a->type == DATUM_TEXT && b->type == DATUM_TEXT)
        *order = compare_versions(a->text, b->text);
    else
        return compare_numbers(term, a, b, order, error);
    return true;
}

static bool join(struct evaluation_context *context, struct datum *left, const struct datum *right)
{
    if ((!left->text && !require_digits(left, context->error)) ||
        (!right->text && !require_digits(right, context->error)))
        return false;
    struct buffer text = {0};
    add_spelling(left, &text);
    add_spelling(right, &text);
    const size_t length = text.length;
    *left =
        (struct datum){DATUM_TEXT, .text = arena_take(&context->scratch, &text, context->error)};
    return left->text &&
           (length <= LONGEST_TEXT ||
            SPEEDUP_FAIL(context->error, "a text must have at most %d bytes", LONGEST_TEXT));
}

/* Leaves the result in *left. */
static bool combine(struct evaluation_context *context, const struct term *term, struct datum *left,
                    const struct datum *right)
{
    struct speedup_error *error = context->error;
    if (term->kind == TERM_JOIN)
        return join(context, left, right);
    if (term->kind == TERM_NOT) {
        const bool ok = require_type(term, left, DATUM_BOOLEAN, error);
        left->is_true = !left->is_true;
        return ok;
    }
    if (term->kind == TERM_ARITHMETIC) {
        if (!require_type(term, left, DATUM_NUMBER, error) ||
            !require_type(term, right, DATUM_NUMBER, error))
            return false;
        left->text = NULL;
        return term->operation->function
                   ? term->operation->function(&left->number, error)
                   : term->operation->arithmetic(&left->number, &right->number, error);
    }
    int order = 0;
    if (!compare(term, left, right, &order, error))
        return false;
    const bool holds = (term->operation->holds >> (order + 1) & 1) != 0;
    if (term->kind != TERM_EXTREME)
        *left = (struct datum){DATUM_BOOLEAN, .is_true = holds};
    else if (!holds)
        *left = *right;
    return true;
}

static bool evaluate(struct evaluation_context *context, const struct term *term,
                     bool has_alternative, struct datum *result);

/* `and` and `or` take true or false, except for x and y in `condition and x or y`. So `and` may
 * give another value only if it has that alternative. */
static bool evaluate_and(struct evaluation_context *context, const struct term *term,
                         bool has_alternative, struct datum *result)
{
    if (!evaluate(context, term->left, false, result) ||
        !require_type(term, result, DATUM_BOOLEAN, context->error))
        return false;
    return !result->is_true ||
           (evaluate(context, term->right, has_alternative, result) &&
            (has_alternative || require_type(term, result, DATUM_BOOLEAN, context->error)));
}

static bool evaluate_or(struct evaluation_context *context, const struct term *term,
                        bool has_alternative, struct datum *result)
{
    const bool may_choose = term->left->kind == TERM_AND || term->left->kind == TERM_OR;
    if (!evaluate(context, term->left, true, result) ||
        (result->type == DATUM_BOOLEAN && !result->is_true &&
         !evaluate(context, term->right, has_alternative, result)))
        return false;
    return may_choose || require_type(term, result, DATUM_BOOLEAN, context->error);
}

static bool evaluate(struct evaluation_context *context, const struct term *term,
                     bool has_alternative, struct datum *result)
{
    struct datum right = {.type = DATUM_NUMBER};
    switch (term->kind) {
    case TERM_LITERAL:
        *result = term->literal;
        return true;
    case TERM_PARAMETER:
        load(&context->values[term->parameter], result);
        return true;
    case TERM_AND:
        return evaluate_and(context, term, has_alternative, result);
    case TERM_OR:
        return evaluate_or(context, term, has_alternative, result);
    default:
        return evaluate(context, term->left, false, result) &&
               (!term->right || evaluate(context, term->right, false, &right)) &&
               combine(context, term, result, &right);
    }
}

bool expression_evaluate(const struct expression *expression, const struct operand *values,
                         struct operand *result, struct speedup_error *error)
{
    struct evaluation_context context = {values, .error = error};
    struct datum datum = {.type = DATUM_NUMBER};
    bool ok = evaluate(&context, expression->root, false, &datum) && require_digits(&datum, error);
    if (ok)
        *result = operand_of(&datum);
    if (ok && result->text) {
        result->text = hash_table_intern(&expression->evaluator->texts, result->text, error);
        ok = result->text != NULL;
    }
    arena_free(&context.scratch);
    return ok || expression_blame(expression, values, error);
}

void operand_format(const struct operand *operand, struct buffer *text)
{
    const bool keeps_zeros = operand->text && number_is_padded(operand->text);
    if (operand->type == SPEEDUP_INTEGER && !keeps_zeros)
        buffer_format(text, "%" PRId64, operand->integer);
    else if (operand->type == SPEEDUP_REAL && !keeps_zeros)
        buffer_add(text, number_exact(operand->real).text);
    else if (operand->type == SPEEDUP_BOOLEAN)
        buffer_add(text, operand->integer ? "true" : "false");
    else
        buffer_add(text, operand->text);
}

struct operand operand_parse(const char *text)
{
    struct operand operand = {SPEEDUP_TEXT, .text = text};
    if (number_parse_integer(text, &operand.integer))
        operand.type = SPEEDUP_INTEGER;
    else if (number_parse_real(text, &operand.real))
        operand.type = SPEEDUP_REAL;
    else if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        operand = (struct operand){SPEEDUP_BOOLEAN, .integer = *text == 't'};
    return operand;
}

bool expression_blame(const struct expression *expression, const struct operand *values,
                      struct speedup_error *error)
{
    struct buffer settings = {0};
    for (parameter_set left = expression->names; left; left &= left - 1) {
        buffer_format(&settings, "%s%s=", settings.length ? " " : " with ",
                      expression->evaluator->names[__builtin_ctz(left)]);
        operand_format(&values[__builtin_ctz(left)], &settings);
    }
    error_prefix(error, "'%.200s'%.300s: ", expression->node->text, buffer_text(&settings));
    buffer_free(&settings);
    return NODE_BLAME(expression->node, error);
}

void evaluator_free(struct evaluator *evaluator)
{
    arena_free(&evaluator->terms);
    hash_table_free(&evaluator->texts);
}
