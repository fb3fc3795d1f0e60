/* Kernels in C and C++, which the system's compiler turns into shared objects. */
#include "runner/kernel/kernel.h"

#include "base/error.h"
#include "base/file.h"
#include "base/library.h"

#include <fenv.h>
#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

/* Unmapped on either side of the arrays, so that an index which misses the guards too faults. */
enum { MARGIN_BYTES = 1 << 28 };

/* The linker leaves a function that is only declared to the loader. */
static void require_definition(struct build_job *job, const struct kernel_unit *unit,
                               const char *program)
{
    static const char sign[] = "undefined symbol: ";
    void *library = dlopen(program, RTLD_NOW | RTLD_LOCAL);
    const char *missing = library ? NULL : strstr(dlerror(), sign);
    if (missing && strcmp(missing + strlen(sign), unit->function) == 0)
        signature_refuse_function(job, unit, "it is only declared");
    if (library)
        (void)dlclose(library); /* the fork is about to end anyway */
}

static bool compile(struct build_job *job, const struct kernel_unit *unit,
                    struct speedup_error *error)
{
    struct arena *arena = &job->runner->scratch;
    const struct backend *backend = NULL;
    const struct path source = path_in(job->build->folder, unit->is_cxx ? "unit.cc" : "unit.c");
    const struct path program = path_in(job->build->folder, BUILT_PROGRAM);
    const struct buffer text = {(char *)unit->text, .length = strlen(unit->text)};
    if (!implementation_backend(unit->program->name, &backend, error) ||
        !file_write(source.text, &text, error))
        return false;
    /* With hidden symbols, its functions are inlined as in a program, and none is taken for libc's.
     * The user's flags come later, and so win. */
    const char *const system = unit->is_cxx ? "c++" : "cc";
    const char *const first[] = {
        unit->compiler ? unit->compiler : system,
        "-O3",
        backend->is_serial ? "-fopenmp-simd" : "-fopenmp",
        "-gdwarf-4", /* in version 5, addr2line misses the file that #line names */
        job->runner->config->explain ? "-g1" : "-g0",
        "-pipe",
        "-shared",
        "-fPIC",
        "-fvisibility=hidden",
        "-iquote",
        unit->source_folder,
        "-o",
        program.text,
        source.text};
    struct words words = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < SPEEDUP_COUNT(first); i++)
        ok = words_add(arena, &words, first[i], error);
    /* Warnings go only to the log, and -w would turn off the check of the arguments too. */
    for (size_t i = 0; ok && i < unit->flags.count; i++)
        ok = strcmp(unit->flags.items[i], "-w") == 0 ||
             words_add(arena, &words, unit->flags.items[i], error);
    ok = ok && words_add(arena, &words, "-lm", error) && words_add(arena, &words, NULL, error) &&
         build_run_step(job, words.items, unit->seconds, error);
    if (ok && job->outcome->has_failed)
        signature_blame(job, unit);
    else if (ok)
        require_definition(job, unit, program.text);
    return ok && file_remove(source.text, error);
}

/* As loading a program left them: -Ofast flushes subnormal numbers to zero. They are kept in the
 * program, since one that cannot be unloaded does not set them a second time. */
struct first_modes {
    bool are_known;
    fenv_t floating_point;
};
_Static_assert(sizeof(struct first_modes) <= HOST_ROOM_BYTES, "the program has room for them");

static struct {
    void *library;
    void (*entry)(void *const *values);
    struct first_modes *modes;
} loaded;

/* The worker's, before any program. */
static struct {
    int threads; /* 0 until they are known */
    int is_dynamic, levels, chunk;
    omp_sched_t schedule;
    fenv_t floating_point;
} usual;

/* Each thread takes its share of every array, as a static schedule would. Its pages then lie on its
 * own memory node, and in its own caches. */
static struct {
    size_t ends[MAX_ARGUMENTS]; /* in the image */
    size_t count;
} arrays;

static bool is_image(size_t bytes)
{
    return arrays.count > 0 && arrays.ends[arrays.count - 1] == bytes;
}

static bool open_host(const struct kernel_call *call, struct speedup_error *error)
{
    if (usual.threads == 0) {
        usual.threads = omp_get_max_threads();
        usual.is_dynamic = omp_get_dynamic();
        usual.levels = omp_get_max_active_levels();
        omp_get_schedule(&usual.schedule, &usual.chunk);
        if (fegetenv(&usual.floating_point) != 0)
            return SPEEDUP_FAIL(error, "cannot read the floating-point modes");
    }
    arrays.count = 0;
    for (size_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i].is_array)
            arrays.ends[arrays.count++] = argument_end(&call->arguments[i]);
    return true;
}

static size_t cache_bytes(void)
{
    const long bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
    return bytes > 0 ? (size_t)bytes : 0;
}

static void release(target_memory memory, size_t bytes)
{
    (void)munmap((char *)memory - MARGIN_BYTES, bytes + 2 * (size_t)MARGIN_BYTES);
}

