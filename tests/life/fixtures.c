#include "fixtures.h"

#include "base/number.h"
#include "life/grid.h"
#include "life/parameters.h"
#include "life/rule.h"
#include "life/soup.h"
#include "support/unit.h"

struct speedup_value value_of(enum speedup_type type, const char *text)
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
        problem.values[i] = value_of(life_parameters[i].type, life_parameters[i].default_value);
    return problem;
}

struct life_rule rule_of(const char *text, int radius)
{
    struct life_rule rule;
    struct speedup_error error;
    ASSERT_OK(life_rule_parse(text, radius, &rule, &error), error);
    return rule;
}

struct life_grid soup_of(const struct life_problem *problem)
{
    struct speedup_error error;
    struct life_grid grid;
    ASSERT_OK(life_grid_create(&grid, problem->width, problem->height, &error), error);
    ASSERT_OK(life_soup_draw(problem, &grid, &error), error);
    return grid;
}
