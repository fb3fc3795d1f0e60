#include "report/request.h"
#include "report/table/table.h"
