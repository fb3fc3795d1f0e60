/* regions COUNT MICROSECONDS: runs so many parallel regions of that length. It prints its peak
 * memory in KiB after a thousandth of them, and after all. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static long peak_after(long regions, double seconds)
{
    for (long i = 0; i < regions; i++) {
#pragma omp parallel
        for (const double end = omp_get_wtime() + seconds; omp_get_wtime() < end;)
            continue;
    }
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_maxrss : -1;
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    const long regions = strtol(words[1], NULL, 10);
    const double seconds = 1e-6 * strtod(words[2], NULL);
    const long early = peak_after(regions / 1000, seconds);
    return printf("%ld %ld %ld\n", regions, early, peak_after(regions - regions / 1000, seconds)) <
           0;
}
