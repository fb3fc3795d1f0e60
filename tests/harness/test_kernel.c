/* The readers of a kernel's source and of its compiler's output. */
#include "runner/build/diagnostic.h"
#include "runner/kernel/kernel.h"
#include "support/dice.h"
#include "support/unit.h"

enum { SEEDS = 500, PIECES = 12 };

static const char *const names[] = {"tile", "unroll", "x"};

/* A name goes between the two texts. Every piece leaves no comment or string open. */
static const struct {
    const char *before, *after;
    bool counts;
} pieces[] = {
    {"int a[", "];", true},
    {"\n#if ", " > 1\r\n", true},
    {"_Pragma(\"unroll_by ", "\")", true},
    {"s = \"/*\"; ", " /* */", true},
    {"s = \"\\\"//\"; ", ";", true},
    {"c = '\"'; /* ", " */", false},
    {"/* a * / \n", " **/", false},
    {"// it's ", "\n", false},
    {" my_", " ", false},
    {" ", "2 ", false},
    {" 0", " ", false},
};

UNIT_TEST(a_source_names_exactly_the_words_outside_its_comments)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct dice dice = {.seed = seed};
        struct buffer text = {0};
        parameter_set planted = 0;
        size_t planted_includes = 0;
        for (int i = roll(&dice, 1, PIECES); i > 0; i--) {
            const size_t name = (size_t)roll(&dice, 0, SPEEDUP_COUNT(names) - 1);
            const int piece = roll(&dice, 0, SPEEDUP_COUNT(pieces) - 1);
            buffer_format(&text, "%s%s%s", pieces[piece].before, names[name], pieces[piece].after);
            planted |= pieces[piece].counts ? parameter_bit(name) : 0;
            if (one_in(&dice, 4)) {
                buffer_add(&text,
                           one_in(&dice, 2) ? "\n#include \"a b.h\"\n" : "\n\t# include<a b.h>\n");
                buffer_add(&text, "// #include \"not.h\"\n");
                planted_includes++;
            }
        }
        struct arena arena = {0};
        struct words includes = {0};
        struct speedup_error error;
        parameter_set named = 0;
        ASSERT_OK(source_scan(buffer_text(&text), names, SPEEDUP_COUNT(names), &named, &arena,
                              &includes, &error),
                  error);
        REQUIRE(named == planted, "%x instead of %x in: %s", named, planted, buffer_text(&text));
        assert_int_equal(includes.count, planted_includes);
        for (size_t i = 0; i < includes.count; i++)
            assert_string_equal(includes.items[i], "a b.h");
        arena_free(&arena);
        buffer_free(&text);
    }
}

UNIT_TEST(the_first_error_is_found_among_the_rest_of_a_log)
{
    static const char *const files[] = {"a.c", "my error dir/b(1).cu", "c:d.cl"};
    static const char *const others[] = {
        "$ cc -Werror: a.c\n",
        "error.c: In function 'f':\n",
        "    7 | goto error: x;\n",
        "a.c:1:2: warning: unused variable 'error' [-Wunused]\n",
        "\n",
        "a.cu(2): warning #177-D: x\n",
    };
    static const char *const styles[][3] = {
        {"", ":", ":14: error: "},   {"", ":", ":1: fatal error: "},       {"", "(", "): error: "},
        {"", "(", "): error #20: "}, {"", "(", "): catastrophic error: "}, {"error: ", ":", ":5: "},
    };
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct dice dice = {.seed = seed};
        struct buffer log = {0};
        struct diagnostic found;
        for (int i = roll(&dice, 0, 4); i > 0; i--)
            buffer_add(&log, others[roll(&dice, 0, SPEEDUP_COUNT(others) - 1)]);
        assert_false(diagnostic_find(buffer_text(&log), &found));
        const char *const *style = styles[roll(&dice, 0, SPEEDUP_COUNT(styles) - 1)];
        const char *file = files[roll(&dice, 0, SPEEDUP_COUNT(files) - 1)];
        const int line = roll(&dice, 1, 99999);
        buffer_format(&log, "%s%s%s%d%sno x:1: here\nz.c:1:1: error: later\n", style[0], file,
                      style[1], line, style[2]);
        assert_true(diagnostic_find(buffer_text(&log), &found));
        assert_string_equal(found.file, file);
        assert_int_equal(found.line, line);
        assert_string_equal(found.message, "no x:1: here");
        buffer_free(&log);
    }
}

UNIT_TEST(an_error_may_have_no_place)
{
    struct diagnostic found;
    assert_true(diagnostic_find("ptxas error   : too much shared data", &found));
    assert_string_equal(found.file, "");
    assert_string_equal(found.message, "too much shared data");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_names_exactly_the_words_outside_its_comments),
        cmocka_unit_test(the_first_error_is_found_among_the_rest_of_a_log),
        cmocka_unit_test(an_error_may_have_no_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
