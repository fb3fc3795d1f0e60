/* Expressions give what exact arithmetic gives, or say why they cannot. */
#include "support/unit.h"

#include "base/buffer.h"
#include "config/expression.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const names[] = {"n", "min", "tile_2", "p", "v", "id", "cc", "on"};
static const struct operand values[] = {
    {SPEEDUP_INTEGER, .integer = 12},
    {SPEEDUP_INTEGER, .integer = -5},
    {SPEEDUP_REAL, .real = 0.3},
    {SPEEDUP_REAL, .real = 0.29, .text = "0.29"},
    {SPEEDUP_REAL, .real = 3.1, .text = "3.10"},
    {SPEEDUP_INTEGER, .integer = 7, .text = "007"},
    {SPEEDUP_TEXT, .text = "gcc"},
    {SPEEDUP_BOOLEAN, .integer = 1},
};

/* Adds the value, or the message. */
static bool evaluate(const char *text, struct buffer *outcome)
{
    const struct node node = {NODE_SCALAR, .text = text, .source = "x.yaml", .line = 1};
    struct evaluator evaluator = evaluator_over(names, SPEEDUP_COUNT(names));
    struct expression expression;
    struct operand result = {0};
    struct speedup_error error;
    const bool ok = expression_compile(&evaluator, &node, "a", &expression, &error) &&
                    expression_evaluate(&expression, values, &result, &error);
    if (ok)
        operand_format(&result, outcome);
    else
        buffer_add(outcome, error.message);
    evaluator_free(&evaluator);
    return ok;
}

static void require_value(const char *text, const char *expected)
{
    struct buffer outcome = {0};
    REQUIRE(evaluate(text, &outcome) && strcmp(buffer_text(&outcome), expected) == 0,
            "%s gives %s, not %s", text, buffer_text(&outcome), expected);
    buffer_free(&outcome);
}

static void require_refusal(const char *text, const char *cause)
{
    struct buffer outcome = {0};
    REQUIRE(!evaluate(text, &outcome), "%s gives %s", text, buffer_text(&outcome));
    ASSERT_CONTAINS(buffer_text(&outcome), "x.yaml:1: ");
    ASSERT_CONTAINS(buffer_text(&outcome), cause);
    buffer_free(&outcome);
}

/* `below` is positive, or 0 after a division by zero. */
struct fraction {
    int64_t above, below;
};

