#include "known_answers.h"

#include "base/csv.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/number.h"
#include "fixtures.h"
#include "life/parameters.h"
#include "life/workload.h"
#include "support/repetition.h"

struct check {
    const struct speedup_implementation *implementation;
    struct life_tuning tuning;
    struct arena arena;
    const char *folder;
    const char *names[16]; /* of the columns */
    int rows;
};

struct answer {
    const char *population, *crc32;
};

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

static bool compare(const struct speedup_output *output, const struct answer *answer,
                    struct speedup_error *error)
{
    const int64_t population = output->columns[LIFE_POPULATION].integer;
    const char *crc32 = output->columns[LIFE_CRC32].text;
    if (population == value_of(SPEEDUP_INTEGER, answer->population).integer &&
        strcmp(crc32, answer->crc32) == 0)
        return true;
    return SPEEDUP_FAIL(error, "population %lld and crc32 %s, not %s and %s", (long long)population,
                        crc32, answer->population, answer->crc32);
}

static bool run_case(const struct check *check, const struct speedup_problem *problem,
                     const struct answer *answer, struct speedup_error *error)
{
    const struct speedup_implementation *implementation = check->implementation;
    const struct speedup_case request = make_case(problem, check->tuning);
    struct speedup_output output;
    void *state = NULL;
    const bool ok =
        run_to_output(implementation, &request, problem->steps, &state, &output, error) &&
        compare(&output, answer, error);
    if (state)
        implementation->close(state);
    return ok;
}

static bool read_column_names(struct check *check, const struct csv_record *record,
                              struct speedup_error *error)
{
    assert_in_range(record->count, 3, SPEEDUP_COUNT(check->names));
    for (size_t i = 0; i < record->count; i++)
        if (!(check->names[i] = arena_copy(&check->arena, record->fields[i], error)))
            return false;
    return true;
}

static bool set_field(struct check *check, const char *name, const char *text,
                      struct speedup_problem *problem, struct speedup_error *error)
{
    if (strcmp(name, "seed") == 0)
        return number_parse_unsigned(text, &problem->seed) || SPEEDUP_FAIL(error, "bad seed");
    for (size_t i = 0; i < LIFE_PARAMETER_COUNT; i++) {
        if (strcmp(name, life_parameters[i].name) != 0)
            continue;
        problem->values[i] = value_of(life_parameters[i].type, text);
        if (life_parameters[i].type != SPEEDUP_PATH)
            return true;
        problem->values[i].path = path_join(&check->arena, check->folder, text, error);
        return problem->values[i].path != NULL;
    }
    return SPEEDUP_FAIL(error, "unknown column %s", name);
}

/* A row holds the seed and parameters, by name, and then the answer. */
static bool check_row(void *context, const struct csv_record *record, struct speedup_error *error)
{
    struct check *check = context;
    if (record->line == 1)
        return read_column_names(check, record, error);
    const size_t inputs = record->count - 2;
    const struct answer answer = {record->fields[inputs], record->fields[inputs + 1]};
    struct speedup_problem problem = default_problem();
    for (size_t i = 0; i < inputs; i++)
        if (!set_field(check, check->names[i], record->fields[i], &problem, error))
            return false;

    const bool ok =
        life_workload.open_problem(&problem, error) && run_case(check, &problem, &answer, error);
    if (problem.data)
        life_workload.close_problem(&problem);
    check->rows++;
    return ok;
}

static void check_file(struct check check, const char *name)
{
    const char *cases = getenv("TEST_CASES");
    REQUIRE(cases, "TEST_CASES must name the folder tests/cases");
    struct speedup_error error;
    struct buffer text = {0};
    const char *path = path_join(&check.arena, cases, name, &error);
    check.folder = path ? path_folder(&check.arena, path, &error) : NULL;
    const bool ok = check.folder && encoding_read_file(path, 1 << 20, &text, &error) &&
                    csv_read(text.data, text.length, ',', path, check_row, &check, &error);
    buffer_free(&text);
    arena_free(&check.arena);
    ASSERT_OK(ok, error);
    assert_true(check.rows > 0);
}

void check_known_answers(const char *implementation, struct life_tuning tuning)
{
    const struct check check = {
        .implementation = find_implementation(&life_workload, implementation), .tuning = tuning};
    check_file(check, "life-seeded.csv");
    check_file(check, "life/cases.csv");
}
