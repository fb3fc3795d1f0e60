/* Random runs, written as hyperfine and Google Benchmark write them, come back from the folder with
 * every case, time, counter and failure. */
#include "support/dice.h"
#include "support/scratch.h"

#include "results/import/import.h"
#include "results/import/json_read.h"
#include "results/samples.h"

#include <math.h>

static const struct stored_case *find_case(const struct samples *samples,
                                           const char *implementation, const char *const *cells,
                                           uint64_t seed)
{
    return samples_find(
        samples, case_key_of_cells(&samples->schema, ALL_PARAMETERS, implementation, cells, seed));
}

enum { TRIALS = 150, MOST_KINDS = 3, MOST_SIZES = 4, MOST_RUNS = 4 };

/* Some begin or end with others, and all of them also stand in the commands as plain text. */
static const char *const sizes[] = {"1", "10", "11", "101", "2", "21"};

struct made_case {
    size_t runs;
    double seconds[MOST_RUNS], counter[MOST_RUNS];
    bool fails;
};

struct made_run {
    size_t kind_count, size_count, first_size;
    int threads;
    bool has_reference;
    struct made_case cases[MOST_KINDS][MOST_SIZES];
};

static const char *size_of(const struct made_run *run, size_t size)
{
    return sizes[(run->first_size + size) % SPEEDUP_COUNT(sizes)];
}

static struct made_run make_run(struct dice *dice)
{
    struct made_run run = {0};
    run.kind_count = (size_t)roll(dice, 1, MOST_KINDS);
    run.size_count = (size_t)roll(dice, 2, MOST_SIZES);
    run.first_size = (size_t)roll(dice, 0, 5);
    run.threads = roll(dice, 1, 4);
    run.has_reference = one_in(dice, 2);
    for (size_t kind = 0; kind < run.kind_count; kind++) {
        for (size_t size = 0; size < run.size_count; size++) {
            struct made_case *made = &run.cases[kind][size];
            made->runs = (size_t)roll(dice, 1, MOST_RUNS);
            made->fails = one_in(dice, 6);
            for (size_t i = 0; i < made->runs; i++) {
                made->seconds[i] = roll(dice, 1, 99999);
                made->seconds[i] *= pow(10, roll(dice, -12, 0));
                made->counter[i] = one_in(dice, 8) ? NAN : roll(dice, -1000, 1000) / 7.0;
            }
        }
    }
    return run;
}

static void import_and_read(struct buffer *json, const char *experiment, struct samples *samples)
{
    const char *path = *buffer_text(json) == '{' ? "made.json" : "made.csv";
    struct speedup_error error;
    struct imported imported = {0};
    ASSERT_OK(import_bytes(&imported, json, path, &error), error);
    assert_int_equal(imported.experiment_count, 1);
    ASSERT_OK(import_write(&imported, ".", NULL, &error), error);
    ASSERT_OK(samples_read(experiment, NULL, samples, &error), error);
    import_free(&imported);
    buffer_free(json);
}

static void expect_case(const struct stored_case *stored, const struct made_case *made, int counter)
{
    REQUIRE(stored, "a case is missing");
    assert_int_equal(stored->status, made->fails ? STATUS_ERROR : STATUS_OK);
    assert_int_equal(stored->sample_count, made->runs - made->fails);
    for (size_t i = 0; i < stored->sample_count; i++) {
        const double *metrics = stored->samples[i].metrics;
        assert_true(fabs(metrics[COLUMN_SECONDS] / made->seconds[i] - 1) < 1e-14);
        if (counter < 0)
            continue;
        const double value = metrics[output_column((size_t)counter)];
        assert_true(isnan(made->counter[i]) ? isnan(value) : value == made->counter[i]);
    }
}

/* Each is what stands before and after the parameter. */
static const char *const commands[MOST_KINDS][2] = {
    {"dd bs=1M count=", "00"}, {"=sum 10,1", "1 é"}, {"./run 2", " -n 21"}};

static void add_result(struct buffer *json, const struct made_run *run, size_t kind, size_t size)
{
    const struct made_case *made = &run->cases[kind][size];
    buffer_format(json, "{\"command\": \"%s%s%s\", \"parameters\": {\"n\": \"%s\"}, \"times\": [",
                  commands[kind][0], size_of(run, size), commands[kind][1], size_of(run, size));
    for (size_t i = 0; i < made->runs; i++)
        buffer_format(json, "%s%.17g", i ? ", " : "", made->seconds[i]);
    buffer_add(json, "], \"exit_codes\": [");
    for (size_t i = 0; i < made->runs; i++)
        buffer_format(json, "%s%d", i ? ", " : "", made->fails && i + 1 == made->runs);
    buffer_add(json, "]}");
}

