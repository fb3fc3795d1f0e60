/* Which signals end the wait for a process. */
#include "support/unit.h"

#include "base/process.h"
#include "runner/signals.h"

static bool awaits(const char *script)
{
    struct speedup_error error;
    struct process shell;
    const struct process_options options = {.arguments =
                                                (const char *const[]){"sh", "-c", script, NULL}};
    ASSERT_OK(signals_catch(&error) && process_start(&options, &shell, &error), error);
    const bool has_ended = process_await(&shell, 60);
    process_finish(&shell);
    signals_release();
    return has_ended;
}

UNIT_TEST(children_and_resuming_do_not_end_the_wait)
{
    assert_true(awaits("sleep 0.05"));
    assert_true(awaits("sleep 0.05; kill -CHLD $PPID; kill -CONT $PPID; sleep 0.05"));
}

UNIT_TEST(an_interrupt_ends_the_wait)
{
    assert_false(awaits("for i in 1 2 3 4 5 6 7 8 9; do sleep 0.05; kill -TERM $PPID; done"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_and_resuming_do_not_end_the_wait),
        cmocka_unit_test(an_interrupt_ends_the_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
