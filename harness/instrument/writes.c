#include "instrument/instrument.h"

static void nothing(void)
{
}

const struct collector writes_collector = {nothing, nothing};