static void write_hyperfine(const struct made_run *run, bool by_kind, struct buffer *json)
{
    buffer_add(json, "{\"results\": [");
    if (run->has_reference)
        buffer_add(json, "{\"command\": \"reference\", \"times\": [1]},");
    for (size_t i = 0; i < run->kind_count * run->size_count; i++) {
        buffer_add(json, i ? ",\n" : "");
        add_result(json, run, by_kind ? i / run->size_count : i % run->kind_count,
                   by_kind ? i % run->size_count : i / run->kind_count);
    }
    buffer_add(json, "]}");
}

UNIT_TEST(hyperfine_runs_come_back)
{
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct dice dice = {.seed = seed};
        const struct made_run run = make_run(&dice);
        struct buffer json = {0};
        struct samples samples;
        write_hyperfine(&run, one_in(&dice, 2), &json);
        import_and_read(&json, "made", &samples);
        assert_int_equal(samples.case_count, run.kind_count * run.size_count + run.has_reference);
        REQUIRE(run.kind_count <= MOST_KINDS, "too many commands");
        for (size_t kind = 0; kind < run.kind_count; kind++) {
            char name[64];
            (void)snprintf(name, sizeof name, "%s{n}%s", commands[kind][0], commands[kind][1]);
            for (size_t size = 0; size < run.size_count; size++)
                expect_case(find_case(&samples, name, (const char *[]){size_of(&run, size)}, 1),
                            &run.cases[kind][size], -1);
        }
        samples_free(&samples);
    }
}

static const char *const benchmarks[MOST_KINDS] = {"BM_f<std::map<int, int>>", "BM_f/sorted",
                                                   "BM_f"};

static void add_entries(struct buffer *json, struct dice *dice, const struct made_run *run,
                        size_t kind, size_t size, double scale)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    const struct made_case *made = &run->cases[kind][size];
    for (size_t i = 0; i <= made->runs; i++) {
        const int unit = roll(dice, 0, 3);
        const bool is_mean = i == made->runs;
        buffer_format(json,
                      "%s{\"run_name\": \"%s/%s/repeats:3/real_time/threads:%d\", \"threads\": %d, "
                      "\"run_type\": \"%s\", \"aggregate_name\": \"mean\", \"cpu_time\": 1, "
                      "\"error_occurred\": %s, \"time_unit\": \"%s\", \"real_time\": %.17g",
                      kind + size + i ? ",\n" : "", benchmarks[kind], size_of(run, size),
                      run->threads, run->threads, is_mean ? "aggregate" : "iteration",
                      made->fails && i + 1 == made->runs ? "true" : "false", units[unit],
                      is_mean ? 7 : made->seconds[i] * scale * pow(1000, unit));
        if (is_mean || isnan(made->counter[i]))
            buffer_add(json, ", \"flops\": NaN}");
        else
            buffer_format(json, ", \"flops\": %.16e}", made->counter[i]);
    }
}

UNIT_TEST(google_benchmark_runs_come_back)
{
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct dice dice = {.seed = seed};
        const struct made_run run = make_run(&dice);
        const bool is_new = one_in(&dice, 2);
        struct buffer json = {0};
        struct samples samples;
        buffer_format(&json, "{\"context\": {\"library_version\": \"%s\"}, \"benchmarks\": [",
                      is_new ? "v1.10.0" : "v1.8.5");
        for (size_t kind = 0; kind < run.kind_count; kind++)
            for (size_t size = 0; size < run.size_count; size++)
                add_entries(&json, &dice, &run, kind, size, is_new ? run.threads : 1);
        buffer_add(&json, "]}");
        import_and_read(&json, "BM_f", &samples);

        assert_int_equal(samples.case_count, run.kind_count * run.size_count);
        const char threads[] = {(char)('0' + run.threads), '\0'};
        const int flops = column_find("flops", samples.schema.outputs, samples.schema.output_count);
        assert_true(flops >= 0 || samples.sample_count == 0);
        for (size_t kind = 0; kind < run.kind_count; kind++)
            for (size_t size = 0; size < run.size_count; size++)
                expect_case(find_case(&samples, benchmarks[kind],
                                      (const char *[]){size_of(&run, size), threads}, 1),
                            &run.cases[kind][size], flops);
        samples_free(&samples);
    }
}

UNIT_TEST(a_file_that_is_cut_anywhere_is_refused)
{
    const struct made_run run = make_run(&(struct dice){.seed = 1});
    struct buffer whole = {0};
    write_hyperfine(&run, false, &whole);
    for (size_t length = 0; length < whole.length; length++) {
        struct speedup_error error;
        struct imported imported = {0};
        struct buffer part = {0};
        buffer_add_bytes(&part, whole.data, length);
        const bool splits_character = ((unsigned char)whole.data[length] & 0xc0) == 0x80;
        assert_false(import_bytes(&imported, &part, "cut.json", &error));
        ASSERT_CONTAINS(error.message,
                        splits_character ? "this is not text in UTF-8" : "this is not valid JSON");
        buffer_free(&part);
        import_free(&imported);
    }
    buffer_free(&whole);
}

