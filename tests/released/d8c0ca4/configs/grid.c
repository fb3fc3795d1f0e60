#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef LEVEL
#define LEVEL 1
#endif

int main(int argc, char **argv)
{
    if (argc != 3)
        return 1;
    const long cells = strtol(argv[1], NULL, 10), ranks = strtol(argv[2], NULL, 10);
    printf("took %ld.%d us\nstatus good\n", (cells / ranks + 8 * ranks) / LEVEL, getpid());
    return 0;
}
