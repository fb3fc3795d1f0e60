/* OLD */
#include "results/import/import.h"
int benchmark_version_parse(const char *text);
#define benchmark_era_parse benchmark_version_parse
#define BENCHMARK_ERA_UNKNOWN 0
#define imported_free import_free
