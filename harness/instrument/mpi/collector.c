#include "instrument/instrument.h"

static void nothing(void)
{
}

const struct collector mpi_collector = {nothing, nothing};
