#include "results/builds.h"
#include "support/dice.h"
#include "support/unit.h"

enum { LONGEST_CELL = 12 };

static void add_random_build(struct dice *dice, struct stored_builds *builds)
{
    static const char alphabet[] = "ab1 ,;\"'=-{}&\t\n";
    char texts[BUILD_FIELDS][LONGEST_CELL + 1] = {0};
    struct stored_build build;
    for (size_t i = 0; i < BUILD_FIELDS; i++) {
        for (int length = roll(dice, 0, LONGEST_CELL); length-- > 0;)
            texts[i][length] = alphabet[roll(dice, 0, sizeof alphabet - 2)];
        build.cells[i] = texts[i];
    }
    (void)snprintf(texts[BUILD_ID], sizeof texts[BUILD_ID], "build-%d", roll(dice, 0, 9));
    struct speedup_error error;
    ASSERT_OK(builds_put(builds, &build, &error), error);
}

UNIT_TEST(any_builds_are_read_as_they_were_written)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct dice dice = {.seed = seed};
        struct stored_builds written = {0};
        struct stored_builds read = {0};
        struct buffer text = {0};
        struct speedup_error error;
        for (int count = roll(&dice, 1, 8); count-- > 0;)
            add_random_build(&dice, &written);
        builds_format(&written, &text);
        ASSERT_OK(builds_parse(&text, "builds.csv", &read, &error), error);
        assert_int_equal(read.ids.count, written.ids.count);
        for (size_t i = 0; i < read.ids.count; i++)
            for (size_t field = 0; field < BUILD_FIELDS; field++)
                assert_string_equal(read.items[i].cells[field], written.items[i].cells[field]);
        builds_free(&written);
        builds_free(&read);
        buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_builds_are_read_as_they_were_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
