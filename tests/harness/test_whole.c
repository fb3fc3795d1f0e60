/* Seeded properties of whole files as checks, and of parameters in regexes. */
#include "base/file.h"
#include "runner/output/pattern.h"
#include "runner/output/value.h"
#include "runner/placeholder.h"
#include "support/dice.h"
#include "support/unit.h"
#include "verify/answer.h"

#include <unistd.h>

/* The same numbers for the same seed, spelt and spaced by `style`. One is multiplied by `factor`.
 */
static struct answer_part write_field(uint64_t seed, uint64_t style, int count, int changed,
                                      double factor, int spool)
{
    static const char *const spaces[] = {" ", "\n", "\r\n", "\t  "};
    struct dice values = {.seed = seed};
    struct dice spelling = {.seed = seed, .stream = style};
    struct buffer text = {0};
    for (int i = 0; i < count; i++) {
        const double value = (roll(&values, -9999, 9999) + 0.5) * (i == changed ? factor : 1);
        buffer_add(&text, one_in(&values, 9) ? "x2=" : "");
        buffer_format(&text, one_in(&spelling, 2) ? "%.6f%s" : "%+.12E%s", value,
                      spaces[roll(&spelling, 0, 3)]);
    }
    struct speedup_error error;
    struct check whole;
    int source = 0;
    ASSERT_OK(file_open_temporary(&source, &error), error);
    assert_true(file_write_all(source, text.data, text.length));
    ASSERT_OK(check_read_file(source, spool, &whole, &error), error);
    assert_int_equal(close(source), 0);
    buffer_free(&text);
    return whole.part;
}

static struct discrepancy compare(struct answer_part *given, double tolerance,
                                  const struct answer_part *expected)
{
    struct discrepancy found;
    struct speedup_error error;
    given->tolerance = tolerance;
    ASSERT_OK(parts_compare(&(struct answer){.parts = given, .part_count = 1},
                            &(struct answer){.parts = expected, .part_count = 1}, &found, &error),
              error);
    return found;
}

UNIT_TEST(one_wrong_number_is_found_however_the_others_are_spelt)
{
    struct dice dice = {.seed = 1};
    for (uint64_t seed = 0; seed < 30; seed++) {
        struct speedup_error error;
        int spool = 0;
        ASSERT_OK(file_open_temporary(&spool, &error), error);
        const int count = seed % 3 ? roll(&dice, 1, 10000) : 1024 * roll(&dice, 1, 8);
        const int changed = roll(&dice, 0, count - 1);
        const struct answer_part first = write_field(seed, 1, count, -1, 1, spool);
        struct answer_part same = write_field(seed, 2, count, -1, 1, spool);
        struct answer_part off = write_field(seed, 3, count, changed, 1.001, spool);
        struct answer_part longer = write_field(seed, 1, count + 1, -1, 1, spool);
        assert_int_equal(first.count, count);
        assert_null(compare(&same, 0, &first).part);
        assert_null(compare(&off, 0.0011, &first).part);
        assert_non_null(compare(&off, 0.0009, &first).part);
        assert_int_equal(compare(&off, 0.0009, &first).index, changed);
        assert_non_null(compare(&longer, 1, &first).part);
        assert_int_equal(close(spool), 0);
    }
}

UNIT_TEST(a_value_in_a_regex_matches_only_itself)
{
    static const char symbols[] = "ab1\\.[]()*+?{}|^$-,";
    struct dice dice = {.seed = 2};
    for (int i = 0; i < 2000; i++) {
        char value[8] = "";
        const int length = roll(&dice, 1, 7);
        for (int at = 0; at < length; at++)
            value[at] = symbols[roll(&dice, 0, (int)sizeof symbols - 2)];
        struct placeholders placeholders = {.names = {"v"}, .values = {value}, .count = 1};
        struct arena arena = {0};
        struct pattern pattern;
        struct speedup_error error;
        const char *regex = placeholders_expand_regex(&placeholders, "^({v})$", "", &arena, &error);
        ASSERT_OK(regex != NULL, error);
        ASSERT_OK(pattern_compile(&pattern, "check", regex, &error), error);
        REQUIRE(pattern_matches(&pattern, value), "%s misses %s", regex, value);
        value[roll(&dice, 0, length - 1)] = 'z';
        REQUIRE(!pattern_matches(&pattern, value), "%s matches %s", regex, value);
        pattern_free(&pattern);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_wrong_number_is_found_however_the_others_are_spelt),
        cmocka_unit_test(a_value_in_a_regex_matches_only_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
