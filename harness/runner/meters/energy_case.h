/* OLD */
#include "runner/operations.h"
#define energy_case_describe(r, rep, out, error)                                                \
    (*(out) = (struct energy_case){(r)->workload->implementations[(rep)->implementation]->name, \
                                   !(r)->operations->runs_programs &&                           \
                                       !workload_is_plugin((r)->config->workload),              \
                                   (r)->operations->find_setting, r, rep},                      \
     true)
#define energy_begin energy_start
#define energy_case_note_device(r, m, d) (void)0
#define energy_end(e, d, m) energy_stop(e, (d)->runner->workload, m)
