/* Computes for 10 or 30 ms, at random. */
#include <sys/random.h>
#include <time.h>

int main(void)
{
    unsigned char throw = 0;
    if (getrandom(&throw, 1, 0) != 1)
        return 1;
    const clock_t end = clock() + (throw % 2 ? 10 : 30) * CLOCKS_PER_SEC / 1000;
    while (clock() < end)
        continue;
    return 0;
}
