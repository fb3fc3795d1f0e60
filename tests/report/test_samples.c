/* samples.csv reads the same however it was saved, and damage is named by line. */
#include "support/unit.h"

#include "results/samples.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

static const struct stored_case *find_case(const struct samples *samples,
                                           const char *implementation, const char *const *cells,
                                           uint64_t seed)
{
    return samples_find(
        samples, case_key_of_cells(&samples->schema, ALL_PARAMETERS, implementation, cells, seed));
}

static const struct schema schema = {
    .parameters = {{"density", ROLE_PROBLEM, SPEEDUP_REAL, .unit = ""},
                   {"render", ROLE_PROBLEM, SPEEDUP_BOOLEAN, .unit = ""},
                   {"threads", ROLE_TUNING, SPEEDUP_INTEGER, .unit = ""}},
    .parameter_count = 3,
    .outputs = {{"draw_seconds", ROLE_FACT, SPEEDUP_REAL, .unit = "s"}},
    .output_count = 1,
};

#define HEADER                                                                                 \
    "implementation,density,render,threads,seed,repetition,steps,seconds,status,reason,flags," \
    "draw_seconds\n"
#define FIRST_ROW "serial,0.5,false,,1,2,10,1.5,ok,,cut,1\n"
#define CLEAN                                                    \
    HEADER FIRST_ROW "openmp,0.5,false,2,1,1,10,0.75,ok,,,1\n"   \
                     "serial,0.5,false,,1,1,10,2.5e-05,ok,,,2\n" \
                     "openmp,0.5,false,2,1,2,,,crashed,\"'=signal 11, é\",,\n"

static bool parse(const char *text, const struct schema *known, struct samples *samples,
                  struct speedup_error *error)
{
    struct buffer bytes = {0};
    buffer_add(&bytes, text);
    const bool ok = samples_parse(&bytes, "samples.csv", known, samples, error);
    buffer_free(&bytes);
    return ok;
}

static void expect_clean(const char *text, const struct schema *known, size_t torn_line)
{
    struct samples samples;
    struct speedup_error error;
    ASSERT_OK(parse(text, known, &samples, &error), error);
    assert_int_equal(samples.case_count, 2);
    assert_int_equal(samples.torn_line, torn_line);

    const struct stored_case *serial =
        find_case(&samples, "serial", (const char *[]){"0.5", "false", ""}, 1);
    REQUIRE(serial == &samples.cases[0], "the serial case is not first");
    assert_int_equal(serial->status, STATUS_OK);
    assert_int_equal(serial->flags, FLAG_CUT);
    assert_int_equal(serial->sample_count, 2);
    assert_true(serial->samples[0].metrics[COLUMN_SECONDS] == 2.5e-05 &&
                serial->samples[1].metrics[COLUMN_SECONDS] == 1.5);
    assert_true(isnan(serial->samples[0].metrics[COLUMN_SETUP_SECONDS]));
    assert_true(serial->output_means[0] == 1.5);

    assert_int_equal(samples.cases[1].status, STATUS_CRASHED);
    assert_string_equal(samples.cases[1].reason, "=signal 11, é");
    assert_int_equal(samples.cases[1].sample_count, 1);
    assert_null(find_case(&samples, "serial", (const char *[]){"0.5", "false", "2"}, 1));
    samples_free(&samples);
}

UNIT_TEST(rows_group_into_cases)
{
    expect_clean(CLEAN, &schema, 0);
}

UNIT_TEST(columns_are_inferred_when_not_described)
{
    expect_clean(CLEAN, NULL, 0);
}

UNIT_TEST(a_spreadsheet_may_save_the_file_again)
{
    expect_clean("\xef\xbb\xbf"
                 "Run of Monday;;\r\n\r\n"
                 "seconds;Status;threads;render;density;implementation;seed;repetition;steps;"
                 "reason;flags;draw_seconds;my notes\r\n"
                 "1,5;ok;;FALSE;0,50;serial;1;2;10;;cut;1;\r\n"
                 "0,75;ok;2;FALSCH;0,5;openmp;1;1;1,00E+01;;;1;odd\r\n"
                 ";;;;;;;;;;;;\r\n"
                 "2.5e-05;ok;;FALSE;0,5;serial;1;1;10;;;2;\r\n"
                 ";crashed;2,0;FALSE;0,5;openmp;1;2;;'=signal 11, é;;;",
                 &schema, 0);
}

/* In capitals here and there, and with other separators or none. */
static void add_retyped(unsigned short dice[3], const char *header, struct buffer *text)
{
    static const char *const separators[] = {"_", " ", "-", "", ".", "\xc2\xa0", "  "};
    for (; *header; header++) {
        if (*header == '_')
            buffer_add(text, separators[(size_t)nrand48(dice) % SPEEDUP_COUNT(separators)]);
        else
            buffer_add_char(text, (char)(nrand48(dice) % 2 ? toupper(*header) : *header));
    }
}

