#include "instrument/instrument.h"

static void nothing(void)
{
}

const struct collector openmp_collector = {nothing, nothing};

bool openmp_is_in_region(void)
{
    return false;
}

double openmp_cpu_seconds(void)
{
    return 0;
}
