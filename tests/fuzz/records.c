/* Whatever a program leaves as its records is refused, or can be made into a profile. */
#include "runner/profile/accounting.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { RANKS = 2 };
    struct arena arena = {0};
    struct speedup_error error;
    struct process_records processes[RANKS];
    char *text = strndup((const char *)data, size);
    PROMISE(text != NULL);
    char *rest = text;
    size_t count = 0;
    bool ok = true;
    for (; ok && rest && count < RANKS; count++) /* a form feed parts two files */
        ok = records_parse(&arena, strsep(&rest, "\f"), "file", &processes[count], &error);
    if (ok) {
        const struct profiled_run run = {processes, count, .processors = 4, .runs = 1};
        struct profile profile = {.seconds = 1};
        PROMISE(accounting_settle(&arena, &run, &(struct symbols){0}, &profile, &error));
        PROMISE(profile.reason != NULL);
    } else {
        PROMISE(strncmp(error.message, "file", strlen("file")) == 0);
    }
    arena_free(&arena);
    free(text);
    return 0;
}
