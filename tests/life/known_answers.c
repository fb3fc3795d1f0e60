#include "known_answers.h"

#include "base/csv.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/number.h"
#include "life/parameters.h"
#include "life/workload.h"
#include "support/unit.h"

/* The file's columns: the seed, then parameters, then the results. */
enum { SEED, FIRST_PARAMETER, POPULATION = 9, CRC32, FIELD_COUNT };
static const enum life_parameter parameter_columns[] = {
    LIFE_WIDTH,    LIFE_HEIGHT,  LIFE_RADIUS, LIFE_RULE,
    LIFE_BOUNDARY, LIFE_DENSITY, LIFE_NOISE,  LIFE_GENERATIONS,
};

struct check {
    const struct speedup_implementation *implementation;
    struct life_tuning tuning;
    int rows;
};

static struct speedup_value parse_value(enum speedup_type type, const char *text)
{
    struct speedup_value value = {.is_set = text && *text, .text = text};
    if (value.is_set && type == SPEEDUP_INTEGER)
        assert_true(number_parse_integer(text, &value.integer));
    if (value.is_set && type == SPEEDUP_REAL)
        assert_true(number_parse_real(text, &value.real));
    return value;
}

struct speedup_problem default_problem(void)
{
    struct speedup_problem problem = {.seed = 1, .steps = 1};
    for (size_t i = 0; i < LIFE_PARAMETER_COUNT; i++)
        problem.values[i] = parse_value(life_parameters[i].type, life_parameters[i].default_value);
    return problem;
}

static struct speedup_case make_case(const struct speedup_problem *problem,
                                     struct life_tuning tuning)
{
    struct speedup_case request = {
        .problem = problem, .threads = tuning.threads, .cuda_cores = tuning.cuda_cores};
    memcpy(request.values, problem->values, sizeof request.values);
    if (tuning.threads_per_block > 0)
        request.values[LIFE_THREADS_PER_BLOCK] = speedup_integer(tuning.threads_per_block);
    if (tuning.blocks > 0)
        request.values[LIFE_BLOCKS] = speedup_integer(tuning.blocks);
    return request;
}

static bool compare(const struct speedup_output *output, const char *const *fields,
                    struct speedup_error *error)
{
    const int64_t population = output->columns[LIFE_POPULATION].integer;
    const char *crc32 = output->columns[LIFE_CRC32].text;
    if (population == parse_value(SPEEDUP_INTEGER, fields[POPULATION]).integer &&
        strcmp(crc32, fields[CRC32]) == 0)
        return true;
    return SPEEDUP_FAIL(error, "population %lld and crc32 %s, not %s and %s", (long long)population,
                        crc32, fields[POPULATION], fields[CRC32]);
}

static bool run_case(const struct check *check, const struct speedup_problem *problem,
                     const char *const *fields, struct speedup_error *error)
{
    const struct speedup_implementation *implementation = check->implementation;
    const struct speedup_case request = make_case(problem, check->tuning);
    struct speedup_output output = {0};
    void *state = NULL;
    const bool ok =
        implementation->open(&request, &state, error) && implementation->load(state, error) &&
        implementation->run(state, problem->steps, error) && implementation->fetch(state, error) &&
        implementation->output(state, &output, error) && compare(&output, fields, error);
    if (state)
        implementation->close(state);
    return ok;
}

static bool check_row(void *context, const struct csv_record *record, struct speedup_error *error)
{
    struct check *check = context;
    assert_int_equal(record->count, FIELD_COUNT);
    if (record->line == 1)
        return true;
    struct speedup_problem problem = default_problem();
    assert_true(number_parse_unsigned(record->fields[SEED], &problem.seed));
    for (size_t i = 0; i < SPEEDUP_COUNT(parameter_columns); i++)
        problem.values[parameter_columns[i]] = parse_value(
            life_parameters[parameter_columns[i]].type, record->fields[FIRST_PARAMETER + i]);

    const bool ok = life_workload.open_problem(&problem, error) &&
                    run_case(check, &problem, record->fields, error);
    if (problem.data)
        life_workload.close_problem(&problem);
    check->rows++;
    return ok;
}

const struct speedup_implementation *find_implementation(const char *name)
{
    const struct speedup_implementation *found = NULL;
    for (size_t i = 0; i < life_workload.implementation_count; i++)
        if (strcmp(life_workload.implementations[i]->name, name) == 0)
            found = life_workload.implementations[i];
    REQUIRE(found && !found->unavailable, "this build lacks %s", name);
    return found;
}

void check_known_answers(const char *implementation, struct life_tuning tuning)
{
    struct check check = {find_implementation(implementation), tuning, 0};
    const char *folder = getenv("TEST_CASES");
    REQUIRE(folder, "TEST_CASES must name the folder tests/cases");
    struct speedup_error error;
    struct arena arena = {0};
    struct buffer text = {0};
    const char *path = path_join(&arena, folder, "life-seeded.csv", &error);
    const bool ok = path && encoding_read_file(path, 1 << 20, &text, &error) &&
                    csv_read(text.data, text.length, ',', path, check_row, &check, &error);
    buffer_free(&text);
    arena_free(&arena);
    ASSERT_OK(ok, error);
    assert_true(check.rows > 0);
}
