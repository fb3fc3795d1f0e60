/* For threads that wait for each other without sleeping. */
#ifndef COMMON_SPIN_H
#define COMMON_SPIN_H

/* One turn of a busy wait, which leaves the core to its other hardware thread. */
static inline void spin_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#endif
