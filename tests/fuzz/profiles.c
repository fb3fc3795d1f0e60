/* profiles.csv is refused by name, or the shares that follow from it sum to 1. */
#include "analysis/losses.h"
#include "target.h"

static const struct schema schema = {
    .parameters = {{"threads", ROLE_TUNING, SPEEDUP_INTEGER, .unit = ""}},
    .parameter_count = 1,
};

static void check_shares(const struct stored_profiles *profiles)
{
    const struct loss_sources sources = {4, profiles->cases[1], profiles->cases[0],
                                         .work_ratio = 1};
    struct speedup_error error;
    struct arena arena = {0};
    struct losses losses;
    PROMISE(losses_compute(&sources, &arena, &losses, &error));
    double sum = 0;
    double size = 1;
    for (int i = 0; i < CPU_SHARE_COUNT; i++) {
        const struct estimate share = losses.shares[i];
        PROMISE(!(share.low > share.value) && !(share.high < share.value));
        PROMISE(!isnan(share.value) || *losses.reason);
        sum += isnan(share.value) ? 0 : share.value;
        size = fmax(size, fabs(share.value));
    }
    PROMISE(fabs(sum - 1) < 1e-8 * size);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char name[] = "fuzzed.csv";
    struct speedup_error error;
    struct buffer bytes = {0};
    struct samples samples;
    buffer_add(&bytes, "implementation,threads,seed,steps,seconds,status\n"
                       "openmp,1,1,1,1,ok\nopenmp,4,1,1,1,ok\n");
    PROMISE(samples_parse(&bytes, "samples.csv", &schema, &samples, &error));
    buffer_add_bytes(&bytes, data, size);
    struct stored_profiles profiles;
    if (profiles_parse(&bytes, name, &samples, &profiles, &error))
        check_shares(&profiles);
    else
        PROMISE(strstr(error.message, name));
    profiles_free(&profiles);
    samples_free(&samples);
    buffer_free(&bytes);
    return 0;
}
