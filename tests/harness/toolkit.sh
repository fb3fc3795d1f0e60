#!/bin/bash
# What the build makes of a CUDA toolkit. The pretended ones print what real ones were seen to.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# pretend VERSION 'CAPABILITY...' [COMPLAINT]: on a machine whose GPUs are in the file `gpus`.
pretend() {
    mkdir -p bin
    script bin/nvidia-smi <<<"cat '$PWD/gpus'"
    printf '%s' "${3:-}" >complaint
    script bin/nvcc <<SH
case "\$*" in
--version) echo "Cuda compilation tools, release ${1%.*}, V$1" ;;
--list-gpu-code) printf 'sm_%s\n' $2 ;;
*--dryrun) echo '#\$ LIBRARIES=  "-L/my cuda/lib/stubs" "-L/my cuda/lib"' >&2 ;;
*) ! grep . '$PWD/complaint' >&2 ;;
esac
SH
    PATH=$PWD/bin:$PATH
}

probe() {
    "$SOURCE/workloads/common/toolkit/probe.sh" nvcc "$@"
}

line() {
    sed -n "$1p" output
}

test_the_common_gpus_are_those_that_the_toolkit_knows() {
    pretend 11.8.89 '61 70 75 80 86 89 90'
    expect 0 probe common
    same "$(line 1): $(line 2): $(line 5)" '11.8.89: 75 80 86 90: /my cuda/lib'
    pretend 13.0.88 '75 80 86 89 90 100 120'
    expect 0 probe common
    same "$(line 2)" '75 80 86 90 100 120'
    says 'code=[sm_75,compute_75]' 'arch=compute_90,code=[sm_90,sm_100,sm_120,compute_90]'
    expect 0 probe 90
    same "$(line 3)" \
        '-gencode=arch=compute_75,code=compute_75 -gencode=arch=compute_90,code=[sm_90,compute_90]'
}

test_a_local_gpu_is_added_only_if_the_kernels_can_be_built_for_it() {
    pretend 11.8.89 '61 70 75 80 86 89 90'
    printf '%s\n' 6.1 8.9 7.0 12.0 8.9 >gpus
    expect 0 probe 90
    same "$(line 2)" '70 89 90'
    echo 'Field "compute_cap" is not a valid field to query.' >gpus
    expect 0 probe 90
    same "$(line 2)" 90
}

refused() {
    expect 1 probe "$1"
    same "$(cat output)" "$2"
}

test_each_cause_is_named() {
    pretend 11.5.119 '70 75 80'
    refused common 'nvcc 11.5.119 is older than 11.8'
    pretend 11.8.89 '61 70 75 90'
    refused 120 "nvcc 11.8.89 does not know '120' of gpu_architectures"
    refused 61 "'61' of gpu_architectures is below 70, which the kernels need"
    pretend 11.8.89 75 "In file included from /usr/include/cuda_runtime.h:83,
/usr/include/crt/host_config.h:132:2: error: #error -- unsupported GNU version! gcc versions later \
than 11 are not supported! The nvcc flag '-allow-unsupported-compiler' can be used to override this"
    refused 75 "nvcc 11.8.89 cannot build: unsupported GNU version! gcc versions later than 11 are \
not supported!"
    pretend 12.9.86 75 'probe.cu:4:10: fatal error: curand_kernel.h: No such file or directory'
    refused 75 'nvcc 12.9.86 cannot build: curand_kernel.h: No such file or directory'
    script bin/nvcc <<<'exit 127'
    refused 75 'nvcc does not tell its version'
}

test_the_real_nvcc_with_a_host_compiler_that_is_too_new() {
    needs nvcc
    needs g++
    script future-g++ <<<'exec g++ -U__GNUC__ -D__GNUC__=99 "$@"'
    NVCC_PREPEND_FLAGS="-ccbin $PWD/future-g++" expect 1 probe 75
    says 'unsupported GNU version'
}

# tests/install.sh goes on to build, and finds the cause in the samples.
test_the_cause_is_a_warning_unless_cuda_is_required() {
    needs meson
    pretend 12.9.86 75 'x.h(1): error: identifier "__a\b" is undefined'
    local cause='nvcc 12.9.86 cannot build: x.h(1): identifier __ab is undefined'
    expect 1 meson setup required "$SOURCE" -Dtests=disabled -Dcuda=enabled
    says "CUDA is enabled, but $cause"
    expect 0 meson setup build "$SOURCE" -Dtests=disabled
    says "Building without CUDA: $cause"
}

run_tests
