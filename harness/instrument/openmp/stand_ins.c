/* A program that looks for a runtime's function, by a weak symbol or dlsym, finds our wrapper even
 * if no library has the function. Then the wrapper calls a stand-in. Without us the program would
 * have skipped the call, or run the construct's body itself. */
#include "instrument/openmp/binding.h"

#include "instrument/openmp/events.h"
#include "instrument/openmp/thunks.h"

static long do_nothing(void)
{
    openmp_give_up("the program calls an OpenMP function that no library has");
    return 0;
}

static long succeed(void)
{
    (void)do_nothing();
    return 1;
}

static long run_body(outlined_function *body, void *data)
{
    (void)do_nothing();
    body(data);
    return 1; /* the size of the team */
}

any_function *stand_in_for(enum function function, const struct binding *binding)
{
    any_function *older = binding->functions[FUNCTION___kmpc_omp_wait_deps];
    switch (function) {
    case FUNCTION___kmpc_omp_taskwait_deps_51: /* it only adds a last argument */
        return older ? older : (any_function *)do_nothing;
    case FUNCTION_GOMP_parallel:
    case FUNCTION_GOMP_task:
        return (any_function *)run_body;
    case FUNCTION_GOMP_single_start:
    case FUNCTION_omp_test_lock:
    case FUNCTION_omp_test_lock_:
    case FUNCTION_omp_test_nest_lock:
    case FUNCTION_omp_test_nest_lock_:
    case FUNCTION_omp_get_num_threads:
        return (any_function *)succeed;
    default:
        return (any_function *)do_nothing;
    }
}
