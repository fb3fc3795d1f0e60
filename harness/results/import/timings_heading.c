/* A heading is taken apart into words, which are looked up. */
#include "base/name.h"
#include "base/unit.h"
#include "results/import/timings.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { MOST_WORDS = 8, WORD_SIZE = 32, LONGEST_TITLE = 400 };

/* Each list has a space before and after every word. */
static const char times[] = " time times runtime walltime wallclock elapsed duration latency ";
/* These mean a time only where nothing else is named, as it is in `mean_fps`. */
static const char vague_times[] = " wall clock real exec execution t mean avg average ";
static const char time_fillers[] = " run total in ";
static const char statistics[] = " min max minimum maximum median best worst user sys system cpu ";
static const char spreads[] = " std stddev stdev sd deviation variance sem ci ";
static const char count_fillers[] = " n num number no nb nr of count omp openmp mpi ";
static const char threads[] = " threads thread nthreads numthreads nthread ";
/* Not `nodes` or `tasks`, which are as often the size of a graph. */
static const char processors[] = " processors processes procs nprocs nproc ranks nranks np p cores "
                                 "ncores cpus ncpus workers ntasks ";
static const char singulars[] = " processor process proc rank core cpu worker ";
static const char implementations[] =
    " implementation impl version variant program command method algorithm backend name ";
static const char repetitions[] = " run rep repetition repeat trial attempt sample index ";
static const char derived[] = " speedup efficiency ";
static const char remarks[] =
    " note notes comment comments remark remarks date timestamp checksum ";
static const char metrics[] = " throughput bandwidth flops mflops gflops tflops ";

static bool is_among(const char *list, const char *word)
{
    char wanted[WORD_SIZE + 2];
    (void)snprintf(wanted, sizeof wanted, " %s ", word);
    return strlen(word) < WORD_SIZE && !strchr(word, ' ') && strcasestr(list, wanted);
}

bool timings_is_serial(const char *name)
{
    return is_among(" serial sequential seq ", name);
}

struct heading_words {
    char items[MOST_WORDS][WORD_SIZE];
    bool is_attached[MOST_WORDS]; /* to the word before it */
    size_t count;
};

static bool is_letter(char character)
{
    return isalpha((unsigned char)character) || (character & 0x80);
}

/* A word ends where letters give way to digits, and before the capital in `nThreads`. */
static bool continues_word(const char *next)
{
    const unsigned char before = (unsigned char)next[-1];
    if (isdigit(before))
        return isdigit((unsigned char)*next);
    return is_letter(*next) && !(islower(before) && isupper((unsigned char)*next));
}

static struct heading_words split(const char *text, const char *end)
{
    struct heading_words words = {0};
    const char *previous_end = NULL;
    while (text < end && words.count < MOST_WORDS) {
        const char *start = text++;
        if (!is_letter(*start) && !isdigit((unsigned char)*start))
            continue;
        while (text < end && continues_word(text))
            text++;
        words.is_attached[words.count] = start == previous_end;
        previous_end = text;
        (void)snprintf(words.items[words.count++], WORD_SIZE, "%.*s", (int)(text - start), start);
    }
    return words;
}

static size_t count_among(const struct heading_words *words, const char *list)
{
    size_t count = 0;
    for (size_t i = 0; i < words->count; i++)
        count += is_among(list, words->items[i]);
    return count;
}

/* Whether it is one word of the list, with nothing else but words such as `number of`. */
static bool is_only(const struct heading_words *words, const char *list)
{
    return count_among(words, list) == 1 && count_among(words, count_fillers) == words->count - 1;
}

/* Units of one letter, and `min`, also name other things. */
static const struct time_unit *certain_unit(const char *word)
{
    const struct time_unit *unit = time_unit_named(word);
    return unit && (unit >= &time_units[SECOND] || strlen(word) > strlen("min")) ? unit : NULL;
}

