#!/bin/bash
# What `workload: kernel` promises in every language. Each check runs on C, OpenMP, OpenCL and CUDA.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# Some kernels fault on purpose, which a sanitizer is not to report as ours.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}handle_segv=0

samples=out/k/samples.csv

use_gpu() {
    expect 0 speedup info # or its failure would pass for a machine without a GPU
    [[ -n $(machine_value gpu) ]] || skip "no GPU"
}

# write_kernel TARGET NAME PARAMETERS: the body for one index `i`, below n, comes from standard
# input. Pointers are marked GLOBAL. It prints the keys of an implementation.
write_kernel() {
    local body shape='grid: [(n + 63) // 64], block: [64]'
    body=$(cat)
    case $1 in
    cuda)
        printf '#define GLOBAL\n__global__ void f(%s) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) {\n%s\n} }\n' "$3" "$body" >"$2.cu"
        echo "source: $2.cu, function: f, $shape"
        ;;
    opencl)
        printf '#define GLOBAL __global\n__kernel void f(%s) { int i = get_global_id(0); if (i < n) {\n%s\n} }\n' "$3" "$body" >"$2.cl"
        echo "source: $2.cl, function: f, $shape"
        ;;
    *)
        printf '#define GLOBAL\nvoid f(%s) { _Pragma("omp parallel for") for (int i = 0; i < n; i++) {\n%s\n} }\n' "$3" "$body" >"$2.c"
        echo "source: $2.c, function: f"
        ;;
    esac
}

# write_config TARGET TYPE C_TYPE MODES: y = x + 1, by a plain reference and by the body on standard
# input.
write_config() {
    local parameters="GLOBAL $3 *x, GLOBAL $3 *y, int n" tested plain
    tested=$(write_kernel "$1" tested "$parameters")
    plain=$(write_kernel serial plain "$parameters" <<<'y[i] = x[i] + 1;')
    cat >k.yaml <<EOF
workload: kernel
repeats: 2
figures: []
params: {n: 1000, mode: $4}
tuning: mode
arguments:
  x: {type: $2, count: n, fill: random}
  y: {type: $2, count: n, output: true}
  n: {type: int, value: n}
implementations:
  serial/plain: {$plain}
  $1: {$tested}
EOF
}

reason_has() {
    [[ $(cells $samples reason "mode=$1") == *"$2"* ]] || fail "mode $1: $(cells $samples reason "mode=$1")"
}

check_wrong_answers() {
    write_config "$1" "$2" "$3" 0..9 <<'EOF'
if (mode != 1 || i != 999) y[i] = x[i] + 1 + (mode == 2 && i == 500);
if (mode == 3 && i == 999) y[n] = 0;
if (mode == 4 && i == 0) y[i - 1] = 0;
if (mode == 5 && i == 0) x[n + 2] += 1;
if (mode == 6) x[i] = 77; /* its input is reset for the next run, and for the next case */
if (mode == 7 && i == 0) y[n] = x[n];
if (mode == 8 && i == 0) y[n] = x[n] + 1;
EOF
    rm -rf out
    expect 1 speedup run k.yaml --out out --set repeats=1 --no-report
    same "$(sorted $samples mode,status implementation="$1")" \
        '0,ok 1,mismatch 2,mismatch 3,mismatch 4,mismatch 5,mismatch 6,ok 7,mismatch 8,mismatch 9,ok'
    same "$(sorted $samples checked_against implementation="$1" status=ok)" serial/plain
    reason_has 1 'it leaves y[999] unwritten'
    reason_has 2 'its answer differs from that of serial/plain: y[500] is'
    reason_has 3 'it writes outside y, which has 1000 numbers, at y[1000]'
    reason_has 4 'at y[-1]'
    reason_has 5 'at x[1002]'
}

check_every_type() {
    check_wrong_answers "$1" float float
    check_wrong_answers "$1" int int
    check_wrong_answers "$1" uint8 'unsigned char'
    check_wrong_answers "$1" int64 long
    check_wrong_answers "$1" double double
}

