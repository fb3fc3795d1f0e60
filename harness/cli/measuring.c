#include "base/terminal.h"
#include "cli/common.h"
#include "runner/signals.h"

const char *measuring_command_line(struct arguments *arguments, struct speedup_error *error)
{
    struct buffer text = {0};
    buffer_add(&text, "speedup ");
    words_quote(arguments->all.items + 1, arguments->all.count - 1, &text);
    return arena_take(&arguments->arena, &text, error);
}

static void print_how_to_resume(const struct arguments *arguments, const char *new_out,
                                bool resumes, const char *why)
{
    struct buffer command = {0};
    words_quote(arguments->all.items, 2, &command);
    if (new_out) {
        buffer_add(&command, " --out ");
        words_quote(&new_out, 1, &command);
    }
    buffer_add(&command, resumes ? " " : " --resume ");
    words_quote(arguments->all.items + 2, arguments->all.count - 2, &command);
    (void)fprintf(stderr, "speedup: %s\nThe samples so far are kept. To carry on:\n  %s\n", why,
                  buffer_text(&command));
    buffer_free(&command);
}

enum exit_status measuring_run(const struct arguments *arguments, struct run_side *sides,
                               size_t count, const char *new_out, bool resumes,
                               struct speedup_error *error)
{
    if (!signals_catch(error))
        return EXIT_FAILED;
    const bool ok = run_rounds(sides, count, &system_clock, error);
    signals_release();
    for (size_t i = 0; !signals_interrupted() && i < count; i++)
        if (sides[i].is_refused)
            return EXIT_BAD_INPUT;
    if (!ok || signals_interrupted()) {
        print_how_to_resume(arguments, new_out, resumes,
                            signals_interrupted() ? "interrupted" : error->message);
        *error = (struct speedup_error){0};
        return signals_interrupted() ? EXIT_INTERRUPTED : EXIT_FAILED;
    }
    for (const struct run_side *side = sides; side < sides + count; side++)
        terminal_say(stdout, "Cases: %zu measured, %zu skipped, %zu failed; the samples are in %s",
                     side->totals.measured, side->totals.skipped, side->totals.failed,
                     side->folder);
    return EXIT_OK;
}
