/* Evaluates the config's expressions for one case. */
#include "runner/kernel/kernel.h"

#include "base/error.h"
#include "base/file.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* Far beyond any memory, and small enough that no sum of sizes overflows. */
#define LARGEST_COUNT (INT64_C(1) << 50)

enum { USUAL_BELOW = 256 };

struct scope {
    struct runner *runner;
    struct kernels *kernels;
    struct placeholders texts;
    struct operand values[SPEEDUP_MAX_PARAMETERS];
    parameter_set known;
    bool may_skip; /* whether a fault that depends on tuning costs only this case */
    struct speedup_error *error;
};

/* For an error that has its line already. Always false. */
static bool fail_by(const struct scope *scope, parameter_set names)
{
    scope->error->skip = scope->may_skip && (names & scope->kernels->tuning);
    return false;
}

SPEEDUP_PRINTF(3)
static bool refuse(const struct scope *scope, const struct expression *expression,
                   const char *format, ...)
{
    struct speedup_error *error = scope->error;
    va_list arguments;
    va_start(arguments, format);
    *error = (struct speedup_error){.skip = false};
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    (void)expression_blame(expression, scope->values, error);
    return fail_by(scope, expression->names);
}

/* A truth value counts as 0 or 1, as it does in C. */
static bool evaluate(const struct scope *scope, const struct expression *expression,
                     struct operand *result)
{
    const parameter_set missing = expression->names & ~scope->known;
    if (missing)
        return NODE_FAIL(expression->node, scope->error, "%s has no value here",
                         scope->texts.names[__builtin_ctz(missing)]);
    if (!expression_evaluate(expression, scope->values, result, scope->error))
        return fail_by(scope, expression->names);
    if (result->type == SPEEDUP_BOOLEAN)
        *result = (struct operand){SPEEDUP_INTEGER, result->integer, (double)result->integer, NULL};
    return result->type != SPEEDUP_TEXT || refuse(scope, expression, "this must be a number");
}

/* Leaves *value as it is if there is no expression. */
static bool evaluate_whole(const struct scope *scope, const struct expression *expression,
                           const char *what, int64_t minimum, int64_t maximum, int64_t *value)
{
    struct operand result;
    if (!expression->node)
        return true;
    if (!evaluate(scope, expression, &result))
        return false;
    *value = result.integer;
    return (result.type == SPEEDUP_INTEGER && *value >= minimum && *value <= maximum) ||
           refuse(scope, expression,
                  "%s must be a whole number from %" PRId64 " to %" PRId64 ", not %s", what,
                  minimum, maximum, number_exact(result.real).text);
}

static bool evaluate_element(const struct scope *scope, const struct expression *expression,
                             struct call_argument *argument)
{
    const struct element_row *row = &element_rows[argument->type];
    struct operand result;
    int64_t whole = 0;
    if (!expression->node)
        return true;
    if (!row->is_real) {
        const bool ok =
            evaluate_whole(scope, expression, argument->name, row->minimum, row->maximum, &whole);
        argument->value = element_of_integer(argument->type, whole);
        return ok;
    }
    if (!evaluate(scope, expression, &result))
        return false;
    argument->value = element_of_real(argument->type, result.real);
    return argument->type != ELEMENT_FLOAT || isfinite(argument->value.f32) ||
           refuse(scope, expression, "that is too large for a float");
}

static bool find_file(struct scope *scope, const struct node *node, parameter_set count_names,
                      struct call_argument *argument)
{
    struct runner *runner = scope->runner;
    struct speedup_error *error = scope->error;
    const char *name = placeholders_expand(&scope->texts, node, &runner->scratch, error);
    if (!name)
        return false;
    const struct path path = path_in(runner->config->folder, name);
    struct stat status;
    if (stat(path.text, &status) != 0 || access(path.text, R_OK) != 0)
        error_from_errno(error, "cannot read %s", name);
    else if (!S_ISREG(status.st_mode))
        speedup_set_error(error, NULL, false, "%.300s is not a file", name);
    else if ((uint64_t)status.st_size != argument_bytes(argument))
        speedup_set_error(error, NULL, false,
                          "%.300s has %jd bytes, but %" PRIu64 " raw values of type %s take %zu",
                          name, (intmax_t)status.st_size, argument->count,
                          element_names[argument->type], argument_bytes(argument));
    else {
        memcpy(argument->file, path.text, strlen(path.text)); /* it has been found, so it fits */
        struct kernels *kernels = scope->kernels;
        kernels->files.owner = NULL;
        return hash_table_has(&kernels->file_paths, path.text) ||
               (hash_table_intern(&kernels->file_paths, path.text, error) &&
                file_list_add(&kernels->files, name, path.text, error));
    }
    node_blame(node, error);
    return fail_by(scope, count_names | placeholders_named_by(&scope->texts, node));
}