UNIT_TEST(text_beyond_ascii_is_kept)
{
    /* The first and last characters of two, three and four bytes. */
    static const char edges[] = "\xc2\x80\xdf\xbf\xe0\xa0\x80\xef\xbf\xbf\xf0\x90\x80\x80"
                                "\xf4\x8f\xbf\xbf";
    struct speedup_error error;
    struct json_object *root = NULL;
    struct buffer json = {0};
    buffer_format(&json, "{\"Wałęsa\\\\é\": \"%s\"}", edges);
    ASSERT_OK(json_read(&json, "t", &root, &error), error);
    assert_string_equal(json_object_get_string(json_find(root, "Wałęsa\\é", json_type_string)),
                        edges);
    json_object_put(root);

    buffer_truncate(&json, 0);
    buffer_add(&json, "[\"é\",\n\"\\é\"]");
    assert_false(json_read(&json, "t", &root, &error));
    ASSERT_CONTAINS(error.message, "t:2: this is not valid JSON");
    buffer_free(&json);
}

enum { TABLE_COLUMNS = 4 };

/* How a table is saved. */
struct table_style {
    char separator;
    const char *line_end, *quote;
    int first_column;
};

static void add_line(struct buffer *text, const struct table_style *style,
                     const char *const cells[TABLE_COLUMNS])
{
    for (int i = 0; i < TABLE_COLUMNS; i++) {
        buffer_format(text, "%s%s%s", style->quote,
                      cells[(i + style->first_column) % TABLE_COLUMNS], style->quote);
        if (i + 1 < TABLE_COLUMNS)
            buffer_add_char(text, style->separator);
    }
    buffer_add(text, style->line_end);
}

static void tables_come_back_however_they_are_saved(void **state)
{
    static const char *const headers[][TABLE_COLUMNS] = {
        {"implementation", "size", "threads", "time"},
        {"Version", "size", "Num Threads", "Time (s)"},
        {"program", "size", "OMP_NUM_THREADS", "wall_seconds"}};
    static const char *const names[MOST_KINDS] = {"plain", "tiled, fast", "für"};
    (void)state;
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        struct dice dice = {.seed = seed};
        const struct made_run run = make_run(&dice);
        struct table_style style = {.separator = ",;\t"[roll(&dice, 0, 2)]};
        style.line_end = one_in(&dice, 2) ? "\r\n" : "\n";
        style.quote = style.separator == ',' || one_in(&dice, 2) ? "\"" : "";
        style.first_column = roll(&dice, 0, TABLE_COLUMNS - 1);
        struct buffer text = {0};
        buffer_add(&text, one_in(&dice, 3) ? "\xef\xbb\xbf" : "");
        buffer_add(&text, one_in(&dice, 3) ? "Timings, in March\n\n" : "");
        add_line(&text, &style, headers[roll(&dice, 0, 2)]);
        for (size_t i = 0; i < MOST_RUNS * run.kind_count * run.size_count; i++) {
            const size_t kind = i % run.kind_count;
            const size_t size = i / run.kind_count % run.size_count;
            const size_t round = i / run.kind_count / run.size_count;
            char time[32];
            (void)snprintf(time, sizeof time, "%.17e", run.cases[kind][size].seconds[round]);
            time[1] = style.separator == ';' ? ',' : '.';
            if (round < run.cases[kind][size].runs)
                add_line(&text, &style,
                         (const char *[]){names[kind], size_of(&run, size), "2", time});
        }
        struct samples samples;
        import_and_read(&text, "made", &samples);
        assert_int_equal(samples.case_count, run.kind_count * run.size_count);
        for (size_t i = 0; i < samples.case_count; i++) {
            const struct made_case *made = &run.cases[i % run.kind_count][i / run.kind_count];
            const struct stored_case *stored = &samples.cases[i];
            assert_string_equal(stored->implementation, names[i % run.kind_count]);
            assert_int_equal(stored->processors, 2);
            assert_int_equal(stored->sample_count, made->runs);
            for (size_t j = 0; j < made->runs; j++)
                assert_true(stored->samples[j].metrics[COLUMN_SECONDS] == made->seconds[j]);
        }
        samples_free(&samples);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hyperfine_runs_come_back),
        cmocka_unit_test(google_benchmark_runs_come_back),
        cmocka_unit_test(tables_come_back_however_they_are_saved),
        cmocka_unit_test(a_file_that_is_cut_anywhere_is_refused),
        cmocka_unit_test(text_beyond_ascii_is_kept),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
