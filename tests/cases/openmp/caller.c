/* A region that calls plugin.c, which may use another runtime. */
#include <stdio.h>

void add_under_lock(int *sum);
void add_in_critical(int *sum);

int main(void)
{
    int sums[2] = {0};
#pragma omp parallel for
    for (int i = 0; i < 1000; i++) {
        add_under_lock(&sums[0]);
        add_in_critical(&sums[1]);
    }
    return printf("answer %d %d\n", sums[0], sums[1]) < 0;
}
