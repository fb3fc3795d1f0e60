/* Seeded properties of the readers of a program's output. */
#include "base/file.h"
#include "runner/output/lines.h"
#include "runner/output/scan.h"
#include "runner/output/value.h"
#include "runner/shell_line.h"
#include "support/dice.h"
#include "support/unit.h"
#include "verify/answer.h"

#include <math.h>
#include <unistd.h>

enum { TRIALS = 5000 };

#define PICK(dice, choices) (choices)[roll(dice, 0, (int)SPEEDUP_COUNT(choices) - 1)]

static void compile(struct pattern *pattern, const char *regex)
{
    struct speedup_error error;
    ASSERT_OK(pattern_compile(pattern, "time", regex, &error), error);
}

static bool find(const struct pattern *pattern, const char *line, struct match *match)
{
    struct pattern_search search = pattern_search_of(pattern, line, strlen(line));
    return pattern_next(&search, true, match) && !match->is_stand_in;
}

static bool read_time(const char *regex, const char *line, struct duration *duration)
{
    struct pattern pattern;
    struct match match;
    struct speedup_error error;
    compile(&pattern, regex);
    const bool ok =
        find(&pattern, line, &match) && duration_read(&match, "time", NULL, duration, &error);
    pattern_free(&pattern);
    return ok;
}

struct printed_time {
    char line[128];
    double seconds, last_digit;
};

static struct printed_time print_time(struct dice *dice)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1},       {" s", 1},         {"sec", 1},       {" Seconds", 1}, {"ms", 1e-3},
                 {" ms", 1e-3}, {" (msec)", 1e-3}, {" µs", 1e-6},    {"us", 1e-6},    {" ns", 1e-9},
                 {"min", 60},   {"m", 60},         {" minutes", 60}, {"h", 3600}};
    static const char *const endings[] = {"", " min 0.21 max 0.30", "; 100 iterations", " in all"};
    const size_t unit = (size_t)roll(dice, 0, SPEEDUP_COUNT(units) - 1);
    const int decimals = roll(dice, 1, 6);
    const double digits = roll(dice, 1, 999999);
    const int exponent = one_in(dice, 3) ? roll(dice, -5, 5) : 0;
    char power[16] = "";
    if (exponent != 0)
        (void)snprintf(power, sizeof power, "%c%+03d", "eED"[roll(dice, 0, 2)], exponent);

    struct printed_time time = {.last_digit = pow(10, exponent - decimals) * units[unit].seconds};
    time.seconds = digits * time.last_digit;
    (void)snprintf(time.line, sizeof time.line, "took %.*f%s%s%s", decimals,
                   digits / pow(10, decimals), power, units[unit].name, PICK(dice, endings));
    return time;
}

static bool is_near(double value, double wanted)
{
    return fabs(value - wanted) <= 1e-12 * wanted;
}

UNIT_TEST(a_whole_number_is_read_with_its_unit)
{
    struct dice dice = {.seed = 1};
    const char *regex = "took ([0-9.]+([eED][-+][0-9]+)?)";
    for (int i = 0; i < TRIALS; i++) {
        const struct printed_time time = print_time(&dice);
        struct duration read;
        REQUIRE(read_time(regex, time.line, &read) && is_near(read.seconds, time.seconds) &&
                    is_near(read.last_digit, time.last_digit),
                "misread: %s", time.line);
    }
}

UNIT_TEST(a_careless_regex_gives_the_right_time_or_none)
{
    static const char *const regexes[] = {
        "took ([0-9.]+)",   "took ([0-9]+)",       "took ([0-9])",  "took ([0-9]+\\.[0-9])",
        "took ([0-9.]+).*", "took ([0-9.eE]+)",    "took ([^ ;]+)", "took [0-9]*([0-9.]+)",
        "took ([0-9]+)\\.", "took [^ ;]*([0-9]+)",
    };
    struct dice dice = {.seed = 2};
    int accepted = 0;
    for (int i = 0; i < TRIALS; i++) {
        const struct printed_time time = print_time(&dice);
        const char *regex = PICK(&dice, regexes);
        struct duration read;
        const bool is_read = read_time(regex, time.line, &read);
        accepted += is_read;
        REQUIRE(!is_read || is_near(read.seconds, time.seconds), "'%s' misread: %s", regex,
                time.line);
    }
    assert_true(accepted > TRIALS / 10);
}

