/* A program whose time is in proportion to its argument, with arithmetic and a little memory. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 1 << 13 };

int main(int count, char **words)
{
    static uint64_t table[WORDS];
    const long rounds = count > 1 ? strtol(words[1], NULL, 10) : 0;
    uint64_t state = 1;
    uint64_t sum = 0;
    for (long i = 0; i < rounds; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        sum += table[(state >> 40) % WORDS] ^= state;
    }
    return printf("%llu\n", (unsigned long long)sum) < 0;
}
