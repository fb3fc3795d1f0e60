/* Checks one implementation against cases/mlp.csv, which comes from a float64 reference.
 *
 *     test_known_answers IMPLEMENTATION generated|uci [MOST_UPDATES]
 *
 * MOST_UPDATES leaves out the cases in which weights times rows times epochs is larger. */
#include "base/csv.h"
#include "base/encoding.h"
#include "base/number.h"
#include "drive.h"
#include "mlp/setup.h"
#include "support/unit.h"

#include <limits.h>
#include <math.h>

enum field {
    SEED,
    DATASET,
    IGNORE,
    HIDDEN,
    EPOCHS,
    LEARNING_RATE,
    MOMENTUM,
    TRAIN_MSE,
    TEST_MSE,
    ACCURACY,
    FIELD_COUNT,
};

static const char *implementation;
static bool wants_uci;
static double most_updates = INFINITY;

static int thread_count(void)
{
    return strncmp(implementation, "openmp", strlen("openmp")) == 0 ? 2 : 1;
}

static double number_in(const struct csv_record *record, enum field field)
{
    double value = 0;
    REQUIRE(number_parse_real(record->fields[field], &value), "line %zu is bad", record->line);
    return value;
}

static void check_result(const struct csv_record *record, enum field field,
                         const struct speedup_value *result, double allowed)
{
    REQUIRE(result->is_set && fabs(result->real - number_in(record, field)) <= allowed,
            "line %zu, column %d: got %.7g for %s", record->line, (int)field + 1, result->real,
            record->fields[field]);
}

static void check_case(const struct csv_record *record, const struct speedup_problem *problem)
{
    const struct mlp_setup *setup = problem->data;
    struct speedup_output output;
    struct speedup_error error = {0};
    ASSERT_OK(run_repetition(implementation, problem, thread_count(), &output, &error), error);
    const struct speedup_value *results = output.columns;
    check_result(record, TRAIN_MSE, &results[MLP_TRAIN_MSE], 1e-3 * number_in(record, TRAIN_MSE));
    check_result(record, TEST_MSE, &results[MLP_TEST_MSE], 1e-3 * number_in(record, TEST_MSE));
    if (*record->fields[ACCURACY])
        check_result(record, ACCURACY, &results[MLP_ACCURACY],
                     1 / (double)setup->dataset.test.count + 5e-5);
    else
        assert_false(results[MLP_ACCURACY].is_set);
}

static bool visit_case(void *context, const struct csv_record *record, struct speedup_error *error)
{
    int *checked = context;
    assert_int_equal(record->count, FIELD_COUNT);
    const bool is_uci = strncmp(record->fields[DATASET], "sin", strlen("sin")) != 0;
    if (record->line == 1 || is_uci != wants_uci)
        return true;

    struct speedup_problem problem = named_problem(record->fields[DATASET]);
    problem.seed = (uint64_t)number_in(record, SEED);
    problem.values[MLP_IGNORE] = speedup_text(record->fields[IGNORE]);
    problem.values[MLP_HIDDEN] = speedup_text(record->fields[HIDDEN]);
    problem.values[MLP_EPOCHS] = speedup_integer((int64_t)number_in(record, EPOCHS));
    problem.values[MLP_LEARNING_RATE] = speedup_real(number_in(record, LEARNING_RATE));
    problem.values[MLP_MOMENTUM] = speedup_real(number_in(record, MOMENTUM));
    ASSERT_OK(mlp_workload.open_problem(&problem, error), *error);

    const struct mlp_setup *setup = problem.data;
    const double weights = (double)setup->problem.network.weight_count;
    if (weights * problem.work_per_step * (double)problem.steps <= most_updates) {
        check_case(record, &problem);
        ++*checked;
    } else {
        print_message("line %zu is left out as too slow\n", record->line);
    }
    mlp_workload.close_problem(&problem);
    return true;
}

UNIT_TEST(results_match_the_known_answers)
{
    const char *folder = getenv("TEST_CASES");
    REQUIRE(folder, "TEST_CASES is not set");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/mlp.csv", folder);

    struct speedup_error error = {0};
    struct buffer text = {0};
    int checked = 0;
    ASSERT_OK(encoding_read_file(path, 1 << 20, &text, &error), error);
    ASSERT_OK(csv_read(text.data, text.length, ',', path, visit_case, &checked, &error), error);
    assert_true(checked > 0);
    buffer_free(&text);
}

/* Says why, if the implementation cannot run here or the data set's file is absent. */
static bool must_skip(const char *dataset, struct speedup_error *reason)
{
    struct speedup_problem problem = named_problem(dataset);
    struct speedup_output output;
    problem.values[MLP_EPOCHS] = speedup_integer(0);
    if (mlp_workload.open_problem(&problem, reason) &&
        run_repetition(implementation, &problem, thread_count(), &output, reason) &&
        strcmp(problem.values[MLP_DATASET].text, dataset) != 0)
        speedup_set_error(reason, NULL, true, "no UCI file for %s; run 'make data'", dataset);
    if (problem.data)
        mlp_workload.close_problem(&problem);
    return reason->skip;
}

int main(int argc, char **argv)
{
    if (argc < 3 || (argc > 3 && !number_parse_real(argv[3], &most_updates))) {
        print_error("usage: %s IMPLEMENTATION generated|uci [MOST_UPDATES]\n", argv[0]);
        return 2;
    }
    implementation = argv[1];
    wants_uci = strcmp(argv[2], "uci") == 0;

    struct speedup_error reason = {0};
    if (wants_uci ? must_skip("cancer", &reason) || must_skip("car", &reason) ||
                        must_skip("spam", &reason)
                  : must_skip("sin1k", &reason))
        return skip_all(reason.message);
    const struct CMUnitTest tests[] = {cmocka_unit_test(results_match_the_known_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