static bool allocate(size_t bytes, target_memory *memory, struct speedup_error *error)
{
    char *start =
        mmap(NULL, bytes + 2 * (size_t)MARGIN_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return FAIL_NO_MEMORY(error);
    *memory = (void *)(start + MARGIN_BYTES);
    /* The arrays get the pages that malloc would give. For the rest, huge ones save page faults. */
    if (!is_image(bytes))
        (void)madvise(*memory, bytes, MADV_HUGEPAGE);
    return mprotect(*memory, bytes, PROT_READ | PROT_WRITE) == 0 || FAIL_NO_MEMORY(error);
}

static size_t end_of_part(size_t part, size_t bytes)
{
    return is_image(bytes) ? arrays.ends[part] : bytes;
}

static bool write_bytes(target_memory to, const void *from, size_t bytes,
                        struct speedup_error *error)
{
    (void)error;
#pragma omp parallel
    for (size_t start = 0, part = 0; start < bytes; start = end_of_part(part++, bytes)) {
#pragma omp for schedule(static) nowait
        for (size_t at = start; at < end_of_part(part, bytes); at += GUARD_BYTES)
            memcpy((char *)to + at, (const char *)from + at, GUARD_BYTES);
    }
    return true;
}

static bool copy(target_memory to, target_memory from, size_t bytes, struct speedup_error *error)
{
    return write_bytes(to, from, bytes, error);
}

static bool touch(target_memory memory, size_t bytes, struct speedup_error *error)
{
    enum { LINE_BYTES = 64 };
    (void)error;
#pragma omp parallel
    for (size_t start = 0, part = 0; start < bytes; start = end_of_part(part++, bytes)) {
#pragma omp for schedule(static) nowait
        for (size_t at = start; at < end_of_part(part, bytes); at += GUARD_BYTES)
            for (size_t line = 0; line < GUARD_BYTES; line += LINE_BYTES)
                (void)((const volatile char *)memory)[at + line];
    }
    return true;
}

static bool finish(struct speedup_error *error)
{
    (void)error;
    return true;
}

static const void *view(target_memory memory, size_t offset, size_t bytes,
                        struct speedup_error *error)
{
    (void)bytes;
    (void)error;
    return (const char *)memory + offset;
}

static bool set_modes(bool are_programs, struct speedup_error *error)
{
    int failures = 0;
    omp_set_num_threads(usual.threads);
    omp_set_dynamic(usual.is_dynamic);
    omp_set_max_active_levels(usual.levels);
    omp_set_schedule(usual.schedule, usual.chunk);
#pragma omp parallel reduction(+ : failures)
    failures += fesetenv(are_programs ? &loaded.modes->floating_point : &usual.floating_point) != 0;
    return failures == 0 || SPEEDUP_FAIL(error, "cannot set the floating-point modes");
}

static bool load(const struct kernel_call *call, struct speedup_error *error)
{
    static const char llvm_symbol[] = "__kmpc_fork_call";
    loaded.library = dlopen(path_in(call->folder, BUILT_PROGRAM).text, RTLD_NOW | RTLD_LOCAL);
    loaded.modes = loaded.library ? dlsym(loaded.library, HOST_ROOM) : NULL;
    if (!loaded.modes || !library_find(loaded.library, HOST_ENTRY, &loaded.entry))
        return SPEEDUP_FAIL(error, "cannot load it: %s", dlerror());
    if (!loaded.modes->are_known && fegetenv(&loaded.modes->floating_point) != 0)
        return SPEEDUP_FAIL(error, "cannot read the floating-point modes");
    loaded.modes->are_known = true;
    if (!set_modes(false, error))
        return false;
    /* Its regions would go to one runtime, and omp_get_thread_num to the other. */
    return !dlsym(loaded.library, llvm_symbol) || dlsym(RTLD_DEFAULT, llvm_symbol) ||
           SPEEDUP_FAIL(error,
                        "it needs LLVM's OpenMP, and speedup was built with GCC's; compile it "
                        "with gcc, or build speedup with clang");
}

static void unload(void)
{
    if (loaded.library)
        (void)dlclose(loaded.library); /* one that stays costs only memory */
    loaded.library = NULL;
}

static bool launch(const struct kernel_call *call, target_memory image, double *seconds,
                   struct speedup_error *error)
{
    (void)error;
    void *values[MAX_ARGUMENTS];
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct call_argument *argument = &call->arguments[i];
        values[i] =
            argument->is_array ? (char *)image + argument->offset : (void *)&argument->value;
    }
    loaded.entry(values);
    if (seconds)
        *seconds = 0;
    return true;
}

const struct target host_target = {
    .compiler = "cc",
    .compile = compile,
    .long_seconds = 0.1,
    .open = open_host,
    .cache_bytes = cache_bytes,
    .allocate = allocate,
    .release = release,
    .write = write_bytes,
    .copy = copy,
    .touch = touch,
    .finish = finish,
    .view = view,
    .load = load,
    .unload = unload,
    .set_modes = set_modes,
    .launch = launch,
};
