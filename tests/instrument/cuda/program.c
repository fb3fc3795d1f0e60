/* Plays a CUDA program and its driver, over fake_cupti.c. Each argument is a step: see `perform`.
 */
#include "instrument/cuda/cupti.h"
#include "instrument/records.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECOND = 1000000000, MOST_NUMBERS = 4 };

typedef void any_function(void);

static any_function *find(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    any_function *function = NULL;
    memcpy(&function, &symbol, sizeof function);
    if (!function)
        abort();
    return function;
}

static void *fake(void)
{
    return dlopen("libcupti.so.12", RTLD_LAZY | RTLD_NOLOAD);
}

static void submit(const union cupti_record *record)
{
    static void (*function)(const union cupti_record *);
    if (!function)
        function = (void (*)(const union cupti_record *))find(fake(), "fake_submit");
    function(record);
}

static void launch(const char *name, uint64_t start, uint64_t end, uint64_t columns)
{
    submit(&(union cupti_record){.kernel = {KIND_CONCURRENT_KERNEL, .registers = 40, .start = start,
                                            .end = end, .grid = {(int32_t)columns, 2, 3},
                                            .block = {8, 4, 2}, .name = name}});
}

/* Each takes 1 µs of 2. The names and the shapes come round again after so many launches. */
static void launch_many(uint64_t count, uint64_t name_count, uint64_t shape_count)
{
    static char names[1 << 14][8];
    for (uint64_t i = 0; i < count; i++) {
        if (i < name_count)
            (void)snprintf(names[i], sizeof *names, "k%d", (int)(uint16_t)i);
        launch(names[i % name_count], SECOND + 2000 * i, SECOND + 2000 * i + 1000,
               1 + i % shape_count);
    }
}

static void lend_own(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *size = 1 << 12;
    *buffer = malloc(*size);
    *most_records = 0;
}

static void read_own(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used)
{
    (void)context, (void)stream;
    printf("%zu in %s buffer\n", used / sizeof(union cupti_record),
           size == 1 << 12 ? "own" : "foreign");
    free(buffer);
}

/* In the order of NVIDIA's samples. */
static void trace_itself(void *library)
{
    if (((int (*)(uint32_t))find(library, "cuptiActivityEnable"))(KIND_CONCURRENT_KERNEL) ||
        ((int (*)(cupti_request *, cupti_complete *))find(
            library, "cuptiActivityRegisterCallbacks"))(lend_own, read_own))
        abort();
}

/* The child goes on with the steps if it `continues`, and else the parent. */
static void fork_once(bool continues)
{
    int status = 0;
    const pid_t child = fork();
    if (child < 0 || (child > 0 && (waitpid(child, &status, 0) != child || status != 0)))
        abort();
    if ((child > 0) == continues)
        exit(0);
}

static void perform(const char *step, const char *name, const uint64_t *at)
{
    if (strcmp(step, "init") == 0)
        (void)((int (*)(void))find(RTLD_DEFAULT, "InitializeInjection"))();
    else if (strcmp(step, "begin") == 0 || strcmp(step, "end") == 0)
        find(RTLD_DEFAULT, *step == 'b' ? INSTRUMENT_BEGIN : INSTRUMENT_END)();
    else if (strcmp(step, "kernel") == 0) /* :NAME START END COLUMNS */
        launch(name, at[0] * SECOND, at[1] * SECOND, at[2]);
    else if (strcmp(step, "record") == 0) /* :KIND START END DIRECTION BYTES */
        submit(&(union cupti_record){.copy = {(uint32_t)strtoul(name, NULL, 10), (uint8_t)at[2],
                                              .bytes = at[3], .start = at[0] * SECOND,
                                              .end = at[1] * SECOND}});
    else if (strcmp(step, "many") == 0 && at[1] > 0 && at[2] > 0) /* COUNT NAMES SHAPES */
        launch_many(at[0], at[1], at[2]);
    else if (strcmp(step, "drop") == 0)
        submit(NULL);
    else if (strcmp(step, "trace") == 0) /* :linked or :dlsym */
        trace_itself(strcmp(name, "linked") == 0 ? RTLD_DEFAULT : fake());
    else if (strcmp(step, "flush") == 0)
        (void)((int (*)(uint32_t))find(fake(), "cuptiActivityFlushAll"))(FLUSH_FORCED);
    else if (strcmp(step, "fork") == 0) /* :child or :parent */
        fork_once(strcmp(name, "child") == 0);
    else if (strcmp(step, "load") != 0 || !dlopen(name, RTLD_LAZY))
        abort();
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        uint64_t numbers[MOST_NUMBERS] = {0};
        char *name = arguments[i];
        char *rest = name + strcspn(name, " ");
        for (int n = 0; n < MOST_NUMBERS; n++)
            numbers[n] = strtoull(rest, &rest, 10);
        name[strcspn(name, " ")] = '\0';
        const char *step = strsep(&name, ":");
        perform(step, name ? name : "", numbers);
    }
    return 0;
}
