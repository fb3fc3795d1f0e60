/* OLD */
#include "machine/gpu.h"
