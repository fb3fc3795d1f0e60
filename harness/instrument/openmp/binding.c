#include "instrument/openmp/binding.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* Neither is wrapped. Every runtime has the first; LLVM's and Intel's have the second. */
#define IN_ANY_RUNTIME "omp_get_num_threads"
#define IN_LLVM_RUNTIME "__kmpc_fork_call"

_Thread_local const struct binding *binding_in_use, *binding_of_region;

static _Atomic(struct binding *) bindings;
static atomic_bool has_several_runtimes;

/* ---- Finding a module's runtime -------------------------------------------------------------- */

static struct link_map *module_at(const void *address, Dl_info *place)
{
    struct link_map *module = NULL;
    return address && dladdr1(address, place, (void **)&module, RTLD_DL_LINKMAP) ? module : NULL;
}

/* libgomp has two versions of each lock function, and before glibc 2.36 dlsym may give the old. */
static void *look_up(void *scope, const char *name)
{
    void *found = strstr(name, "_lock") ? dlvsym(scope, name, "OMP_3.0") : NULL;
    return found ? found : dlsym(scope, name);
}

static void *open_module(const struct link_map *module)
{
    return module && *module->l_name ? dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

static const struct link_map *runtime_in(void *scope)
{
    Dl_info place;
    return module_at(dlsym(scope, IN_ANY_RUNTIME), &place);
}

/* Among the module's own libraries. */
static const struct link_map *runtime_of(const struct link_map *module)
{
    void *handle = open_module(module);
    const struct link_map *runtime = handle ? runtime_in(handle) : NULL;
    if (handle)
        (void)dlclose(handle);
    return runtime;
}

static bool is_llvm(void *runtime)
{
    return runtime && dlsym(runtime, IN_LLVM_RUNTIME);
}

static bool is_loaded_before(const struct link_map *first, const struct link_map *second)
{
    while (second && second != first)
        second = second->l_prev;
    return second != NULL;
}

/* The loader prefers a global runtime to the module's own, if it was there first and has the
 * symbol versions that the module asks for; libgomp lacks LLVM's. The handle is never closed, so
 * that the functions stay where they are. */
static void *open_runtime(const struct link_map *module)
{
    const struct link_map *global = runtime_in(RTLD_NEXT);
    const struct link_map *own = runtime_of(module);
    if (own && own == module)
        return open_module(own);
    /* After a tail call, the return address may lie in a module that knows nothing of OpenMP. */
    for (const struct link_map *each = _r_debug.r_map; each && !own && !global; each = each->l_next)
        own = runtime_of(each);
    void *own_handle = open_module(own);
    void *global_handle = open_module(global);
    const bool prefers_global =
        is_loaded_before(global, module) && (is_llvm(global_handle) || !is_llvm(own_handle));
    return prefers_global || !own_handle ? global_handle : own_handle;
}

static void fill(struct binding *binding, const void *code)
{
#define AS_NAME(name, arguments, kind) #name,
    static const char *const names[FUNCTION_COUNT] = {RUNTIME_FUNCTIONS(AS_NAME)};
    Dl_info place;
    const struct link_map *module = module_at(code, &place);
    const bool has_range = module && (uintptr_t)code < (uintptr_t)module->l_ld;
    binding->start = has_range ? place.dli_fbase : code;
    binding->size = has_range ? (uintptr_t)module->l_ld - (uintptr_t)binding->start : 1;

    void *runtime = open_runtime(module);
    binding->has_runtime = runtime != NULL;
    binding->has_ompt = is_llvm(runtime);
    binding->is_runtime = module && runtime_of(module) == module;
    for (int i = 0; i < FUNCTION_COUNT; i++) {
        void *found = runtime ? look_up(runtime, names[i]) : NULL;
        memcpy(&binding->functions[i], &found, sizeof found);
        if (!found) /* a second runtime may have it, or a library of stubs */
            binding->functions[i] = instrument_next(names[i], runtime ? NULL : code);
    }
    for (enum function function = 0; function < FUNCTION_COUNT; function++)
        if (!binding->functions[function])
            binding->functions[function] = stand_in_for(function, binding);
    (void)dlerror(); /* the failures were ours */
}

static const struct binding *bind(const void *code)
{
    static struct binding spare; /* the call has to go somewhere, even without memory */
    const int saved = errno;
    struct binding *binding = calloc(1, sizeof *binding);
    fill(binding ? binding : &spare, code);
    errno = saved;
    if (!binding)
        return &spare;
    binding->next = bindings;
    while (!atomic_compare_exchange_weak(&bindings, &binding->next, binding))
        continue;
    return binding;
}

static const struct binding *find_bound(const void *code)
{
    const struct binding *found = bindings;
    while (found && !binding_covers(found, code))
        found = found->next;
    return found;
}

/* Where an outlined function returns to, if it ends with a tail call. Our data follows our code. */
static bool is_our_code(const void *code)
{
#pragma GCC visibility push(hidden)
    extern const char start[] __asm__("__ehdr_start");
#pragma GCC visibility pop
    return (uintptr_t)code >= (uintptr_t)start && (uintptr_t)code < (uintptr_t)&bindings;
}

/* If a region runs in a constructor under dlopen, a worker would wait for the loader's lock for
 * ever. So the thread that forks looks up all functions at once, and the team uses those for any
 * other module too, unless that may have another runtime. */
const struct binding *binding_search(const void *code)
{
    const struct binding *found = find_bound(code);
    if (!found && binding_of_region && (!has_several_runtimes || is_our_code(code)))
        return binding_of_region;
    return binding_in_use = found ? found : bind(code);
}

/* ---- Modules that come and go ---------------------------------------------------------------- */

struct survey {
    unsigned long long loads; /* by the loader, so far */
    int modules, runtimes;
};

static int survey_module(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size;
    struct survey *survey = data;
    if (survey->modules++ == 0 && module->dlpi_adds == survey->loads)
        return 1;
    survey->loads = module->dlpi_adds;
    const char *slash = strrchr(module->dlpi_name, '/');
    const char *name = slash ? slash + 1 : module->dlpi_name;
    survey->runtimes += strncmp(name, "libgomp", 7) == 0 || strncmp(name, "libiomp", 7) == 0 ||
                        strncmp(name, "libomp.", 7) == 0 || strncmp(name, "libomp-", 7) == 0;
    return 0;
}

const struct binding *binding_for_fork(const void *code)
{
    static atomic_ullong loads;
    struct survey survey = {.loads = loads};
    if (!binding_of_region && dl_iterate_phdr(survey_module, &survey) == 0) {
        has_several_runtimes = survey.runtimes > 1;
        for (struct binding *each = bindings; each; each = each->next)
            if (!each->has_runtime) /* it may have come since */
                each->size = 0;
        loads = survey.loads;
    }
    const struct binding *found = find_bound(code);
    return binding_in_use = found ? found : bind(code);
}

/* The next module may take this one's addresses, and have another runtime. */
EXPORTED int dlclose(void *handle)
{
    int (*const real)(void *) = (int (*)(void *))instrument_next("dlclose", NULL);
    const int result = real ? real(handle) : -1;
    Dl_info place;
    for (struct binding *each = bindings; each; each = each->next)
        if (each->size > 1 && !dladdr(each->start, &place)) /* generated code has no module */
            each->size = 0;
    return result;
}
