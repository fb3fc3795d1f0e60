#include "report/figure/drawing.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "report/figure/gnuplot.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_AT_ONCE = 8, SECONDS_ALLOWED = 120, LARGEST_FLOAT = 16 << 20 };

#define PARTIAL ".partial"

/* A script draws only the first of these if gnuplot was built without cairo. */
static const char *const formats[] = {".svg", ".pdf", ".png"};

static struct path path_of(const char *folder, const struct chart *chart, const char *extension,
                           const char *suffix)
{
    return path_format("%s/%s%s%s", folder, chart->name, extension, suffix);
}

static bool remove_images(const char *folder, const struct chart *chart, const char *suffix,
                          struct speedup_error *error)
{
    for (size_t i = 0; i < SPEEDUP_COUNT(formats); i++)
        if (!file_remove(path_of(folder, chart, formats[i], suffix).text, error))
            return false;
    return true;
}

static bool write_source(const struct chart *chart, const char *folder, const char *extension,
                         void (*format)(const struct chart *, struct buffer *),
                         struct speedup_error *error)
{
    const struct path path = path_of(folder, chart, extension, "");
    struct buffer text = {0};
    format(chart, &text);
    const bool ok = (file_holds(path.text, &text) || remove_images(folder, chart, "", error)) &&
                    file_write(path.text, &text, error);
    buffer_free(&text);
    return ok;
}

static bool write_sources(const struct chart *chart, const char *folder,
                          struct speedup_error *error)
{
    if (chart->problem)
        return remove_images(folder, chart, "", error) &&
               file_remove(path_of(folder, chart, ".dat", "").text, error) &&
               file_remove(path_of(folder, chart, ".gp", "").text, error);
    return folder_create(folder, error) &&
           write_source(chart, folder, ".dat", chart->type->write_data, error) &&
           write_source(chart, folder, ".gp", gnuplot_script, error);
}

void drawing_list_images(const struct chart *chart, const char *folder, struct buffer *text)
{
    const char *found[SPEEDUP_COUNT(formats)];
    size_t count = 0;
    for (size_t i = 0; i < SPEEDUP_COUNT(formats); i++)
        if (file_exists(path_of(folder, chart, formats[i], "").text))
            found[count++] = formats[i];
    for (size_t i = 0; i < count; i++)
        buffer_format(text, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " and ", found[i]);
}

struct drawing {
    struct chart *chart; /* NULL while this slot is free */
    struct process process;
    int messages; /* a file in memory with gnuplot's standard error */
    struct speedup_error failure;
};

static void start_drawing(struct drawing *drawing, struct chart *chart, const char *folder)
{
    /* -d leaves out the user's own start-up files. */
    const struct path script = path_of(".", chart, ".gp", "");
    const char *const set_suffix = "suffix = '" PARTIAL "'";
    const char *const arguments[] = {"gnuplot", "-d", "-e", set_suffix, script.text, NULL};
    const char *const environment[] = {"LC_ALL=C", "GNUTERM=unknown", NULL};
    *drawing = (struct drawing){.chart = chart, .messages = memfd_create("gnuplot", MFD_CLOEXEC)};
    const struct process_options options = {.arguments = arguments,
                                            .environment = environment,
                                            .folder = folder,
                                            .errors = drawing->messages};
    if (drawing->messages < 0)
        error_from_errno(&drawing->failure, "cannot start gnuplot");
    else if (remove_images(folder, chart, PARTIAL, &drawing->failure)) /* of a killed report */
        (void)process_start(&options, &drawing->process, &drawing->failure);
}

static void append_last_message(int messages, struct speedup_error *error)
{
    char text[400] = "";
    const off_t end = lseek(messages, 0, SEEK_END);
    const off_t start = end > (off_t)sizeof text - 1 ? end - (off_t)sizeof text + 1 : 0;
    ssize_t length = pread(messages, text, sizeof text - 1, start);
    while (length > 0 && strchr(" \n", text[length - 1]))
        text[--length] = '\0';
    const char *line = strrchr(text, '\n');
    if (length > 0)
        error_append(error, ": %s", line ? line + 1 : text);
}

/* gnuplot draws under temporary names, so that a failure leaves no broken image. */
static bool keep_images(const char *folder, const struct chart *chart,
                        struct drawing_outcome *outcome, struct speedup_error *error)
{
    bool is_drawn[SPEEDUP_COUNT(formats)];
    for (size_t i = 0; i < SPEEDUP_COUNT(formats); i++) {
        struct stat status;
        is_drawn[i] = stat(path_of(folder, chart, formats[i], PARTIAL).text, &status) == 0;
        if (is_drawn[i] ? status.st_size == 0 : i == 0)
            return SPEEDUP_FAIL(error, "it wrote no %s", formats[i] + 1);
    }
    for (size_t i = 0; i < SPEEDUP_COUNT(formats); i++) {
        const struct path path = path_of(folder, chart, formats[i], "");
        if (!is_drawn[i])
            outcome->lacks_cairo = true;
        else if (rename(path_of(folder, chart, formats[i], PARTIAL).text, path.text) != 0)
            return FAIL_ERRNO(error, "cannot write %s", path.text);
    }
    return true;
}