/* Fills in all that a time column needs, since an option may make any column one. */
static bool read_as_time(struct arena *arena, const struct heading_words *words,
                         const char *bracketed, struct timings_heading *heading, bool *is_time,
                         struct speedup_error *error)
{
    struct timings_column *column = &heading->column;
    struct buffer subject = {0};
    const char *last = words->items[words->count - (words->count > 0)];
    column->time = *bracketed ? time_unit_named(bracketed) : NULL;
    heading->doubtful_unit = *bracketed && !column->time ? bracketed : NULL;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        /* Alone, `s` and `ns` are more often sizes. */
        const bool may_be_unit = i > 0 || strlen(word) > 2 || strcasecmp(word, "ms") == 0;
        if (!*bracketed && may_be_unit && certain_unit(word))
            column->time = certain_unit(word);
        else if (!is_among(times, word) && !is_among(vague_times, word) &&
                 !is_among(time_fillers, word))
            buffer_format(&subject, "%s%s", subject.length > 0 && !words->is_attached[i] ? "_" : "",
                          word);
    }
    if (!*bracketed && !column->time && words->count > 1 && time_unit_named(last))
        heading->doubtful_unit = arena_copy(arena, last, error);
    heading->subject = arena_take(arena, &subject, error);
    if (!heading->subject)
        return false;
    const bool is_number =
        *heading->subject && !heading->subject[strspn(heading->subject, "0123456789")];
    const bool is_repetition = words->count == 2 && isdigit((unsigned char)*last) &&
                               is_among(repetitions, words->items[0]);
    const bool is_bare = !*heading->subject || is_number;
    const bool names_time =
        count_among(words, times) > 0 || (count_among(words, vague_times) > 0 && is_bare);
    /* `ops_sec` is a rate. */
    const bool has_unit = column->time && (is_bare || count_among(words, " s sec ") == 0);
    heading->is_statistic = count_among(words, statistics) > 0;
    heading->is_numbered =
        (is_repetition || (names_time && is_number)) &&
        number_parse_integer(is_number ? heading->subject : last, &heading->number);
    heading->is_symbol = heading->is_numbered && count_among(words, " t ") > 0;
    *is_time = count_among(words, " step steps stamp limit per ") == 0 &&
               (names_time || has_unit || is_repetition ||
                (heading->is_statistic && words->count == 1 && !is_among(" cpu system ", last)));
    return true;
}

/* As `4 threads`, `np=4` or `time 4 cores` are. Returns the place of the word, or -1. */
static int find_counted(const struct heading_words *words, int64_t *count)
{
    int place = -1;
    size_t numbers = 0;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (isdigit((unsigned char)*word))
            numbers += number_parse_integer(word, count) ? 1 : 2;
        else if (is_among(threads, word) || is_among(processors, word) || is_among(singulars, word))
            place = (int)i;
        else if (!is_among(times, word) && !is_among(vague_times, word) &&
                 !is_among(count_fillers, word) && !certain_unit(word))
            return -1;
    }
    return numbers == 1 && *count > 0 && *count <= INT_MAX ? place : -1;
}

static bool is_rate(const char *text)
{
    struct printed_unit unit;
    return !*unit_scan(text, &unit) && time_unit_named(unit.bottom) && !is_among(times, unit.top);
}

const struct time_unit *timings_unit_of_title(const char *title, size_t length)
{
    const struct time_unit *unit = NULL;
    length = length < LONGEST_TITLE ? length : LONGEST_TITLE;
    for (const char *next = title; !unit && next < title + length; next++) {
        const bool is_after_in =
            next - title >= 3 && strncasecmp(next - 3, " in", 3) == 0 && *next == ' ';
        const struct heading_words words = split(next, title + length);
        if ((is_after_in || *next == '(' || *next == '[') && words.count > 0)
            unit = certain_unit(words.items[0]);
    }
    return unit;
}

bool timings_heading_read(struct arena *arena, const char *text, struct timings_heading *heading,
                          struct speedup_error *error)
{
    const char *bracket = text + strcspn(text, "([");
    const char *inside = bracket + (*bracket != '\0');
    inside += strncasecmp(inside, "in ", 3) == 0 ? 3 : 0;
    const char *bracketed = arena_copy_part(arena, inside, strcspn(inside, ")]"), error);
    const struct heading_words words = split(text, bracket);
    const char *name = arena_copy(arena, text, error);
    bool is_time = false;
    *heading = (struct timings_heading){.column = {.name = name}};
    if (!bracketed || !name || !read_as_time(arena, &words, bracketed, heading, &is_time, error))
        return false;

    heading->column.unit = is_rate(text) ? name : bracketed;
    enum timings_role *role = &heading->column.role;
    heading->is_threads = is_only(&words, threads);
    int64_t count = 0;
    const int counted = find_counted(&words, &count);
    if (counted >= 0) {
        heading->column.count = count;
        heading->column.counted =
            is_among(threads, words.items[counted]) ? threads_parameter.name : TIMINGS_COUNT;
        heading->is_statistic = false;
        *role = HOLDS_TIME;
        return true;
    }
    if (heading->is_threads || is_only(&words, processors))
        *role = HOLDS_PROCESSORS;
    else if (is_only(&words, implementations))
        *role = HOLDS_IMPLEMENTATION;
    else if ((words.count == 0 && !*bracketed) || is_only(&words, repetitions))
        *role = HOLDS_RUN;
    else if (count_among(&words, derived) > 0 || strcasestr(text, "speed-up"))
        *role = HOLDS_DERIVED;
    else if (count_among(&words, remarks) > 0 || count_among(&words, spreads) > 0)
        *role = HOLDS_REMARK;
    else if (count_among(&words, metrics) > 0 || is_rate(heading->column.unit))
        *role = HOLDS_METRIC;
    else if (is_time)
        *role = HOLDS_TIME;
    return true;
}
