#include "instrument/openmp/binding.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* Neither is wrapped. Every runtime has the first; LLVM's and Intel's have the second. */
#define IN_ANY_RUNTIME "omp_get_num_threads"
#define IN_LLVM_RUNTIME "__kmpc_fork_call"

_Thread_local const struct binding *binding_in_use;

static _Atomic(const struct binding *) bindings;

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
    binding->start = (uintptr_t)(has_range ? place.dli_fbase : code);
    binding->size = has_range ? (uintptr_t)module->l_ld - binding->start : 1;

    void *runtime = open_runtime(module);
    binding->has_ompt = is_llvm(runtime);
    binding->is_runtime = module && runtime_of(module) == module;
    for (int i = 0; i < FUNCTION_COUNT; i++) {
        void *found = runtime ? look_up(runtime, names[i]) : NULL;
        memcpy(&binding->functions[i], &found, sizeof found);
        if (!found) /* a second runtime may have it, or a library of stubs */
            binding->functions[i] = instrument_next(names[i], runtime ? NULL : code);
    }
    (void)dlerror(); /* the failures were ours */
}

/* All functions are looked up at once, by the thread that forks. A worker could wait for the
 * loader's lock for ever, if the region runs in a constructor under dlopen. */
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

const struct binding *binding_search(const void *code, enum function function, bool may_bind)
{
    const struct binding *found = bindings;
    while (found && (uintptr_t)code - found->start >= found->size)
        found = found->next;
    if (!found && !may_bind && binding_in_use && binding_in_use->functions[function])
        return binding_in_use;
    return binding_in_use = found ? found : bind(code);
}
