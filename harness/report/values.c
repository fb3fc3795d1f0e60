#include "report/values.h"

#include "base/file.h"
#include "report/standard/standard.h"
#include "report/text/digits.h"
#include "report/text/embedded.h"
#include "report/text/escape.h"
#include "results/format.h"
#include "results/ownership.h"

#include <ctype.h>
#include <string.h>

/* What the macros can give of one claim or speedup. */
struct quotable {
    const char *kind, *experiment, *name;
    struct digits digits;
    const char *where, *verdict; /* the last may be NULL */
    bool is_disturbed;
};

/* A character that TeX would act on becomes + and its code. */
static void add_key(struct buffer *text, const char *name)
{
    buffer_add_char(text, '{');
    for (const unsigned char *next = (const unsigned char *)name; *next; next++)
        buffer_format(text, iscntrl(*next) || strchr("\\{}%#^~", *next) ? "+%02X" : "%c", *next);
    buffer_add_char(text, '}');
}

static void define(struct buffer *text, const struct quotable *quotable, const char *part,
                   const char *plain, bool is_disturbed)
{
    buffer_format(text, "\\speedupdefine{%s}{%s}", quotable->kind, part);
    add_key(text, quotable->experiment);
    add_key(text, quotable->name);
    buffer_add(text, is_disturbed ? "{\\speedupdisturbed{" : "{");
    escape_latex(text, plain, strlen(plain));
    buffer_add(text, is_disturbed ? "}}%\n" : "}%\n");
}

static void define_all(struct buffer *text, const struct quotable *quotable)
{
    const struct digits *digits = &quotable->digits;
    define(text, quotable, "value", digits->text, quotable->is_disturbed);
    define(text, quotable, "interval", *digits->span ? digits->span : DIGITS_NONE, false);
    define(text, quotable, "case", quotable->where, false);
    if (quotable->verdict)
        define(text, quotable, "verdict", quotable->verdict, false);
}

bool values_add_headlines(struct buffer *definitions, const struct experiment *experiment,
                          struct speedup_error *error)
{
    struct arena arena = {0};
    struct selection highest;
    bool ok = headline_select(experiment, &arena, &highest, error);
    for (size_t i = 0; ok && i < highest.count; i++) {
        const struct summary *summary = highest.items[i];
        struct buffer where = {0};
        wording_whole_case(&where, experiment, summary);
        const struct quotable quotable = {
            "headline",
            experiment->name,
            summary->stored->implementation,
            digits_of(measure_of(summary, COLUMN_SPEEDUP, SPREAD_INTERVAL), QUANTITY_RATIO,
                      SPREAD_INTERVAL),
            arena_take(&arena, &where, error),
            .is_disturbed = measure_flags(summary, COLUMN_SPEEDUP) & FLAG_DISTURBED};
        ok = quotable.where != NULL;
        if (ok && summary_is_ok(summary))
            define_all(definitions, &quotable);
    }
    arena_free(&arena);
    return ok;
}

bool values_write(struct buffer *definitions, const struct findings *findings, const char *folder,
                  struct document *document, struct speedup_error *error)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        define_all(definitions,
                   &(struct quotable){"claim", finding->experiment, finding->name,
                                      digits_of(finding->value, finding->quantity, SPREAD_INTERVAL),
                                      finding->where, claim_verdict_names[finding->verdict],
                                      finding->is_disturbed});
    }
    const struct path path = path_in(folder, RESULTS_VALUES_FILE);
    struct speedup_error is_users;
    if (!buffer_check(definitions, error))
        return false;
    if (!ownership_check_file(folder, RESULTS_VALUES_FILE, &is_users)) {
        document_warn(document, "%s is not a report's, so it is left as it is", path.text);
        return true;
    }
    if (definitions->length == 0)
        return file_remove(path.text, error);
    struct buffer text = {0};
    for (const char *const *line = embedded_values_tex; *line; line++)
        buffer_add(&text, *line);
    escape_latex_macros(&text);
    buffer_add(&text, definitions->data);
    const bool ok = file_write(path.text, &text, error);
    buffer_free(&text);
    return ok;
}
