/* Compiles OpenCL kernels to their device's binaries, and asks the driver for their signatures. */
#include "runner/kernel/opencl.h"

#include "base/file.h"
#include "runner/kernel/kernel.h"

static const struct {
    const char *name;
    size_t size;
    bool is_real;
} numbers[] = {
    {"char", 1, false}, {"uchar", 1, false}, {"short", 2, false}, {"ushort", 2, false},
    {"int", 4, false},  {"uint", 4, false},  {"long", 8, false},  {"ulong", 8, false},
    {"float", 4, true}, {"double", 8, true},
};

bool opencl_prepare(const struct machine *machine, const char *device, struct speedup_error *error)
{
    const struct device_list *known =
        machine_devices(machine, device_kind_find(opencl_target.backend));
    struct opencl_devices devices = {.count = known->count};
    size_t number = 0;
    for (size_t i = 0; i < known->count; i++) {
        memcpy(devices.items[i].name, known->items[i].name, sizeof devices.items[i].name);
        memcpy(devices.items[i].platform, known->items[i].platform,
               sizeof devices.items[i].platform);
    }
    return !*device || opencl_choose_device(&devices, device, &number, error);
}

/* A type such as "float4*" counts by its numbers. Of a typedef or a struct, nothing is known. */
static bool has_type(const char *type, const struct element_row *row)
{
    const size_t length = strspn(type, "abcdefghijklmnopqrstuvwxyz");
    const char *rest = type + length + strspn(type + length, "0123456789");
    for (size_t i = 0; (!*rest || *rest == '*') && i < SPEEDUP_COUNT(numbers); i++)
        if (strlen(numbers[i].name) == length && strncmp(numbers[i].name, type, length) == 0)
            return numbers[i].size == row->size && numbers[i].is_real == row->is_real;
    return true;
}

static cl_kernel_arg_address_qualifier space_of(cl_kernel kernel, cl_uint index)
{
    cl_kernel_arg_address_qualifier space = 0;
    return opencl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                                     &space, NULL) == CL_SUCCESS
               ? space
               : 0;
}

/* What a driver will not tell is taken to fit. */
static void check_argument(struct build_job *job, const struct kernel_unit *unit, cl_kernel kernel,
                           cl_uint index)
{
    const struct argument_config *argument = &job->runner->config->arguments[index];
    const struct element_row *row = &element_rows[argument->type];
    const cl_kernel_arg_address_qualifier space = space_of(kernel, index);
    const union element zero = {.bits = 0};
    char type[200] = "";
    if (opencl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type,
                                  NULL) != CL_SUCCESS)
        return;
    const bool is_array =
        space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    const bool fits =
        argument->count ? is_array
                        : space == CL_KERNEL_ARG_ADDRESS_PRIVATE &&
                              opencl.clSetKernelArg(kernel, index, row->size, &zero) == CL_SUCCESS;
    if (!fits || !has_type(type, row))
        signature_refuse_argument(
            job, unit, index,
            path_format("it takes %s%s", space == CL_KERNEL_ARG_ADDRESS_LOCAL ? "local " : "", type)
                .text);
}

