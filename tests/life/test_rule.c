#include "fixtures.h"
#include "life/rule.h"
#include "support/unit.h"

static void assert_same_rule(struct life_rule actual, struct life_rule expected)
{
    assert_int_equal(actual.radius, expected.radius);
    assert_memory_equal(actual.next, expected.next, sizeof expected.next);
}

UNIT_TEST(every_spelling_of_life_is_the_same_rule)
{
    const struct life_rule life = {.radius = 1, .next = {{[3] = 1}, {[3] = 1, [4] = 1}}};
    const char *const spellings[] = {
        "B3/S23",
        "b3/s23",
        "B3S23",
        "B3_S23",
        "S23/B3",
        "23/3",
        "B33/S32",
        "Life",
        "R1,C0,M1,S3..4,B3..3,NM",
        "r1,c2,m0,s2..3,b3..3,nm",
        "1,3,3,3,4",
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(spellings); i++) {
        const struct life_rule rule = rule_of(spellings[i], 0);
        assert_same_rule(rule, life);
        assert_true(life_rule_is_usual(&rule));
    }
}

UNIT_TEST(counts_apply_unchanged_at_a_larger_radius)
{
    const struct life_rule rule = rule_of("B3/S23", 4);
    assert_same_rule(rule, rule_of("R4,C0,M0,S2..3,B3..3,NM", 4));
    assert_false(life_rule_is_usual(&rule));
}

UNIT_TEST(sums_that_cannot_occur_stay_dead)
{
    assert_same_rule(rule_of("R1,C0,M1,S0..9,B0..9,NM", 0), rule_of("B012345678/S012345678", 0));
}

UNIT_TEST(a_formatted_rule_reads_back_the_same)
{
    const struct {
        const char *text;
        int radius;
        const char *formatted;
    } cases[] = {
        {"32/63", 1, "B36/S23"},
        {"B2/S", 1, "B2/S"},
        {"/", 1, "B/S"},
        {"R1,C0,M1,S3..4,B3..3,NM", 1, "B3/S23"},
        {"B3/S23", 2, "R2,C0,M1,S3..4,B3..3,NM"},
        {"B2/S", 2, "R2,C0,M1,S0..0,B2..2,NM"},
        {"B/S2", 2, "R2,C0,M1,S3..3,B25..25,NM"},
        {"B369/S23", 3, "B369/S23"},
        {"5,34,45,34,58", 5, "R5,C0,M1,S34..58,B34..45,NM"},
        {"R16,C0,M0,S1000..1088,B1000..1088,NM", 16, "R16,C0,M1,S1001..1089,B1000..1088,NM"},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(cases); i++) {
        const struct life_rule rule = rule_of(cases[i].text, cases[i].radius);
        const struct life_rule_text formatted = life_rule_format(&rule);
        assert_string_equal(formatted.text, cases[i].formatted);
        assert_same_rule(rule_of(formatted.text, cases[i].radius), rule);
    }
}

UNIT_TEST(a_bad_rule_is_refused_with_its_cause)
{
    const struct {
        const char *text, *cause;
    } cases[] = {
        {"", "such as B36/S23"},
        {"23", "such as B36/S23"},
        {"B3/S23 ", "such as B36/S23"},
        {"WireWorld", "such as B36/S23"},
        {"B39/S23", "8 neighbours"},
        {"B2/S34H", "Moore"},
        {"B2/S/C3", "two states"},
        {"345/2/4", "two states"},
        {"B2-a/S12", "only totalistic"},
        {"B3/S23:T64,64", "suffix"},
        {"R2,C0,M1,S7..12,B7..9", "is written like"},
        {"R2,C0,M1,S7..12,B7..99999999999999999999,NM", "is written like"},
        {"R0,C0,M1,S0..1,B0..1,NM", "from 1 to 16"},
        {"R17,C0,M1,S7..12,B7..9,NM", "from 1 to 16"},
        {"R2,C3,M1,S7..12,B7..9,NM", "3 states"},
        {"R2,C0,M2,S7..12,B7..9,NM", "M must be"},
        {"R2,C0,M1,S7..12,B7..9,NN", "Moore"},
        {"R2,C0,M1,S12..7,B7..9,NM", "backwards"},
        {"R2,C0,M0,S7..25,B7..9,NM", "has 24 cells"},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(cases); i++) {
        struct life_rule rule;
        struct speedup_error error;
        REQUIRE(!life_rule_parse(cases[i].text, 0, &rule, &error), "'%s' passed", cases[i].text);
        ASSERT_CONTAINS(error.message, cases[i].cause);
        assert_string_equal(error.parameter, "rule");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_life_is_the_same_rule),
        cmocka_unit_test(counts_apply_unchanged_at_a_larger_radius),
        cmocka_unit_test(sums_that_cannot_occur_stay_dead),
        cmocka_unit_test(a_formatted_rule_reads_back_the_same),
        cmocka_unit_test(a_bad_rule_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
