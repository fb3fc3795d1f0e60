#include "model/status.h"

#include "base/name.h"

#include <string.h>

const char *const status_names[STATUS_COUNT] = {
    "ok", "skipped", "mismatch", "diverged", "error", "crashed", "timeout",
};

const char *const phase_names[PHASE_COUNT] = {"measure", "search", "companion"};

const struct flag_row flag_rows[FLAG_COUNT] = {
    {"cut", "cut by the budget", "", true},
    {"oversubscribed", "oversubscribed", "more threads than usable CPUs", true},
    {"unverified", "unverified",
     "there was no other answer to compare with, or an equal one would prove nothing", true},
    {"empty", "empty result", "the answer is too trivial to prove the computation right", false},
    {"throttled", "GPU throttled", "the GPU lowered its clock during a repetition", true},
    {"wall-time", "wall time of the whole process",
     "the time includes starting and ending the program", false},
    {"noisy", "noisy", "the deviation is large against the mean", false},
    {"superlinear", "superlinear", "efficiency is above 1: a cache effect, or a slow serial run",
     false},
    {"too-short", "too short for the clock",
     "the run is short enough for the clock's own cost or its ticks to show", true},
    {"incomplete", "repetitions missing", "the run stopped before all repetitions were made",
     false},
    {"imprecise", "imprecise", "the interval is wider than `precision` asks", false},
    {"self-timed", "self-timed",
     "the plug-in reports under a tenth of the time that its `run` took", true},
    {"partly-checked", "partly checked",
     "no other answer was compared at the step count that was timed", true},
    {"quicker-again", "far quicker when run again",
     "a process's first run is over ten times slower: `load` does not reset the work, or `run` "
     "does set-up that belongs in `open`",
     true},
    {"exceeds-wall-time", "exceeds the wall time",
     "the reported time is longer than the run took by the harness's clock", true},
    {"averaged", "averaged over iterations",
     "a sample is the mean time of the iterations that another tool timed together", false},
    {"disturbed", "disturbed",
     "the machine's other users held it back by over 5%, so it is in no Amdahl fit", true},
    {"changed-answer", "changed answer", "in `ab`, its answer differs from that of the old side",
     true},
    {"same-program", "same program",
     "a build with another command gave the same bytes, so what differs between them is not "
     "measured",
     true},
    {"underused", "underused",
     "several threads kept only one CPU busy per rank. The program may be built without "
     "`-fopenmp`, or its launcher may bind each rank to one core, which `--bind-to none` stops",
     true},
};

void flags_add_cell(struct buffer *row, unsigned flags)
{
    const char *separator = "";
    for (int bit = 0; bit < FLAG_COUNT; bit++) {
        if (flags & 1U << bit) {
            buffer_format(row, "%s%s", separator, flag_rows[bit].name);
            separator = " ";
        }
    }
    buffer_add_char(row, ',');
}

bool flags_parse(const char *cell, unsigned *flags, struct speedup_error *error)
{
    *flags = 0;
    for (cell += strspn(cell, " "); *cell; cell += strspn(cell, " ")) {
        const size_t length = strcspn(cell, " ");
        size_t bit = 0;
        if (!name_require_row("flag", cell, length, NAME_TABLE(flag_rows), &bit, error))
            return false;
        *flags |= 1U << bit;
        cell += length;
    }
    return true;
}