check_failures() {
    write_config "$1" float float 0..4 <<'EOF'
#if mode == 1
nonsense;
#endif
y[i] = x[i] + 1;
if (mode == 2) *(GLOBAL volatile float *)(y + ((long)n << 40)) = 0;
while (mode == 3 && ((GLOBAL volatile float *)x)[i] < 2) {}
EOF
    expect 1 speedup run k.yaml --out out --set timeout=5 --no-report
    same "$(sorted $samples mode,status implementation="$1" | sed 's/2,error/2,crashed/')" \
        '0,ok 1,error 2,crashed 3,timeout 4,ok'
    reason_has 1 "it does not compile: $(echo tested.c*):4: "
    reason_has 1 nonsense
}

check_misfits() {
    local change
    write_config "$1" float float 0 <<<'y[i] = x[i] + 1;'
    sed -i '/serial\/plain/d' k.yaml
    cp k.yaml good.yaml
    expect 0 speedup plan k.yaml
    for change in 's/x: {type: float/x: {type: double/|k.yaml:7: x is an array of double, which f in tested.c' \
        's/y: {type: float/y: {type: int/|k.yaml:8: y is an array of int, which f' \
        's/type: int, value/type: int64, value/|k.yaml:9: n is one int64, which f' \
        's/type: int, value/type: float, value/|k.yaml:9: n is one float' \
        's/type: int, value: n/type: int, count: 1/|k.yaml:9: n is an array of int' \
        's/count: n, fill: random/value: 1/|k.yaml:7: x is one float' \
        '/^  n: /d|does not take 2 arguments' \
        's/^  n: .*/&\n  m: {type: int, value: 1}/|does not take 4 arguments' \
        's/function: f/function: g/|has no function g'; do
        sed "${change%%|*}" good.yaml >k.yaml
        expect 2 speedup run k.yaml --out out
        says "${change#*|}" 'k.yaml:'
        [[ ! -e out ]] || fail "it ran anyway"
    done
}

check_values_stay_text() {
    write_config "$1" float float '["1", "2 -1", "1 -DEVIL", "(3 - 2)"]' <<'EOF'
const int DEVIL = 0;
#ifndef EVIL
y[i] = x[i] + (mode + DEVIL);
#endif
EOF
    expect 0 speedup run k.yaml --out out --set repeats=1
    same "$(sorted $samples status)" ok
    same "$(cells out/k/summary.csv mode implementation="$1" | wc -l)" 4
}

check_includes() {
    mkdir sources
    write_config "$1" float float '[1, 2]' <<'EOF'
#include "step.h"
y[i] = x[i] + STEP;
EOF
    echo '#define STEP mode' >sources/step.h
    mv tested.c* sources
    sed -i 's|source: tested|source: sources/tested|' k.yaml
    expect 1 speedup run k.yaml --out out --set repeats=1 --no-report
    same "$(sorted $samples mode,status implementation="$1")" '1,ok 2,mismatch'
    same "$(cells out/k/inputs.csv file | grep -c step.h)" 1
}

check_rates() {
    write_config "$1" float float 0 <<<'y[i] = x[i] + 1;'
    printf '%s\n' 'flops: n' 'bytes: 8 * n' 'cache: cold' >>k.yaml
    sed -i '/serial\/plain/d' k.yaml
    expect 0 speedup run k.yaml --out out --set n=4000000 --set repeats=1
    says 'GFLOP/s' 'GB/s' 'Bandwidth share'
    cells $samples seconds,gflops,gb_per_second,bandwidth_share,peak_gb_per_second | awk -F, '
        function off(a, b, by) { return (a - b) ^ 2 >= by ^ 2 }
        { ok = !(off($1 * $2, 0.004, 0.001) || off($3 / $2, 8, 1e-6) || off($3 / $4, $5, 0.51)) }
        END { exit !ok }' || fail "the rates do not follow from the time: $(cat $samples)"
}

check_blocks() {
    write_config "$1" float float '[64, 100000, 128]' <<<'y[i] = x[i] + 1;'
    sed -i 's/block: \[64\]/block: [mode]/' k.yaml
    speedup run k.yaml --out out --set repeats=1 --no-report >output 2>&1 || true
    same "$(sorted $samples mode status=ok implementation="$1")" '128 64'
    reason_has 100000 '100000 threads'
}

