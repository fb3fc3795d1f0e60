#include "base/cache.h"
#include "support/dice.h"
#include "support/unit.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ENTRIES = 8, MOST_BYTES = 300 };

static off_t size_of(const struct cache *cache)
{
    struct stat status;
    assert_int_equal(stat(cache->path, &status), 0);
    return status.st_size;
}

UNIT_TEST(a_cache_cut_anywhere_keeps_its_whole_entries_and_takes_new_ones)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct dice dice = {.seed = seed};
        struct cache cache = {0};
        REQUIRE(cache_open(&cache), "no cache");
        unsigned char values[ENTRIES][MOST_BYTES], read[MOST_BYTES + 1];
        size_t lengths[ENTRIES];
        off_t ends[ENTRIES];
        for (size_t i = 0; i < ENTRIES; i++) {
            lengths[i] = one_in(&dice, 4) ? 0 : (size_t)roll(&dice, 1, MOST_BYTES);
            for (size_t at = 0; at < lengths[i]; at++)
                values[i][at] = (unsigned char)roll(&dice, 0, 255);
            cache_put(cache.path, i, values[i], lengths[i]);
            ends[i] = size_of(&cache);
        }
        const off_t cut = roll(&dice, 0, (int)ends[ENTRIES - 1]);
        assert_int_equal(ftruncate(cache.descriptor, cut), 0);
        for (size_t i = 0; i < ENTRIES; i++)
            assert_int_equal(cache_get(cache.path, i, read, lengths[i]), ends[i] <= cut);

        for (size_t i = ENTRIES; i-- > 0;)
            cache_put(cache.path, i, values[i], lengths[i]);
        assert_int_equal(size_of(&cache), ends[ENTRIES - 1]);
        for (size_t i = 0; i < ENTRIES; i++) {
            assert_false(cache_get(cache.path, i, read, lengths[i] + 1));
            assert_true(cache_get(cache.path, i, read, lengths[i]));
            assert_memory_equal(read, values[i], lengths[i]);
        }
        cache_close(&cache);
    }
}

UNIT_TEST(an_entry_without_room_takes_none)
{
    struct cache cache = {0};
    struct rlimit usual;
    char bytes[MOST_BYTES] = {0};
    REQUIRE(cache_open(&cache) && getrlimit(RLIMIT_FSIZE, &usual) == 0, "no cache");
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    const int limited = setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_BYTES / 2, usual.rlim_max});
    cache_put(cache.path, 1, bytes, sizeof bytes);
    assert_true(setrlimit(RLIMIT_FSIZE, &usual) == 0 && limited == 0);
    assert_int_equal(size_of(&cache), 0);
    assert_false(cache_get(cache.path, 1, bytes, sizeof bytes));
    cache_close(&cache);
}

UNIT_TEST(keys_tell_texts_and_their_order_apart)
{
    assert_true(cache_key_text(0, NULL) != cache_key_text(0, ""));
    assert_true(cache_key_text(cache_key_text(0, "a"), NULL) !=
                cache_key_text(cache_key_text(0, NULL), "a"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cache_cut_anywhere_keeps_its_whole_entries_and_takes_new_ones),
        cmocka_unit_test(an_entry_without_room_takes_none),
        cmocka_unit_test(keys_tell_texts_and_their_order_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