static bool finish_drawing(struct drawing *drawing, const char *folder,
                           struct drawing_outcome *outcome)
{
    struct speedup_error *failure = &drawing->failure;
    bool ok = drawing->process.id != 0 && (process_await(&drawing->process, SECONDS_ALLOWED) ||
                                           SPEEDUP_FAIL(failure, "it did not finish"));
    process_finish(&drawing->process);
    if (ok && !process_succeeded(&drawing->process, failure)) {
        append_last_message(drawing->messages, failure);
        ok = false;
    }
    ok = ok && keep_images(folder, drawing->chart, outcome, failure);
    struct speedup_error later; /* the first failure is the one to report */
    if (!ok)
        (void)remove_images(folder, drawing->chart, PARTIAL, &later);
    if (drawing->messages >= 0)
        (void)close(drawing->messages);
    return ok;
}

static size_t drawings_at_once(void)
{
    cpu_set_t cpus;
    const int count =
        sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : MOST_AT_ONCE;
    return count < MOST_AT_ONCE ? (size_t)count : MOST_AT_ONCE;
}

static bool run_gnuplot(struct charts *charts, const char *folder, struct drawing_outcome *outcome,
                        struct speedup_error *error)
{
    struct drawing drawings[MOST_AT_ONCE] = {0};
    const size_t width = drawings_at_once();
    bool ok = true;
    for (size_t i = 0; i < charts->count + width; i++) {
        struct drawing *drawing = &drawings[i % width];
        if (drawing->chart && !finish_drawing(drawing, folder, outcome)) {
            drawing->chart->problem =
                arena_format(&charts->arena, error, "gnuplot failed: %s", drawing->failure.message);
            ok = ok && drawing->chart->problem;
            outcome->failures++;
        }
        drawing->chart = NULL;
        if (ok && i < charts->count && !charts->items[i].problem)
            start_drawing(drawing, &charts->items[i], folder);
    }
    return ok;
}

/* A float is the user's once they have removed its first line. */
static bool is_users_own(const char *path)
{
    struct buffer text = {0};
    struct speedup_error unreadable;
    const bool is_ours =
        !file_exists(path) || (file_read(path, LARGEST_FLOAT, &text, &unreadable) &&
                               strncmp(buffer_text(&text), LATEX_FLOAT_FIRST_LINE,
                                       strlen(LATEX_FLOAT_FIRST_LINE) - 1) == 0);
    buffer_free(&text);
    return !is_ours;
}

/* Writes the float, unless the user has taken it over, and adds the chart's files to `paths`. */
static bool finish_files(const struct chart *chart, const char *folder, struct hash_table *paths,
                         struct speedup_error *error)
{
    static const char *const extensions[] = {".gp", ".dat", ".svg", ".pdf", ".png"};
    /* A suite's table has the name of its figure, and is in the same folder. */
    struct path path = path_of(folder, chart, chart->experiment ? "" : "-figure", ".tex");
    const bool has_pdf = !chart->problem && file_exists(path_of(folder, chart, ".pdf", "").text);
    struct buffer text = {0};
    if (has_pdf)
        latex_float(chart, &text);
    bool ok = is_users_own(path.text) || (has_pdf ? file_write(path.text, &text, error) &&
                                                        hash_table_intern(paths, path.text, error)
                                                  : file_remove(path.text, error));
    buffer_free(&text);
    for (size_t i = 0; ok && i < SPEEDUP_COUNT(extensions); i++) {
        path = path_of(folder, chart, extensions[i], "");
        ok = !file_exists(path.text) || hash_table_intern(paths, path.text, error);
    }
    return ok;
}

bool drawing_draw(struct charts *charts, const char *folder, struct drawing_outcome *outcome,
                  struct speedup_error *error)
{
    bool has_scripts = false;
    for (size_t i = 0; i < charts->count; i++) {
        if (!write_sources(&charts->items[i], folder, error))
            return false;
        has_scripts |= !charts->items[i].problem;
    }
    outcome->lacks_gnuplot |= has_scripts && !process_can_find("gnuplot");
    bool ok = outcome->lacks_gnuplot || run_gnuplot(charts, folder, outcome, error);
    for (size_t i = 0; ok && i < charts->count; i++)
        ok = finish_files(&charts->items[i], folder, &outcome->paths, error);
    return ok;
}
