/* Registers us as the OMPT tool. A runtime takes only one, so the program's own becomes our guest:
 * we find and start it as the runtime would have. */
#include "instrument/openmp/ompt.h"

#include "instrument/openmp/binding.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

_Atomic(any_function *) ompt_guest_callbacks[OMPT_EVENT_LIMIT];
const struct binding *ompt_runtime;

static struct ompt_tool *guest;
static ompt_lookup *runtime_lookup;
static atomic_bool is_started;
static bool has_callbacks; /* the runtime gives us all that we need */

static int set_callback(enum ompt_event event, any_function *callback)
{
    return ((ompt_set_callback *)runtime_lookup("ompt_set_callback"))(event, callback);
}

/* ---- What the guest sees --------------------------------------------------------------------- */

static bool is_shared(enum ompt_event event)
{
    return has_callbacks && event < OMPT_EVENT_LIMIT && ompt_own_callbacks[event];
}

static int set_guest_callback(enum ompt_event event, any_function *callback)
{
    if (event < OMPT_EVENT_LIMIT)
        ompt_guest_callbacks[event] = callback;
    return is_shared(event) ? OMPT_SET_ALWAYS : set_callback(event, callback);
}

static int get_guest_callback(enum ompt_event event, any_function **callback)
{
    *callback = event < OMPT_EVENT_LIMIT ? ompt_guest_callbacks[event] : NULL;
    return *callback != NULL;
}

static any_function *guest_lookup(const char *name)
{
    if (strcmp(name, "ompt_set_callback") == 0)
        return (any_function *)set_guest_callback;
    if (strcmp(name, "ompt_get_callback") == 0)
        return (any_function *)get_guest_callback;
    return runtime_lookup(name);
}

/* ---- What the runtime sees ------------------------------------------------------------------- */

/* With only some of the events, the accounts would be wrong. */
static int initialize(ompt_lookup *lookup, int device, void *data)
{
    (void)data;
    const void *in_runtime = NULL;
    memcpy(&in_runtime, &lookup, sizeof in_runtime);
    ompt_runtime = binding_for_fork(in_runtime);
    runtime_lookup = lookup;
    has_callbacks = true;
    for (enum ompt_event event = 0; event < OMPT_EVENT_LIMIT; event++)
        if (ompt_own_callbacks[event])
            has_callbacks &= set_callback(event, ompt_own_callbacks[event]) == OMPT_SET_ALWAYS;
    for (enum ompt_event event = 0; event < OMPT_EVENT_LIMIT; event++)
        if (ompt_own_callbacks[event] && !has_callbacks)
            (void)set_callback(event, NULL);

    if (guest && !guest->initialize(guest_lookup, device, &guest->data)) {
        guest = NULL;
        for (enum ompt_event event = 0; event < OMPT_EVENT_LIMIT; event++)
            if (ompt_guest_callbacks[event])
                (void)set_guest_callback(event, NULL);
    }
    return 1;
}

static void finalize(void *data)
{
    (void)data;
    if (guest && guest->finalize)
        guest->finalize(&guest->data);
}

static struct ompt_tool *start_from(void *scope, unsigned version, const char *runtime)
{
    void *found = dlsym(scope, "ompt_start_tool");
    ompt_starter *start = NULL;
    memcpy(&start, &found, sizeof start);
    return start ? start(version, runtime) : NULL;
}

static struct ompt_tool *start_from_list(const char *list, unsigned version, const char *runtime)
{
    struct ompt_tool *tool = NULL;
    while (list && *list && !tool) {
        char path[PATH_MAX];
        const size_t length = strcspn(list, ":");
        (void)snprintf(path, sizeof path, "%.*s", (int)length, list);
        void *library = length > 0 ? dlopen(path, RTLD_LAZY) : NULL;
        tool = library ? start_from(library, version, runtime) : NULL;
        if (library && !tool)
            (void)dlclose(library);
        list += length + (list[length] == ':');
    }
    return tool;
}

/* We serve one runtime. The first to ask may come back to us while we look for a guest. */
struct ompt_tool *ompt_start_tool(unsigned version, const char *runtime)
{
    static struct ompt_tool ours = {initialize, finalize, 0};
    if (atomic_exchange(&is_started, true))
        return NULL;
    const int saved = errno;
    guest = start_from(RTLD_DEFAULT, version, runtime);
    if (!guest)
        guest = start_from(RTLD_NEXT, version, runtime);
    if (!guest)
        guest = start_from_list(getenv("OMP_TOOL_LIBRARIES"), version, runtime);
    (void)dlerror();
    errno = saved;
    return &ours;
}

/* A tool in the executable comes before any preloaded library. */
static bool is_first_tool(void)
{
    Dl_info first;
    Dl_info own;
    return !dladdr(dlsym(RTLD_DEFAULT, "ompt_start_tool"), &first) || !dladdr(&guest, &own) ||
           first.dli_fbase == own.dli_fbase;
}

const char *ompt_obstacle(void)
{
    if (is_started)
        return runtime_lookup && !has_callbacks ? "the OpenMP runtime lacks OMPT events" : NULL;
    const bool has_runtime = dlsym(RTLD_DEFAULT, "__kmpc_fork_call") != NULL;
    (void)dlerror();
    if (!has_runtime)
        return NULL;
    const char *setting = getenv("OMP_TOOL");
    if (setting && *setting && strcasecmp(setting, "enabled") != 0)
        return "OMP_TOOL turns the runtime's tool interface off";
    return is_first_tool() ? NULL : "the executable holds an OMPT tool of its own";
}
