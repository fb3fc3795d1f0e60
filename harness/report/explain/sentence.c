/* The losses of the widest case in a sentence, and then what a reader must know to trust it. */
#include "report/explain/explain.h"

#include <string.h>

enum { LONGEST_NAME = 72 };

static const double LITTLE = 0.05;         /* a cause below this share is not worth a remedy */
static const double MOSTLY_USEFUL = 0.9;   /* below this, even small causes are named */
static const double NEARLY_AS_LARGE = 0.6; /* a second cause, as a part of the first */
static const double FAR_APART = 0.15;      /* the shares of two cases that each get a sentence */
static const double MOSTLY_TIMED = 0.9;

/* After "is lost to". */
static const char *const cause_phrases[] = {
    [SHARE_SERIAL] = "serial code",
    [SHARE_IMBALANCE] = "imbalance",
    [SHARE_OVERHEAD] = "overhead in the runtime",
    [SHARE_COMMUNICATION] = "communication",
    [SHARE_CONTENTION] = "contention for memory, caches or cores",
    [SHARE_EXTRA_WORK] = "extra work",
    [SHARE_OTHER] = "other causes",
    [SHARE_GROWTH] = "contention or extra work",
};

void explain_name_site(struct buffer *text, const struct site *site, const char *quote,
                       bool is_short)
{
    size_t length = is_short ? strnlen(site->name, LONGEST_NAME) : strlen(site->name);
    while ((site->name[length] & 0xc0) == 0x80) /* within a character */
        length++;
    buffer_format(text, "%s%.*s%s%s", quote, (int)length, site->name,
                  site->name[length] ? "..." : "", quote);
    if (*site->source)
        buffer_format(text, " (%s)", site->source);
}

/* ---- Causes and places ----------------------------------------------------------------------- */

/* 0 if it is not known, or is counted under another cause. */
static double lost_to(const struct summary *summary, enum share cause)
{
    const double unsplit = isnan(summary_share(summary, SHARE_CONTENTION))
                               ? fmax(summary_share(summary, SHARE_GROWTH), 0)
                               : 0;
    if (cause == SHARE_GROWTH)
        return unsplit;
    if (cause == SHARE_OTHER) /* without a reference, the useful work is in it */
        return isnan(summary_share(summary, SHARE_USEFUL))
                   ? 0
                   : summary_share(summary, cause) - unsplit;
    return fmax(summary_share(summary, cause), 0);
}

static enum share largest_cause(const struct summary *summary, enum share but)
{
    enum share largest = but == SHARE_SERIAL ? SHARE_IMBALANCE : SHARE_SERIAL;
    for (enum share cause = SHARE_SERIAL; cause <= SHARE_GROWTH; cause++)
        if (cause != but && lost_to(summary, cause) > lost_to(summary, largest))
            largest = cause;
    return largest;
}

/* The share of the whole time that is sure to go to this cause at this site; perhaps NaN. */
static double share_at(const struct summary *summary, const struct site_loss *loss,
                       enum share cause)
{
    const double seconds = summary->losses->seconds;
    if (cause == SHARE_KERNELS)
        return loss->site.kind == SITE_KERNEL
                   ? loss->site.seconds / summary->losses->untraced_seconds
                   : NAN;
    if (cause == SHARE_OTHER || site_is_on_gpu(&loss->site))
        return NAN;
    if (cause <= SHARE_COMMUNICATION)
        return (loss->site.spent[cause] - loss->reference[cause]) / seconds;
    if (cause != SHARE_GROWTH && !isnan(loss->extra_work))
        return (cause == SHARE_EXTRA_WORK ? loss->extra_work
                                          : site_growth(loss) - loss->extra_work) /
               seconds;
    /* The site's growth is not divided, so all of the growth's other part may lie there. */
    return site_growth(loss) / seconds -
           (summary_share(summary, SHARE_GROWTH) - summary_share(summary, cause));
}

static void add_place(struct buffer *text, const struct summary *summary, enum share cause)
{
    const struct site *place = NULL;
    double most = summary_share(summary, cause) / 2;
    for (size_t i = 0; i < summary->losses->sites.count; i++) {
        const struct site_loss *loss = &summary->losses->sites.items[i];
        if (share_at(summary, loss, cause) > most) {
            most = share_at(summary, loss, cause);
            place = &loss->site;
        }
    }
    if (!place)
        return;
    buffer_format(text, ", most of it %s ",
                  cause == SHARE_SERIAL && place->kind == SITE_REGION ? "before" : "in");
    explain_name_site(text, place, "`", true);
}

static bool has_site(const struct summary *summary, enum site_kind kind)
{
    for (size_t i = 0; i < summary->losses->sites.count; i++)
        if (summary->losses->sites.items[i].site.kind == kind)
            return true;
    return false;
}

static const char *name_cause(const struct summary *summary, enum share cause)
{
    /* What CPU time alone leaves over is the time in which CPUs did not run. */
    if (cause == SHARE_OTHER && isnan(summary_share(summary, SHARE_IMBALANCE)))
        return isnan(summary_share(summary, SHARE_GROWTH)) ? "unknown causes" : "idle CPUs";
    if (cause == SHARE_SERIAL && has_site(summary, SITE_MPI_CALL))
        return has_site(summary, SITE_REGION) ? "serial code and starting MPI"
                                              : "starting and finishing MPI";
    return cause_phrases[cause];
}