UNIT_TEST(any_part_of_a_time_in_several_units_gives_their_sum)
{
    static const char *const regexes[] = {"real ([0-9]+)", "([0-9]+)m", "([0-9.]+)s", "real (.*)"};
    struct dice dice = {.seed = 3};
    for (int i = 0; i < TRIALS; i++) {
        const int hours = roll(&dice, 0, 30);
        const int minutes = roll(&dice, 0, 59);
        const double seconds = roll(&dice, 1, 59999) / 1e3;
        const char *gap = one_in(&dice, 2) ? " " : "";
        const char *regex = PICK(&dice, regexes);
        char line[64];
        (void)snprintf(line, sizeof line, "real %dh%s%02dm%s%.3fs", hours, gap, minutes, gap,
                       seconds);
        struct duration read;
        REQUIRE(read_time(regex, line, &read) &&
                    is_near(read.seconds, 3600 * hours + 60 * minutes + seconds),
                "'%s' misread: %s", regex, line);
    }
}

UNIT_TEST(a_clock_gives_its_seconds_or_none)
{
    static const char *const marks[][4] = {
        {"-", ":", ":", ""}, {" days, ", ":", ":", ""}, {"d", "h", "m", "s"}, {"d ", ":", ":", ""}};
    static const char *const regexes[] = {"real (.*)", "real ([0-9]+)", "real ([0-9:.]+)",
                                          "([0-9:.]+)s?$"};
    struct dice dice = {.seed = 7};
    for (int i = 0; i < TRIALS; i++) {
        const int days = roll(&dice, 1, 40);
        const int hours = roll(&dice, 0, 23);
        const int minutes = roll(&dice, 0, 59);
        const double seconds = roll(&dice, 0, 59999) / 1e3;
        const char *regex = PICK(&dice, regexes);
        char line[64];
        const char *const *mark = PICK(&dice, marks);
        (void)snprintf(line, sizeof line, "real %d%s%02d%s%02d%s%06.3f%s", days, mark[0], hours,
                       mark[1], minutes, mark[2], seconds, mark[3]);
        struct duration read;
        REQUIRE(read_time(regex, line, &read)
                    ? is_near(read.seconds, 86400 * days + 3600 * hours + 60 * minutes + seconds)
                    : regex != regexes[0],
                "'%s' misread: %s", regex, line);
    }
}

