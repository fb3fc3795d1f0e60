#include <stdio.h>

#ifndef FAST
#define FAST 1
#endif

int main(void)
{
    printf("t %d.13 us\n", 80 / FAST);
}