static const char *name_processors(const struct experiment *experiment,
                                   const struct summary *summary)
{
    const double threads = summary_number(summary, experiment->threads);
    const bool has_regions = has_site(summary, SITE_REGION);
    if (has_site(summary, SITE_MPI_CALL))
        return threads == 1 || (isnan(threads) && !has_regions) ? "ranks" : "processors";
    const bool is_team = isnan(threads) ? has_regions || summary->stored->backend->has_team
                                        : threads == summary->stored->processors;
    return is_team ? threads_parameter.name : "processors";
}

/* ---- Sentences ------------------------------------------------------------------------------- */

static void add_cpu_losses(struct buffer *text, const struct summary *summary)
{
    const double useful = summary_share(summary, SHARE_USEFUL);
    const enum share first = largest_cause(summary, SHARE_USEFUL);
    const enum share second = largest_cause(summary, first);
    const double most = lost_to(summary, first);
    if (most < LITTLE && isnan(useful)) {
        buffer_add(text, isnan(summary_share(summary, SHARE_IMBALANCE))
                             ? " the losses are unknown."
                             : " little is lost to waiting or in the runtime.");
    } else if (most < LITTLE && useful >= MOSTLY_USEFUL) {
        buffer_format(text, " %s is lost: %.0f%% of the time is useful.",
                      useful < 1 ? "little" : "nothing", 100 * useful);
    } else {
        buffer_format(text, " %.0f%% is lost to %s", 100 * most, name_cause(summary, first));
        add_place(text, summary, first);
        if (lost_to(summary, second) >= NEARLY_AS_LARGE * most) {
            buffer_format(text, ", and %.0f%% to %s", 100 * lost_to(summary, second),
                          name_cause(summary, second));
            add_place(text, summary, second);
        }
        buffer_add_char(text, '.');
    }
    if (summary_share(summary, SHARE_CONTENTION) <= -LITTLE)
        wording_sentence(text,
                         "The work takes less time than on one processor, which gains %.0f%%.",
                         -100 * summary_share(summary, SHARE_CONTENTION));
}

static void add_gpu_time(struct buffer *text, const struct summary *summary)
{
    if (isnan(summary_share(summary, SHARE_NEITHER))) {
        buffer_add(text, " the time of kernels and copies is unknown.");
        return;
    }
    buffer_format(text, " %.0f%% of the time goes to kernels",
                  100 * summary_share(summary, SHARE_KERNELS));
    add_place(text, summary, SHARE_KERNELS);
    buffer_format(text, ", %.0f%% to copies and %.0f%% to neither.",
                  100 * summary_share(summary, SHARE_COPIES),
                  100 * summary_share(summary, SHARE_NEITHER));
}

static void add_case(struct buffer *text, const struct explained *explained,
                     const struct summary *summary)
{
    if (explained->is_gpu)
        wording_sentence(text, "On the GPU");
    else
        wording_sentence(text, "On %d %s", summary->stored->processors,
                         name_processors(explained->experiment, summary));
    wording_aside(text, explained->experiment, summary, explained->axes);
    (explained->is_gpu ? add_gpu_time : add_cpu_losses)(text, summary);
}

/* Of one case, or of two: the same one may be given twice. */
static void add_caveats(struct buffer *text, const struct losses *a, const struct losses *b)
{
    if (*a->reason)
        wording_sentence(text, "Not everything could be seen: %s.", a->reason);
    if (*b->reason && strcmp(a->reason, b->reason) != 0)
        wording_sentence(text, "In the latter, not everything could be seen: %s.", b->reason);
    const double timed = fmin(a->timed_seconds / a->seconds, b->timed_seconds / b->seconds);
    if (timed < MOSTLY_TIMED)
        wording_sentence(text,
                         "This describes the whole process, of which the program times %s%.2g%%.",
                         a == b ? "" : "as little as ", 100 * timed);
    if ((a->flags | b->flags) & FLAG_OVERSUBSCRIBED)
        wording_sentence(text, "There were more threads or ranks than CPUs.");
    if ((a->flags | b->flags) & FLAG_DISTURBED)
        wording_sentence(text, WORDING_DISTURBED);
}

/* The share that is not lost, as far as that is known. */
static double score(const struct explained *explained, const struct summary *summary)
{
    const double share = summary_share(summary, explained->is_gpu ? SHARE_KERNELS : SHARE_USEFUL);
    return !isnan(share) ? share : explained->is_gpu ? 1 : summary_share(summary, SHARE_OTHER);
}

/* The best case that is far above the worst, or else the worst itself. One of the same
 * implementation is preferred, since the two then show what the problem changes. */
static const struct summary *find_best(const struct explained *explained,
                                       const struct summary *worst)
{
    const struct summary *best = worst;
    for (int is_any = 0; is_any <= 1 && best == worst; is_any++) {
        double highest = score(explained, worst) + FAR_APART;
        for (size_t i = 0; i < explained->widest.count; i++) {
            const struct summary *other = explained->widest.items[i];
            if (score(explained, other) > highest &&
                (is_any || other->stored->implementation == worst->stored->implementation)) {
                highest = score(explained, other);
                best = other;
            }
        }
    }
    return best;
}

void explain_in_words(struct buffer *text, const struct explained *explained)
{
    const struct summary *worst = explained->widest.items[0];
    for (size_t i = 1; i < explained->widest.count; i++)
        if (score(explained, explained->widest.items[i]) < score(explained, worst))
            worst = explained->widest.items[i];
    const struct summary *best = find_best(explained, worst);
    add_case(text, explained, worst);
    if (best != worst)
        add_case(text, explained, best);
    add_caveats(text, worst->losses, best->losses);
}