/* With `shared_bytes`, the function has one more argument: a pointer to that much local memory. */
static bool check_signature(struct build_job *job, const struct kernel_unit *unit,
                            cl_program program, struct speedup_error *error)
{
    const size_t given = job->runner->config->argument_count;
    cl_int status = CL_SUCCESS;
    cl_uint count = 0;
    cl_kernel kernel = opencl.clCreateKernel(program, unit->function, &status);
    if (status == CL_INVALID_KERNEL_NAME) {
        signature_refuse_function(job, unit, "no __kernel has that name");
        return true;
    }
    if (!opencl_check(status, "clCreateKernel", error))
        return false;
    const bool ok =
        OPENCL_CALL(error, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    const bool has_local =
        ok && count > 0 && space_of(kernel, count - 1) == CL_KERNEL_ARG_ADDRESS_LOCAL;
    if (ok && count != given + (has_local && unit->program->shared_bytes))
        signature_refuse_count(
            job, unit,
            path_format("it takes %u%s", count,
                        has_local ? ", of which shared_bytes can give the last" : "")
                .text);
    for (cl_uint i = 0; ok && i < given && !job->outcome->has_failed; i++)
        check_argument(job, unit, kernel, i);
    return OPENCL_CALL(error, clReleaseKernel, kernel) && ok;
}

/* The options are one text, which drivers split at blanks. */
static const char *join_options(struct build_job *job, const struct kernel_unit *unit,
                                struct speedup_error *error)
{
    struct buffer options = {0};
    const char *quote = word_is_plain(unit->source_folder) ? "" : "\"";
    buffer_format(&options, "-cl-kernel-arg-info -I %s%s%s", quote, unit->source_folder, quote);
    for (size_t i = 0; i < unit->flags.count; i++) {
        buffer_format(&options, " %s", unit->flags.items[i]);
        if (strpbrk(unit->flags.items[i], " \t\n\r\v\f")) {
            job->outcome->has_failed = true;
            speedup_set_error(&job->outcome->cause, NULL, false,
                              "OpenCL would take the flag '%.200s' for several",
                              unit->flags.items[i]);
            node_blame(unit->program->flags, &job->outcome->cause);
        }
    }
    return arena_take(&job->runner->scratch, &options, error);
}

static bool add_log(struct build_job *job, cl_program program, cl_device_id device,
                    struct speedup_error *error)
{
    size_t size = 0;
    if (!OPENCL_CALL(error, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, 0, NULL,
                     &size))
        return false;
    char *log = arena_array(&job->runner->scratch, size + 1, 1, error);
    if (!log || !OPENCL_CALL(error, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG,
                             size, log, NULL))
        return false;
    buffer_add(&job->build->output, log + strspn(log, " \n"));
    return true;
}

static bool keep(struct build_job *job, const struct kernel_unit *unit, cl_program program,
                 struct speedup_error *error)
{
    size_t size = 0;
    if (!OPENCL_CALL(error, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size,
                     NULL))
        return false;
    unsigned char *binary = arena_array(&job->runner->scratch, size, 1, error);
    return binary &&
           OPENCL_CALL(error, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary,
                       (void *)&binary, NULL) &&
           built_write(job, binary, size, unit->function, error);
}

static bool build(struct build_job *job, const struct kernel_unit *unit, const char *options,
                  struct speedup_error *error)
{
    const struct opencl_place *place = opencl_place(unit->device, error);
    if (!place ||
        !compilers_add(&job->compilers,
                       path_format("%s %s", place->device.platform, place->device.driver).text,
                       error))
        return false;
    cl_int status = CL_SUCCESS;
    const char *text = unit->text;
    cl_program program = opencl.clCreateProgramWithSource(place->context, 1, &text, NULL, &status);
    if (!opencl_check(status, "clCreateProgramWithSource", error))
        return false;
    const bool is_built = OPENCL_CALL(&job->outcome->cause, clBuildProgram, program, 1,
                                      &place->device.id, options, NULL, NULL);
    bool ok = add_log(job, program, place->device.id, error);
    if (!is_built)
        signature_blame(job, unit);
    else
        ok = ok && check_signature(job, unit, program, error) &&
             (job->outcome->has_failed || keep(job, unit, program, error));
    return OPENCL_CALL(error, clReleaseProgram, program) && ok;
}

/* A vendor's driver that fails costs the cases of this build, and not the run. */
bool opencl_compile(struct build_job *job, const struct kernel_unit *unit,
                    struct speedup_error *error)
{
    const char *options = join_options(job, unit, error);
    struct speedup_error failure;
    if (!options || !compile_in_process(job, unit, error))
        return false;
    if (!job->outcome->has_failed && !build(job, unit, options, &failure)) {
        job->outcome->has_failed = true;
        job->outcome->cause = failure;
    }
    return true;
}