UNIT_TEST(a_header_may_be_retyped)
{
    unsigned short dice[3] = {2, 7, 1};
    for (int trial = 0; trial < 200; trial++) {
        struct buffer text = {0};
        struct samples samples;
        struct speedup_error error;
        const bool is_described = trial % 2;
        add_retyped(dice,
                    "implementation,density,render,threads,steps,seconds,status,checked_against,"
                    "full_steps,draw_seconds\n",
                    &text);
        buffer_add(&text, "openmp,0.5,false,2,1,1.5,ok,serial,9,4\n");
        ASSERT_OK(parse(buffer_text(&text), is_described ? &schema : NULL, &samples, &error),
                  error);
        assert_string_equal(samples.cases[0].checked_against, "serial");
        assert_int_equal(samples.cases[0].full_steps, 9);
        assert_string_equal(samples.cases[0].outputs[samples.schema.output_count - 1], "4");
        assert_true(schema_has_name(&samples.schema, "threads"));
        samples_free(&samples);
        buffer_free(&text);
    }
}

UNIT_TEST(names_that_differ_only_in_their_typing_stay_apart)
{
    static const struct schema twins = {
        .parameters = {{"n", ROLE_PROBLEM, SPEEDUP_INTEGER, .unit = ""},
                       {"N", ROLE_PROBLEM, SPEEDUP_INTEGER, .unit = ""}},
        .parameter_count = 2,
        .outputs = {{"Full_Steps", ROLE_FACT, SPEEDUP_REAL, .unit = ""}},
        .output_count = 1,
    };
    struct samples samples;
    struct speedup_error error;
    ASSERT_OK(
        parse("implementation,N,n,steps,Seconds,seconds,status,Full_Steps\na,1,2,1,7,3,ok,5\n",
              &twins, &samples, &error),
        error);
    assert_non_null(find_case(&samples, "a", (const char *[]){"2", "1"}, 0));
    assert_true(samples.cases[0].samples[0].metrics[COLUMN_SECONDS] == 3);
    assert_int_equal(samples.cases[0].full_steps, -1);
    samples_free(&samples);

    assert_false(
        parse("implementation,N,n,steps,seconds,status,FULL STEPS\n", &twins, &samples, &error));
    ASSERT_CONTAINS(error.message,
                    ":1: the column 'FULL STEPS' could be 'full_steps' or 'Full_Steps'");
    samples_free(&samples);
    assert_false(parse("implementation,N,steps,seconds,status\n", &twins, &samples, &error));
    ASSERT_CONTAINS(error.message, "the column 'n' is missing");
    samples_free(&samples);
}

UNIT_TEST(a_torn_last_row_is_left_out)
{
    expect_clean(CLEAN "serial,0.5,false,,1,3,10,1.", &schema, 6);
    expect_clean(CLEAN "serial,0.5,false,,1,3,,,error,\"caf\xc3", &schema, 6);
}

UNIT_TEST(damage_is_named_by_line)
{
    static const char *const trials[][2] = {
        {"", "samples.csv:1: there is no header"},
        {"implementation,status,steps\n", "samples.csv:1: the column 'seconds' is missing"},
        {"implementation,steps,steps\n", "samples.csv:1: the column 'steps' appears twice"},
        {"implementation,Setup Seconds,setup-seconds\n",
         ":1: both 'Setup Seconds' and 'setup-seconds' could be the column 'setup_seconds'"},
        {HEADER "serial,0.5,false,,1,1,10\n" FIRST_ROW, "samples.csv:2: the row has 7 cells"},
        {HEADER FIRST_ROW FIRST_ROW, "samples.csv:3: repetition 2 of this case is already on"},
        {HEADER "serial,0.5,false,,1,1,10,fast,ok,,,\n", ":2: seconds must be a number"},
        {HEADER "serial,0.5,false,,1,1,10,nan,ok,,,\n", ":2: seconds must be a number"},
        {HEADER "serial,0.5,false,,1,1,10,-1,ok,,,\n", ":2: seconds cannot be -1"},
        {HEADER "serial,0.5,false,,1,1,10,,ok,,,\n", ":2: the status is ok, but seconds is empty"},
        {HEADER "serial,0.5,false,,1,1,1.5,1,ok,,,\n", ":2: steps must be a whole number"},
        {HEADER "serial,0.5,false,,1,1,\"1,000\",1,ok,,,\n", "without thousands separators"},
        {HEADER "serial,0.5,false,,1,1,10,1,okk,,,\n", ":2: unknown status 'okk'"},
        {HEADER "serial,0.5,maybe,,1,1,10,1,ok,,,\n", ":2: render must be true or false"},
        {HEADER "/mpi,0.5,false,,1,1,10,1,ok,,,\n", ":2: implementation '/mpi'"},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(trials); i++) {
        struct samples samples;
        struct speedup_error error;
        assert_false(parse(trials[i][0], &schema, &samples, &error));
        ASSERT_CONTAINS(error.message, trials[i][1]);
        samples_free(&samples);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_group_into_cases),
        cmocka_unit_test(columns_are_inferred_when_not_described),
        cmocka_unit_test(a_spreadsheet_may_save_the_file_again),
        cmocka_unit_test(a_header_may_be_retyped),
        cmocka_unit_test(names_that_differ_only_in_their_typing_stay_apart),
        cmocka_unit_test(a_torn_last_row_is_left_out),
        cmocka_unit_test(damage_is_named_by_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