check_all() {
    local check
    for check in every_type failures misfits values_stay_text includes rates "${@:2}"; do
        mkdir "$check"
        (cd "$check" && "check_$check" "$1")
    done
}

test_c() {
    check_wrong_answers serial float float
}

test_openmp() {
    check_all openmp
}

test_opencl() {
    use_pocl
    check_all opencl blocks
}

test_cuda() {
    use_gpu
    check_all cuda blocks
}

write_template() {
    cat >t.cu <<'EOF'
#include <cstdint>
#include <cuda_fp16.h>
#include <math.h>
template <typename T, int Size>
__global__ void __launch_bounds__(128) f(const T *__restrict__ x, float2 *y, uint32_t n)
{
    extern __shared__ float staged[];
    float kept[Size];
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < Size; k++)
        kept[(k + n) % Size] = x[i];
    staged[threadIdx.x] = fminf(kept[i % Size], INFINITY) + __half2float(__float2half(1));
    y[i] = make_float2(staged[threadIdx.x], 0);
}
EOF
    cat >k.yaml <<'EOF'
workload: kernel
repeats: 2
params: {n: 1024, I: [1, 100], width: [128, 256], shared_bytes: 65536}
tuning: [I, width]
arguments:
  x: {type: float, count: n, fill: index}
  y: {type: float, count: 2 * n, output: true}
  n: {type: uint32, value: n}
implementations:
  cuda:
    {source: t.cu, function: "f<float, I>", flags: [-O3, --use_fast_math], grid: n // width,
     block: width, shared_bytes: shared_bytes}
figures: []
EOF
}

test_cuda_templates_and_resources() {
    use_gpu
    write_template
    expect 1 speedup run k.yaml --out out
    same "$(sorted $samples I,width,status)" '1,128,ok 1,256,error 100,128,ok 100,256,error'
    says 'it asks for blocks of 256 threads, and can have 128'
    same "$(sorted $samples I,spill_bytes,speedup.shared_bytes status=ok)" '1,0,65536 100,400,65536'
    grep -q 'What the CUDA kernels take' out/k/tables/resources.md || fail "no table"
}

# Compiling needs no GPU, so a made-up one will do.
pretend_gpu() {
    needs nvcc
    export LD_LIBRARY_PATH=$FIXTURES:${LD_LIBRARY_PATH:-} FAKE_CAPABILITY=9
    write_template
    expect 0 speedup plan k.yaml
    lacks -q 'no NVRTC' output || skip "NVRTC is not installed"
}

test_nvrtc_checks_signatures() {
    pretend_gpu
    sed -i 's/f<float/f<double/' k.yaml
    expect 2 speedup plan k.yaml
    says 'k.yaml:6: x is an array of float, which f<double, I> in t.cu does not take as argument 1'
    write_template
    sed -i 's/__global__ void __launch_bounds__(128)/__device__ void/' t.cu
    expect 2 speedup plan k.yaml
    says 'k.yaml:11: t.cu has no function f<float, I> to call: it is not __global__'
    check_misfits cuda
}

test_nvrtc_names_the_line_of_an_error() {
    pretend_gpu
    sed -i 's/float kept\[Size\];/& static_assert(Size < 100, "too many");/' t.cu
    expect 1 speedup run k.yaml --out out --set width=128 --no-report
    same "$(sorted out/k/builds.csv status)" 'error ok'
    [[ $(cells $samples reason I=100) == 'it does not compile: t.cu:8: '*'too many'* ]] || fail "no line"
}

test_without_nvrtc_cases_are_skipped() {
    export LD_LIBRARY_PATH=$FIXTURES FAKE_CUDA_VERSION=10020
    write_config cuda float float 0 <<<'y[i] = x[i] + 1;'
    expect 0 speedup run k.yaml --out out
    [[ $(cells $samples status,reason implementation=cuda) == 'skipped,no NVRTC'* ]] || fail "no reason"
}

run_tests
