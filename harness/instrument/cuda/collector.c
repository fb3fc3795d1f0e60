#include "instrument/instrument.h"

static void nothing(void)
{
}

const struct collector cuda_collector = {nothing, nothing};
