#include "report/table/table.h"
