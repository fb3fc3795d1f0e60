/* Random expressions give what the same arithmetic gives in C. */
#include "support/unit.h"

#include "config/expression.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char *const names[] = {"n", "min", "tile_2"};
static const struct operand values[] = {
    {SPEEDUP_INTEGER, .integer = 12}, {SPEEDUP_INTEGER, .integer = -5}, {SPEEDUP_REAL, .real = 3}};

/* Writes an expression and returns its value; NaN if it divides by zero. */
static double build(unsigned short dice[3], int depth, struct buffer *text)
{
    static const char *const forms[][3] = {
        {"(", " + ", ")"},   {"(", "*", ")"},     {"(", " // ", ")"},  {"(", "%", ")"},
        {"min(", ", ", ")"}, {"max (", ",", ")"}, {"floor(", "/", ")"}};
    const size_t choice = (size_t)nrand48(dice) % SPEEDUP_COUNT(forms);
    const size_t name_count = SPEEDUP_COUNT(names);
    if (depth == 0 && choice < name_count) {
        buffer_add(text, names[choice]);
        return (double)values[choice].integer + values[choice].real;
    }
    if (depth == 0) {
        buffer_format(text, "%zu", choice - name_count);
        return (double)(choice - name_count);
    }
    buffer_add(text, forms[choice][0]);
    const double a = build(dice, depth - 1, text);
    buffer_add(text, forms[choice][1]);
    const double b = build(dice, depth - 1, text);
    buffer_add(text, forms[choice][2]);
    const double quotient = b == 0 ? NAN : floor(a / b);
    const double results[] = {a + b,      a * b,      quotient, a - b * quotient,
                              fmin(a, b), fmax(a, b), quotient};
    return isnan(a) || isnan(b) ? NAN : results[choice];
}

static void require_value(struct evaluator *evaluator, const char *text, double expected)
{
    const struct node node = {NODE_SCALAR, .text = text, .source = "x.yaml", .line = 1};
    struct expression expression;
    struct operand result = {0};
    struct speedup_error error;
    ASSERT_OK(
        expression_compile(evaluator, &node, "a", names, SPEEDUP_COUNT(names), &expression, &error),
        error);
    if (expression_evaluate(evaluator, &expression, names, values, &result, &error)) {
        REQUIRE(result.type == SPEEDUP_INTEGER && (double)result.integer == expected,
                "%s gives %" PRId64 ", not %g", text, result.integer, expected);
        return;
    }
    REQUIRE(isnan(expected), "%s", error.message);
    ASSERT_CONTAINS(error.message, "divides by zero");
}

UNIT_TEST(arithmetic_agrees_with_c)
{
    unsigned short dice[3] = {1, 5, 9};
    struct evaluator evaluator = {0};
    int refused = 0;
    for (int trial = 0; trial < 3000; trial++) {
        struct buffer text = {0};
        const double expected = build(dice, trial % 4, &text);
        require_value(&evaluator, buffer_text(&text), expected);
        refused += isnan(expected) != 0;
        buffer_free(&text);
    }
    assert_true(refused > 100 && refused < 1500);
    evaluator_free(&evaluator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(arithmetic_agrees_with_c)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
