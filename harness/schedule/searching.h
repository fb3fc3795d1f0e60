/* Carries out one problem's searches. Each case that they try gets one checked sample, and the best
 * few are then measured afresh in the rounds, as the least of many noisy samples is partly luck. */
#ifndef SCHEDULE_SEARCHING_H
#define SCHEDULE_SEARCHING_H

#include "schedule/recording.h"

/* In place of trial_open. Searches, or takes over what an earlier run recorded, and then opens the
 * trial with the finalists and the baseline. An implementation without a working case has one that
 * has failed, and says so. */
bool searching_open_finals(struct trial *finals, struct recording *recording,
                           const struct machine *machine, size_t index);

#endif