UNIT_TEST(a_rate_is_converted_between_any_spellings)
{
    struct spelling {
        const char *name;
        double scale;
    };
    static const struct spelling prefixes[] = {
        {"", 1}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Mega", 1e6}};
    static const struct spelling bases[] = {
        {"B", 8}, {"Bytes", 8}, {"byte", 8}, {"bit", 1}, {"b", 1}};
    static const struct spelling times[] = {{"/s", 1},       {"/sec", 1},  {" per second", 1},
                                            {" / ms", 1e-3}, {"/min", 60}, {"/h", 3600}};
    struct dice dice = {.seed = 8};
    for (int i = 0; i < TRIALS; i++) {
        char units[2][32];
        double scales[2];
        for (size_t side = 0; side < 2; side++) {
            const struct spelling prefix = PICK(&dice, prefixes);
            const struct spelling base = PICK(&dice, bases);
            const struct spelling time = PICK(&dice, times);
            (void)snprintf(units[side], sizeof units[side], "%s%s%s", prefix.name, base.name,
                           time.name);
            scales[side] = prefix.scale * base.scale / time.scale;
        }
        char line[64];
        (void)snprintf(line, sizeof line, "12.5%s%s in all", one_in(&dice, 2) ? " " : "", units[0]);
        const struct match match = {.line = line, .text = line, .length = strlen("12.5")};
        struct printed_quantity read;
        struct speedup_error error;
        REQUIRE(quantity_read(&match, "rate", units[1], &read, &error) &&
                    is_near(read.value, 12.5 * scales[0] / scales[1]),
                "%s in %s", line, units[1]);
    }
}

/* With terminal escapes anywhere between its characters. */
static void add_decorated(struct dice *dice, const char *plain, struct buffer *text)
{
    static const char *const escapes[] = {
        "\033[0m",   "\033[1;38;5;208m", "\033[K",          "\033(B",
        "\033[?25h", "\033]0;took 7\a",  "\033]8;;x\033\\", "#\b"};
    for (; *plain; plain++) {
        buffer_add(text, one_in(dice, 8) ? PICK(dice, escapes) : "");
        buffer_add_char(text, *plain);
    }
}

static struct reduction sum_up(const struct buffer *text)
{
    static const struct extractor extractor = {EXTRACT_METRIC, .name = "m", .take = TAKE_SUM,
                                               .has_take = true};
    struct speedup_error error;
    struct scan scan = {.reduction.extractor = &extractor};
    compile(&scan.pattern, "took ([0-9]+)");
    ASSERT_OK(file_open_temporary(&scan.source, &error), error);
    assert_true(file_write_all(scan.source, text->data, text->length));
    scans_run(&scan, 1);
    assert_int_equal(close(scan.source), 0);
    scan_close(&scan);
    return scan.reduction;
}

UNIT_TEST(every_match_counts_once_however_the_output_is_cut_and_coloured)
{
    static const char *const separators[] = {"\n", "\r\n", "\r", "; ", "\n\n"};
    struct dice dice = {.seed = 9};
    for (int i = 0; i < 40; i++) {
        /* Some have one line, whose matches lie around the end of its first piece. */
        const bool is_long = i % 10 == 0;
        struct buffer text = {0};
        const int count = roll(&dice, is_long ? 12000 : 1, 14000);
        double sum = 0;
        while (is_long && text.length < LINE_PIECE_BYTES - 3 * LINE_MARGIN_BYTES / 2)
            buffer_add(&text, "................");
        for (int match = 0; match < count; match++) {
            char plain[32];
            const int value = roll(&dice, 0, 99999);
            (void)snprintf(plain, sizeof plain, "took %d%s", value,
                           is_long ? "; " : PICK(&dice, separators));
            add_decorated(&dice, plain, &text);
            sum += value;
        }
        const struct reduction reduction = sum_up(&text);
        REQUIRE(!reduction.has_failed && !reduction.has_bad_match &&
                    reduction.count == (uint64_t)count && reduction.total.seconds == sum,
                "trial %d", i);
        buffer_free(&text);
    }
}

static void add_symbols(struct dice *dice, struct buffer *regex)
{
    static const char *const symbols[] = {"a", "b", "ab", "\\.",   ".", "[ab]", "(a|b)",
                                          "*", "?", "+",  "{0,2}", "|", "\\<",  "^"};
    for (int count = roll(dice, 1, 5); count > 0; count--)
        buffer_add(regex, PICK(dice, symbols));
}

static void fill_line(struct dice *dice, char *line, int size)
{
    for (int length = roll(dice, 1, size - 1); length-- > 0;)
        line[length] = "ab."[roll(dice, 0, 2)];
}

UNIT_TEST(the_text_that_a_regex_requires_is_in_all_that_it_matches)
{
    struct dice dice = {.seed = 10};
    int found = 0;
    for (int i = 0; i < TRIALS; i++) {
        struct buffer regex = {0};
        char line[12] = "";
        add_symbols(&dice, &regex);
        fill_line(&dice, line, sizeof line);
        struct pattern pattern;
        struct speedup_error error;
        const bool matches = pattern_compile_marker(&pattern, "after", regex.data, &error) &&
                             regexec(&pattern.value.regex, line, 0, NULL, 0) == 0;
        found += matches && *pattern.required;
        REQUIRE(!matches || strstr(line, pattern.required), "'%s' matches %s", regex.data, line);
        pattern_free(&pattern);
        buffer_free(&regex);
    }
    assert_true(found > TRIALS / 20);
}

static struct check check_exactly(struct arena *arena, const char *text)
{
    const struct match match = match_of(text);
    struct check check;
    struct speedup_error error;
    ASSERT_OK(check_read_number(&match, "check", arena, &check, &error), error);
    return check;
}

static bool agree(const struct check *a, const struct check *b)
{
    struct discrepancy found;
    struct speedup_error error;
    ASSERT_OK(parts_compare(&(struct answer){.parts = &a->part, .part_count = 1},
                            &(struct answer){.parts = &b->part, .part_count = 1}, &found, &error),
              error);
    return !found.part;
}

UNIT_TEST(integers_of_any_length_agree_only_if_equal)
{
    struct dice dice = {.seed = 4};
    for (int i = 0; i < TRIALS; i++) {
        struct arena arena = {0};
        char text[64] = "";
        const int length = roll(&dice, 1, 40);
        for (int at = 0; at < length; at++)
            text[at] = (char)('0' + roll(&dice, 0, 9));
        const struct check first = check_exactly(&arena, text);
        memcpy(text + length, ".00", sizeof ".00");
        const struct check same = check_exactly(&arena, text);
        char *digit = &text[roll(&dice, 0, length - 1)];
        *digit = (char)('0' + (*digit - '0' + roll(&dice, 1, 9)) % 10);
        const struct check other = check_exactly(&arena, text);
        REQUIRE(agree(&first, &same) && strcmp(first.exact, same.exact) == 0 &&
                    !agree(&first, &other) && strcmp(first.exact, other.exact) != 0,
                "%s against %s", first.cell.text, text);
        arena_free(&arena);
    }
}

UNIT_TEST(a_long_line_gives_the_match_that_regexec_finds)
{
    static const char *const regexes[] = {"([0-9.]+) s", "^a.*took ([0-9]+)", "([0-9]+)$",
                                          "^([a-z]+)",   "x(1)|(.5) s",       "a.*([0-9]) s"};
    static const char *const words[] = {"a", " ", "took ", "12", ".5", " s", "x1", "...."};
    struct dice dice = {.seed = 5};
    int found = 0;
    for (int i = 0; i < 300; i++) {
        struct buffer line = {0};
        for (int count = roll(&dice, 1, 12); count > 0; count--) {
            buffer_add(&line, PICK(&dice, words));
            for (int filler = one_in(&dice, 4) ? roll(&dice, 1, 6000) : 0; filler > 0; filler--)
                buffer_add_char(&line, '_');
        }
        struct pattern pattern;
        compile(&pattern, PICK(&dice, regexes));
        regmatch_t groups[2];
        struct match match;
        const char *text = buffer_text(&line);
        const bool matches =
            regexec(&pattern.value.regex, text, 2, groups, 0) == 0 && groups[1].rm_so >= 0;
        REQUIRE(find(&pattern, text, &match) == matches &&
                    (!matches || (match.text == text + groups[1].rm_so &&
                                  match_end(&match) == text + groups[1].rm_eo)),
                "trial %d of '%s'", i, pattern.text);
        found += matches;
        pattern_free(&pattern);
        buffer_free(&line);
    }
    assert_true(found > 30);
}

UNIT_TEST(a_quoted_word_of_a_shells_line_comes_back)
{
    static const char *const quotes[] = {"'", "\"", ""};
    static const char characters[] = "ab/. ;&|<>()#";
    struct dice dice = {.seed = 6};
    for (int i = 0; i < TRIALS; i++) {
        struct buffer text = {0};
        struct buffer word = {0};
        char wanted[8] = "";
        buffer_add(&text, "A=1 exec ");
        for (int at = 0, length = roll(&dice, 1, 7); at < length; at++) {
            const char *quote = PICK(&dice, quotes);
            wanted[at] = characters[roll(&dice, 0, sizeof characters - 2)];
            buffer_format(&text, "%s%c%s", *quote ? quote : "\\", wanted[at], quote);
        }
        buffer_add(&text, ">log x&&next # remark");
        struct shell_line line = {.next = buffer_text(&text)};
        assert_int_equal(shell_line_next(&line, &word), SHELL_COMMAND);
        assert_string_equal(buffer_text(&word), wanted);
        assert_int_equal(shell_line_next(&line, &word), SHELL_REDIRECTED);
        assert_int_equal(shell_line_next(&line, &word), SHELL_ARGUMENT);
        assert_int_equal(shell_line_next(&line, &word), SHELL_COMMAND);
        assert_int_equal(shell_line_next(&line, &word), SHELL_END);
        buffer_free(&text);
        buffer_free(&word);
    }
}

static struct measurement measure(const char *text, double wall_seconds, struct duration *duration)
{
    const struct match match = match_of(text);
    struct measurement measurement = measurement_empty(STATUS_OK);
    measurement.metrics[COLUMN_WALL_SECONDS] = wall_seconds;
    ASSERT_OK(duration_read(&match, "time", NULL, duration, &measurement.cause) &&
                  reported_time_record(duration, &measurement),
              measurement.cause);
    return measurement;
}

UNIT_TEST(a_time_is_held_against_the_wall_time)
{
    struct duration duration;
    const struct measurement summed = measure("1.987", 1.05, &duration);
    assert_int_equal(summed.flags, FLAG_EXCEEDS_WALL_TIME);
    ASSERT_CONTAINS(reported_time_likely_cause(&summed, &duration, 2, true),
                    "summed over the threads");

    /* Rounding up is no excess. */
    assert_int_equal(measure("0.02", 0.012, &duration).flags, 0);
    const struct measurement whole = measure("2.000000", 1.6, &duration);
    assert_int_equal(whole.flags, 0);
    assert_true(whole.metrics[COLUMN_RESOLUTION_SECONDS] == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_number_is_read_with_its_unit),
        cmocka_unit_test(a_careless_regex_gives_the_right_time_or_none),
        cmocka_unit_test(any_part_of_a_time_in_several_units_gives_their_sum),
        cmocka_unit_test(a_clock_gives_its_seconds_or_none),
        cmocka_unit_test(a_rate_is_converted_between_any_spellings),
        cmocka_unit_test(every_match_counts_once_however_the_output_is_cut_and_coloured),
        cmocka_unit_test(the_text_that_a_regex_requires_is_in_all_that_it_matches),
        cmocka_unit_test(integers_of_any_length_agree_only_if_equal),
        cmocka_unit_test(a_long_line_gives_the_match_that_regexec_finds),
        cmocka_unit_test(a_quoted_word_of_a_shells_line_comes_back),
        cmocka_unit_test(a_time_is_held_against_the_wall_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