static struct fraction reduced(int64_t above, int64_t below)
{
    int64_t divisor = llabs(above);
    for (int64_t rest = llabs(below); rest != 0;) {
        const int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    divisor *= below < 0 ? -1 : 1;
    return below == 0 ? (struct fraction){0} : (struct fraction){above / divisor, below / divisor};
}

static int64_t floor_of(struct fraction x)
{
    return x.below == 0 ? 0 : x.above / x.below - (x.above % x.below < 0);
}

/* Writes an expression and returns its value. */
static struct fraction build(unsigned short dice[3], int depth, struct buffer *text)
{
    static const struct {
        const char *text;
        struct fraction value;
    } leaves[] = {{"n", {12, 1}}, {"min", {-5, 1}}, {"tile_2", {3, 10}}, {"0", {0, 1}},
                  {"1", {1, 1}},  {"3", {3, 1}},    {"0.1", {1, 10}},    {"0.7", {7, 10}}};
    static const char *const forms[][3] = {
        {"(", " + ", ")"},  {"(", " - ", ")"}, {"(", "*", ")"},     {"(", "/", ")"},
        {"(", " // ", ")"}, {"(", "%", ")"},   {"min(", ", ", ")"}, {"ceil (", "/", ")"}};
    const size_t choice = (size_t)nrand48(dice) % SPEEDUP_COUNT(forms);
    if (depth == 0) {
        buffer_add(text, leaves[choice].text);
        return leaves[choice].value;
    }
    buffer_add(text, forms[choice][0]);
    const struct fraction a = build(dice, depth - 1, text);
    buffer_add(text, forms[choice][1]);
    const struct fraction b = build(dice, depth - 1, text);
    buffer_add(text, forms[choice][2]);
    const int64_t left = a.above * b.below;
    const int64_t right = b.above * a.below;
    const int64_t below = a.below * b.below;
    const int64_t quotient = floor_of(reduced(left, right));
    const struct fraction results[] = {
        {left + right, below},      {left - right, below},
        {a.above * b.above, below}, {left, right},
        {quotient, right != 0},     {left - quotient * right, right != 0 ? below : 0},
        left < right ? a : b,       {-floor_of(reduced(-left, right)), right != 0},
    };
    return reduced(results[choice].above, below == 0 ? 0 : results[choice].below);
}

UNIT_TEST(arithmetic_agrees_with_fractions)
{
    unsigned short dice[3] = {1, 5, 9};
    int refused = 0;
    for (int trial = 0; trial < 20000; trial++) {
        struct buffer text = {0};
        const struct fraction value = build(dice, trial % 4, &text);
        if (value.below == 0) {
            require_refusal(buffer_text(&text), "divides by zero");
        } else {
            char above[24];
            (void)snprintf(above, sizeof above, "%" PRId64, value.above);
            buffer_format(&text, " * %" PRId64, value.below);
            require_value(buffer_text(&text), above);
        }
        refused += value.below == 0;
        buffer_free(&text);
    }
    assert_true(refused > 1000 && refused < 10000);
}

UNIT_TEST(roots_are_exact_at_a_power_and_beside_it)
{
    for (int degree = 2; degree <= 6; degree++) {
        for (int64_t root = 2; root < 400; root++) {
            char text[200];
            (void)snprintf(text, sizeof text,
                           "floor((%" PRId64 "^%d) ^ (1/%d)) - floor((%" PRId64
                           "^%d - 1) ^ (1/%d))",
                           root, degree, degree, root, degree, degree);
            require_value(text, "1");
        }
    }
}

UNIT_TEST(values_are_those_that_were_meant)
{
    static const char *const cases[][2] = {
        {"0.1 * 3", "0.3"},
        {"0.1 + 0.2 == 0.3", "true"},
        {"0.1 * 3 > 0.3", "false"},
        {"1000000.1 - 1000000", "0.1"},
        {"1e-12 * 3", "3e-12"},
        {"1 / 3", "0.3333333333333333"},
        {"1 + 1e-15 > 1", "true"},
        {"floor(p * 100)", "29"},
        {"round(0.285 * 100) .. round(-2.5)", "29-3"},
        {"sqrt(2) ^ 2 == 2", "true"},
        {"floor(sqrt(3037000499 ^ 2 - 1))", "3037000498"},
        {"log2(125) / log2(5)", "3"},
        {"ceil(log2(2 ^ 50 + 1))", "51"},
        {"3 ^ 39", "4052555153018976267"},
        {"floor(9007199254740993) + abs(-9007199254740993) / 3", "12009599006321324"},
        {"3000000 ^ 3 > 2 ^ 40", "true"},
        {"3000000 ^ 3 / 1e9", "27000000000"},
        {"6.02e23 * 2", "1.204e+24"},
        {"-2 ^ 2 + 2 ^ -1 + 2 ^ 3 ^ 2", "508.5"},
        {"1 << n | 0x10 ~ 3 & ~1", "4114"},
        {"n & (n - 1) == 0", "false"},
        {"n > 1 and 0 or 5", "0"},
        {"n < 1 and 1 or n < 2 and 2 or cc", "gcc"},
        {"(n < 1 or on) and not false and 1 or 2", "1"},
        {"n == '12' and n == '12.0' and n != 'auto' and on == 'true'", "true"},
        {"v == '3.10' and v != '3.1' and v == 3.10 and id == '007' and id != '7'", "true"},
        {"id .. '-' .. id + 1 .. '-' .. 1e3 .. '-' .. 2 ^ 3", "007-8-1000-8"},
        {"'3.9' < '3.10' and 'gcc-9' < 'gcc-12' and 0.10 < 0.2", "true"},
        {"'a\\'b\\\\'", "a'b\\"},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(cases); i++)
        require_value(cases[i][0], cases[i][1]);
}

UNIT_TEST(doubtful_values_are_refused)
{
    static const char *const cases[][2] = {
        {"3000000 * 3000000 * 3000000", "too large for a whole number"},
        {"9223372036854775807 + 1", "too large for a whole number"},
        {"99999999999999999999", "too large for a whole number"},
        {"0xffffffffffffffff", "too large for a whole number"},
        {"1 << 64", "too large for a whole number"},
        {"2 ^ 64 .. 'k'", "too large for a whole number"},
        {"2 ^ 64 + 1 == 2 ^ 64", "last digits"},
        {"3 ^ 50 % 7", "last digits"},
        {"ceil(log2(2 ^ 60 + 1))", "last digits"},
        {"0 ^ -1", "divides by zero"},
        {"(-8) ^ (1/3)", "root or logarithm"},
        {"0 and 1 or 2", "'and' needs true or false, not '0'"},
        {"n % 2 and 1 or 2", "'and' needs true or false"},
        {"n > 1 and 5", "'and' needs true or false, not '5'"},
        {"n or 1", "'or' needs true or false"},
        {"cc == 'icc' or 'gcc'", "'or' needs true or false, not the text 'gcc'"},
        {"not 0", "'not' needs true or false"},
        {"1 < n < 8", "'<' needs a number, not 'true'"},
        {"on == 1", "'==' needs a number"},
        {"n < '13'", "not the text '13'"},
        {"v >= 3.9", "3.10 and 3.9 compare otherwise as versions"},
        {"v == 3.1", "as versions"},
        {"p & 1", "on bits"},
        {"2n", "'2n' is not a number"},
        {"floor(n, 2)", "floor takes one number"},
        {"(n", "expected ')' at its end"},
        {"n +", "expected a value"},
        {"'open", "never closed"},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(cases); i++)
        require_refusal(cases[i][0], cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_agrees_with_fractions),
        cmocka_unit_test(roots_are_exact_at_a_power_and_beside_it),
        cmocka_unit_test(values_are_those_that_were_meant),
        cmocka_unit_test(doubtful_values_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
