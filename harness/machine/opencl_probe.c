#include "machine/opencl_probe.h"

#include "machine/probe.h"

bool opencl_report(struct speedup_error *error)
{
    struct opencl_survey survey = {0};
    struct speedup_error reason;
    if (!opencl_list_devices(&survey.devices, &reason))
        (void)snprintf(survey.why_absent, sizeof survey.why_absent, "%.255s", reason.message);
    return probe_reply(&survey, sizeof survey, error);
}

bool opencl_probe(struct opencl_survey *survey, struct speedup_error *error)
{
    bool has_replied = false;
    if (!probe_ask(OPENCL_PROBE_COMMAND, NULL, survey, sizeof *survey, &has_replied, error))
        return false;
    if (!has_replied)
        *survey = (struct opencl_survey){
            .why_absent = "no OpenCL device: a driver crashed or hung when asked"};
    return true;
}
