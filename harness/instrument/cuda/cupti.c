/* Finds a CUPTI library. */
#include "instrument/cuda/cupti.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Patterns for glob: from the folder of libcudart, in pip's packages or a toolkit; from a toolkit.
 */
#define NEAR_RUNTIME "{.,../../cuda_cupti/lib,{..,../../..}/extras/CUPTI/lib64}"
#define IN_TOOLKIT "{lib64,lib,targets/*/lib,extras/CUPTI/lib64}"

static const char *const sonames[] = {"13",   "12",   "11.8", "11.7", "11.6", "11.5",
                                      "11.4", "11.3", "11.2", "11.1", "11.0", NULL};

/* A library that is of no use stays open, since it may have started a thread. */
static bool load(struct cupti *cupti, const char *path)
{
    void *library = dlopen(path, RTLD_LAZY);
    if (!library)
        return false;
    void *const functions[] = {
        dlsym(library, "cuptiActivityRegisterCallbacks"),
        dlsym(library, "cuptiActivityEnable"),
        dlsym(library, "cuptiActivityEnableContext"),
        dlsym(library, "cuptiActivityDisable"),
        dlsym(library, "cuptiActivityFlushAll"),
        dlsym(library, "cuptiActivityGetNextRecord"),
        dlsym(library, "cuptiActivityGetNumDroppedRecords"),
    };
    _Static_assert(sizeof functions == sizeof *cupti, "a symbol for each function");
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (!functions[i])
            return false;
    memcpy(cupti, functions, sizeof functions);
    return true;
}

struct module_search {
    const char *name, *path;
};

static int match_module(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size;
    struct module_search *search = data;
    const char *file = strrchr(module->dlpi_name, '/');
    if (file && strncmp(file + 1, search->name, strlen(search->name)) == 0)
        search->path = module->dlpi_name;
    return 0;
}

/* The path of the library that was loaded last of those whose names start so, or NULL. */
static const char *find_module(const char *name)
{
    struct module_search search = {name, NULL};
    (void)dl_iterate_phdr(match_module, &search);
    return search.path;
}

bool cupti_find_loaded(struct cupti *cupti)
{
    const char *path = find_module("libcupti");
    return path && load(cupti, path);
}

static bool search(struct cupti *cupti, bool (*works)(void), const char *root, const char *folders)
{
    char pattern[PATH_MAX];
    glob_t found = {0};
    bool is_found = false;
    if (root && *root &&
        snprintf(pattern, sizeof pattern, "%s/%s/libcupti.so*", root, folders) < PATH_MAX &&
        glob(pattern, GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; !is_found && i < found.gl_pathc; i++)
            is_found = load(cupti, found.gl_pathv[i]) && works();
    globfree(&found);
    return is_found;
}

/* The one beside the program's runtime comes first: the program may yet load CUPTI itself, and
 * would be given ours if the sonames are equal. */
bool cupti_find_installed(struct cupti *cupti, bool (*works)(void))
{
    char path[PATH_MAX] = "";
    const char *runtime = find_module("libcudart");
    if (runtime)
        (void)snprintf(path, sizeof path, "%.*s", (int)(strrchr(runtime, '/') - runtime), runtime);
    if (search(cupti, works, path, NEAR_RUNTIME))
        return true;
    for (const char *const *version = sonames; *version; version++) {
        (void)snprintf(path, sizeof path, "libcupti.so.%s", *version);
        if (load(cupti, path) && works())
            return true;
    }
    return search(cupti, works, getenv("CUDA_HOME"), IN_TOOLKIT) ||
           search(cupti, works, getenv("CUDA_PATH"), IN_TOOLKIT) ||
           search(cupti, works, "/usr/local/cuda", IN_TOOLKIT);
}
