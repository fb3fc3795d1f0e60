/* Stands in front of MPI's functions, under all their names.
 *
 * A call may pass several wrappers: from Fortran's binding to MPI_ or PMPI_, or from the program's
 * own tool to PMPI_. The first gives the caller, and the first in C measures. */
#include "instrument/mpi/call.h"
#include "instrument/mpi/functions.h"
#include "instrument/mpi/library.h"

/* No function takes more, with Fortran's error code and lengths of strings. Words that the caller
 * did not pass are whatever its registers and stack held, and nobody uses them. */
#define PARAMETERS                                                                          \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, \
        word l, word m, word n
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n

enum { ERROR_OTHER = 16 };

struct wrapper {
    const char *name;
    const struct mpi_function *function; /* NULL in Fortran */
    any_function *_Atomic next;
};

static _Thread_local const char *outermost_caller;
static _Thread_local bool is_measuring;

/* mpi4py calls MPI_X_c if it finds that name, and it finds ours even where MPI has only MPI_X. */
static any_function *find_next(const struct wrapper *wrapper, const char *caller)
{
    any_function *next = library_find(wrapper->name, caller);
    return next || !wrapper->function ? next : library_find(wrapper->function->name, caller);
}

static int pass_on(struct wrapper *wrapper, word *w, const char *caller)
{
    if (!wrapper->next)
        wrapper->next = find_next(wrapper, caller);
    int (*const next)(PARAMETERS) = (int (*)(PARAMETERS))wrapper->next;
    return next ? next(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11],
                       w[12], w[13])
                : ERROR_OTHER;
}

static int measure(struct wrapper *wrapper, word *arguments)
{
    struct mpi_call call; /* too large to clear each time */
    call.function = wrapper->function;
    call.arguments = arguments;
    is_measuring = true;
    collector_enter(&call);
    const int result = pass_on(wrapper, arguments, outermost_caller);
    collector_leave(&call, outermost_caller, result == 0);
    is_measuring = false;
    return result;
}

__attribute__((noinline)) static int intercept(struct wrapper *wrapper, word *arguments,
                                               const char *caller)
{
    if (is_measuring || !instrument_is_on())
        return pass_on(wrapper, arguments, caller);
    const char *const outer = outermost_caller;
    outermost_caller = outer ? outer : caller;
    const int result =
        wrapper->function ? measure(wrapper, arguments) : pass_on(wrapper, arguments, caller);
    outermost_caller = outer;
    return result;
}

#define WRAP(symbol, described)                                                       \
    EXPORTED int symbol(PARAMETERS);                                                  \
    int symbol(PARAMETERS)                                                            \
    {                                                                                 \
        static struct wrapper wrapper = {#symbol, .function = (described)};           \
        return intercept(&wrapper, (word[]){ARGUMENTS}, __builtin_return_address(0)); \
    }

#define WRAP_USUAL_NAMES(Name, lower, its_role, ...)                            \
    static const struct mpi_function function_##Name = {"MPI_" #Name, its_role, \
                                                        .handle = __VA_ARGS__}; \
    WRAP(MPI_##Name, &function_##Name)                                          \
    WRAP(PMPI_##Name, &function_##Name)                                         \
    WRAP(mpi_##lower##_, NULL)                                                  \
    WRAP(mpi_##lower##_f08_, NULL)                                              \
    WRAP(mpi_##lower##_f08ts_, NULL)

#define WRAP_ALL_NAMES(Name, lower, ...)       \
    WRAP_USUAL_NAMES(Name, lower, __VA_ARGS__) \
    WRAP(MPI_##Name##_c, &function_##Name)     \
    WRAP(PMPI_##Name##_c, &function_##Name)

FUNCTIONS_WITH_COUNTS(WRAP_ALL_NAMES)
OTHER_FUNCTIONS(WRAP_USUAL_NAMES)
