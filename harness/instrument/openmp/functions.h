/* The functions of OpenMP runtimes that are wrapped, as X(name, number of arguments, kind).
 * wrappers.c says what each kind does. Passing on too many arguments is harmless. */
#ifndef INSTRUMENT_OPENMP_FUNCTIONS_H
#define INSTRUMENT_OPENMP_FUNCTIONS_H

/* clang-format off */

/* A loop over `unsigned long long` has one more argument, for its direction. */
#define LOOP(X, schedule, arguments, ull_arguments) \
    X(GOMP_loop_##schedule##_start, arguments, call) \
    X(GOMP_loop_##schedule##_next, 2, dispatch) \
    X(GOMP_loop_ull_##schedule##_start, ull_arguments, call) \
    X(GOMP_loop_ull_##schedule##_next, 2, dispatch)

#define DOACROSS(X, start, arguments) \
    X(GOMP_loop_doacross_##start, arguments, call) \
    X(GOMP_loop_ull_doacross_##start, arguments, call)

#define GOMP_FUNCTIONS(X) \
    X(GOMP_parallel, 4, parallel) \
    X(GOMP_parallel_reductions, 4, parallel) \
    X(GOMP_parallel_sections, 5, parallel) \
    X(GOMP_parallel_loop_static, 8, parallel) \
    X(GOMP_parallel_loop_dynamic, 8, parallel) \
    X(GOMP_parallel_loop_guided, 8, parallel) \
    X(GOMP_parallel_loop_runtime, 7, parallel) \
    X(GOMP_parallel_loop_nonmonotonic_dynamic, 8, parallel) \
    X(GOMP_parallel_loop_nonmonotonic_guided, 8, parallel) \
    X(GOMP_parallel_loop_nonmonotonic_runtime, 7, parallel) \
    X(GOMP_parallel_loop_maybe_nonmonotonic_runtime, 7, parallel) \
    X(GOMP_parallel_start, 3, parallel_start) \
    X(GOMP_parallel_sections_start, 4, parallel_start) \
    X(GOMP_parallel_loop_static_start, 7, parallel_start) \
    X(GOMP_parallel_loop_dynamic_start, 7, parallel_start) \
    X(GOMP_parallel_loop_guided_start, 7, parallel_start) \
    X(GOMP_parallel_loop_runtime_start, 6, parallel_start) \
    X(GOMP_parallel_end, 1, parallel_end) \
    X(GOMP_barrier, 1, barrier) \
    X(GOMP_barrier_cancel, 1, barrier) \
    X(GOMP_loop_end, 1, barrier) \
    X(GOMP_loop_end_cancel, 1, barrier) \
    X(GOMP_sections_end, 1, barrier) \
    X(GOMP_sections_end_cancel, 1, barrier) \
    LOOP(X, static, 6, 7) \
    LOOP(X, dynamic, 6, 7) \
    LOOP(X, guided, 6, 7) \
    LOOP(X, runtime, 5, 6) \
    LOOP(X, nonmonotonic_dynamic, 6, 7) \
    LOOP(X, nonmonotonic_guided, 6, 7) \
    LOOP(X, nonmonotonic_runtime, 5, 6) \
    LOOP(X, maybe_nonmonotonic_runtime, 5, 6) \
    LOOP(X, ordered_static, 6, 7) \
    LOOP(X, ordered_dynamic, 6, 7) \
    LOOP(X, ordered_guided, 6, 7) \
    LOOP(X, ordered_runtime, 5, 6) \
    DOACROSS(X, static_start, 5) \
    DOACROSS(X, dynamic_start, 5) \
    DOACROSS(X, guided_start, 5) \
    DOACROSS(X, runtime_start, 4) \
    DOACROSS(X, start, 8) \
    X(GOMP_loop_start, 9, call) \
    X(GOMP_loop_ull_start, 10, call) \
    X(GOMP_loop_ordered_start, 9, call) \
    X(GOMP_loop_ull_ordered_start, 10, call) \
    X(GOMP_loop_end_nowait, 1, call) \
    X(GOMP_doacross_post, 1, call) \
    X(GOMP_doacross_ull_post, 1, call) \
    X(GOMP_doacross_wait, 16, call) /* variadic: an index for each loop of the nest */ \
    X(GOMP_doacross_ull_wait, 16, call) \
    X(GOMP_sections_start, 1, call) \
    X(GOMP_sections2_start, 3, call) \
    X(GOMP_sections_next, 1, call) \
    X(GOMP_sections_end_nowait, 1, call) \
    X(GOMP_single_start, 1, call) \
    X(GOMP_single_copy_start, 1, wait) \
    X(GOMP_single_copy_end, 1, wait) \
    X(GOMP_ordered_start, 1, call) \
    X(GOMP_critical_start, 1, critical) \
    X(GOMP_critical_end, 1, critical_end) \
    X(GOMP_critical_name_start, 1, critical) \
    X(GOMP_critical_name_end, 1, critical_end) \
    X(GOMP_atomic_start, 1, critical) \
    X(GOMP_atomic_end, 1, critical_end) \
    X(GOMP_task, 10, task) \
    X(GOMP_taskloop, 11, taskloop) \
    X(GOMP_taskloop_ull, 11, taskloop) \
    X(GOMP_taskwait, 1, wait) \
    X(GOMP_taskwait_depend, 1, wait) \
    X(GOMP_taskyield, 1, call) \
    X(GOMP_taskgroup_start, 1, call) \
    X(GOMP_taskgroup_end, 1, wait) \
    X(GOMP_workshare_task_reduction_unregister, 1, wait)

/* The names that end in an underscore are Fortran's. */
#define LOCK_FUNCTIONS(X, verb, kind) \
    X(omp_##verb##_lock, 1, kind) \
    X(omp_##verb##_lock_, 1, kind) \
    X(omp_##verb##_nest_lock, 1, kind) \
    X(omp_##verb##_nest_lock_, 1, kind)

#define DISPATCH(X, type) \
    X(__kmpc_dispatch_init_##type, 7, call) \
    X(__kmpc_dispatch_next_##type, 6, dispatch) \
    X(__kmpc_dispatch_fini_##type, 2, call)

/* The calls of LLVM's and Intel's runtimes whose start and end OMPT does not both report. */
#define KMPC_FUNCTIONS(X) \
    DISPATCH(X, 4) DISPATCH(X, 4u) DISPATCH(X, 8) DISPATCH(X, 8u) \
    X(__kmpc_critical, 3, critical) \
    X(__kmpc_critical_with_hint, 4, critical) \
    X(__kmpc_end_critical, 3, critical_end) \
    X(__kmpc_ordered, 2, call) \
    X(__kmpc_end_ordered, 2, call) \
    X(__kmpc_doacross_wait, 3, call) \
    X(__kmpc_doacross_post, 3, call) \
    X(__kmpc_omp_task_alloc, 6, call) \
    X(__kmpc_omp_task, 3, call) \
    X(__kmpc_omp_task_with_deps, 7, call) \
    X(__kmpc_omp_task_begin_if0, 3, call) \
    X(__kmpc_omp_task_complete_if0, 3, call) \
    X(__kmpc_omp_wait_deps, 6, wait) \
    X(__kmpc_omp_taskwait_deps_51, 7, wait) \
    X(__kmpc_taskloop, 11, call) \
    X(__kmpc_taskloop_5, 16, call)

#define WRAPPED_FUNCTIONS(X) \
    GOMP_FUNCTIONS(X) KMPC_FUNCTIONS(X) \
    LOCK_FUNCTIONS(X, set, lock) LOCK_FUNCTIONS(X, test, lock) LOCK_FUNCTIONS(X, unset, unlock)

/* With those that we only call. */
#define RUNTIME_FUNCTIONS(X) \
    WRAPPED_FUNCTIONS(X) X(omp_get_thread_num, 0, none) X(omp_get_num_threads, 0, none)

/* clang-format on */

#endif