static bool evaluate_argument(struct scope *scope, size_t index, struct kernel_call *call)
{
    const struct argument_config *config = &scope->runner->config->arguments[index];
    const struct argument_expressions *expressions = &scope->kernels->arguments[index];
    const struct element_row *row = &element_rows[config->type];
    struct call_argument *argument = &call->arguments[index];
    (void)snprintf(argument->name, sizeof argument->name, "%s", config->node->key);
    argument->type = config->type;
    argument->is_array = config->count != NULL;
    argument->is_output = config->output;
    argument->fill_kind = config->fill_kind;
    int64_t count = 0;
    int64_t below = row->is_real ? 0 : USUAL_BELOW;
    if (!evaluate_element(scope, &expressions->value, argument) ||
        !evaluate_whole(scope, &expressions->count, "count", config->output, LARGEST_COUNT,
                        &count) ||
        !evaluate_whole(scope, &expressions->below, "below", 1,
                        row->maximum + (row->maximum < INT64_MAX), &below))
        return false;
    if (!argument->is_array)
        return true;
    argument->count = (uint64_t)count;
    argument->below = (uint64_t)below;
    argument->offset = call->image_bytes + GUARD_BYTES;
    argument->expected_offset = argument->is_output ? call->expected_bytes : 0;
    call->image_bytes = argument_end(argument);
    call->expected_bytes += argument->is_output ? guard_round_up(argument_bytes(argument)) : 0;

    const double memory = scope->runner->machine->memory_bytes;
    if ((double)call->image_bytes > memory)
        return refuse(scope, &expressions->count,
                      "with %s the arrays need %s of memory, and there is %s", argument->name,
                      number_bytes((double)call->image_bytes).text, number_bytes(memory).text);
    return argument->fill_kind != FILL_FILE ||
           find_file(scope, config->fill, expressions->count.names, argument);
}

static bool evaluate_shape(struct scope *scope, const struct kernel *kernel,
                           struct kernel_call *call)
{
    int64_t shared_bytes = 0;
    double threads = 1;
    scope->may_skip = true;
    for (unsigned i = 0; i < SHAPE_DIMENSIONS; i++) {
        int64_t grid = 1;
        int64_t block = 1;
        if (!evaluate_whole(scope, &kernel->grid[i], "grid", 1, INT32_MAX, &grid) ||
            !evaluate_whole(scope, &kernel->block[i], "block", 1, INT32_MAX, &block))
            return false;
        call->grid[i] = (size_t)grid;
        call->block[i] = (size_t)block;
        call->dimensions += kernel->grid[i].node || kernel->block[i].node;
        threads *= (double)block;
    }
    const size_t most = kernel->target->largest_block;
    if (most > 0 && threads > (double)most) {
        (void)NODE_FAIL(kernel->config->block, scope->error,
                        "a block of %.0f threads is more than the limit of %zu", threads, most);
        scope->error->skip = true;
        return false;
    }
    const bool ok =
        evaluate_whole(scope, &kernel->shared_bytes, "shared_bytes", 0, INT32_MAX, &shared_bytes);
    call->shared_bytes = (size_t)shared_bytes;
    return ok;
}

/* NaN without an expression, or for a kernel that lacks a tuning parameter of it. */
static bool evaluate_amount(const struct scope *scope, const struct expression *expression,
                            double *amount)
{
    struct operand result;
    *amount = NAN;
    if (!expression->node || expression->names & ~scope->known)
        return true;
    if (!evaluate(scope, expression, &result))
        return false;
    *amount = result.real;
    return *amount >= 0 ||
           refuse(scope, expression, "%s cannot be negative", expression->node->key);
}

static bool check_macros(const struct scope *scope, const struct kernel *kernel)
{
    const struct config *config = scope->runner->config;
    const struct placeholders *texts = &scope->texts;
    const parameter_set in_source =
        kernel->macros | placeholders_named_by(texts, kernel->config->function);
    for (size_t p = 0; p < texts->threads; p++) {
        if (parameter_set_has(in_source & scope->known, p) &&
            !unit_check_value(texts->names[p], texts->values[p], scope->error)) {
            const struct node *listed = node_find(config->params, texts->names[p]);
            node_blame(listed ? listed : node_find(config->derived, texts->names[p]), scope->error);
            return fail_by(scope, parameter_bit(p));
        }
    }
    return true;
}

bool call_evaluate(struct runner *runner, const struct kernel *kernel,
                   const struct speedup_value *values, int threads, struct speedup_error *error)
{
    const struct config *config = runner->config;
    struct kernels *kernels = runner->state;
    struct scope scope = {runner, kernels, kernels->names, .may_skip = config->search.node != NULL,
                          .error = error};
    placeholders_bind(&scope.texts, values, threads, config->seed);
    for (size_t p = 0; p <= scope.texts.threads; p++) {
        if (!scope.texts.values[p])
            continue;
        scope.values[p] = operand_parse(scope.texts.values[p]);
        scope.known |= parameter_bit(p);
    }

    struct kernel_call *call = memset(kernels->call, 0, call_size(config->argument_count));
    call->argument_count = config->argument_count;
    call->is_cold = config->is_cold;
    call->host_memory_bytes = runner->machine->memory_bytes;
    const struct node *node = kernel->config->device;
    const char *device =
        node ? placeholders_expand(&scope.texts, node, &runner->scratch, error) : "";
    if (!device)
        return false;
    (void)snprintf(call->device, sizeof call->device, "%s", device);
    (void)snprintf(call->implementation, sizeof call->implementation, "%s", kernel->config->name);
    for (size_t i = 0; i < call->argument_count; i++)
        if (!evaluate_argument(&scope, i, call))
            return false;
    return check_macros(&scope, kernel) &&
           evaluate_amount(&scope, &kernels->flops, &kernels->flop_count) &&
           evaluate_amount(&scope, &kernels->bytes, &kernels->byte_count) &&
           evaluate_shape(&scope, kernel, call);
}
