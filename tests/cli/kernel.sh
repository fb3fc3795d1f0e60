#!/bin/bash
# `workload: kernel` in C: its arguments, its checks, and the rest of the harness around it.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# Some kernels fault on purpose, which a sanitizer is not to report as ours.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}handle_segv=0

samples=out/k/samples.csv

# y = 2 x, plain and tiled. A tile that does not divide n leaves the last numbers out.
write_doubling() {
    echo 'void f(const float *x, float *y, int n) { for (int i = 0; i < n; i++) y[i] = 2 * x[i]; }' >plain.c
    cat >tiled.c <<'EOF'
/* It does not depend on spare. */
void f(const float *x, float *y, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n / tile * tile; i++)
        y[i] = x[i] + x[i];
}
EOF
    cat >k.yaml <<'EOF'
workload: kernel
repeats: 2
figures: []
params: {n: 1000, tile: [2, 4]}
tuning: [tile]
arguments:
  x: {type: float, count: n, fill: random}
  y: {type: float, count: n, output: true}
  n: {type: int, value: n}
implementations:
  serial: {source: plain.c, function: f}
  openmp: {source: tiled.c, function: f}
EOF
}

# refused SED_SCRIPT TEXT...
refused() {
    sed "$1" k.yaml >bad.yaml
    expect 2 speedup run bad.yaml --out out
    says "${@:2}"
    [[ ! -e out ]] || fail "it ran anyway"
}

test_an_implementation_is_swept_over_what_it_names() {
    write_doubling
    expect 0 speedup run k.yaml --out out --set 'spare=[1, 2]' --set 'tuning=[tile, spare]'
    says 'no source, flag or shape names spare'
    same "$(distinct out/k/summary.csv implementation,tile,spare,checked_against)" \
        'serial,,,openmp openmp,2,,serial openmp,4,,serial'
    same "$(distinct out/k/builds.csv status)" ok
    expect 0 speedup run out/k/config.yaml --out again
    same "$(distinct again/k/summary.csv status)" ok
}

test_a_parameter_that_is_not_tuning_is_no_macro() {
    write_doubling
    expect 1 speedup run k.yaml --out out --set 'tuning=[]'
    says 'nothing uses tile; to make it a macro, list it in tuning' 'it does not compile: tiled.c:5: '
}

test_only_what_follows_tuning_is_a_macro() {
    write_doubling
    cat >tiled.c <<'EOF'
void f(const float *x, float *y, int n, int tile)
{
    const int half = n / 2;
#if twice == 8 && fast
    for (int i = 0; i < 2 * half; i++)
        y[i] = x[i] * twice / tile;
#endif
}
EOF
    echo 'void f(const float *x, float *y, int n, int tile) { while (n--) y[n] = 2 * x[n]; }' >plain.c
    sed -i 's/^implementations/  tile: {type: int, value: tile}\n&/' k.yaml
    echo 'derived: {half: n // 2, twice: 2 * tile, fast: tile > 1}' >>k.yaml
    expect 1 speedup run k.yaml --out out
    same "$(sorted $samples tile,status implementation=openmp)" '2,mismatch 4,ok'
}

test_scaling_starts_from_the_same_function() {
    needs_two_cpus
    write_doubling
    expect 0 speedup run k.yaml --out out --set 'threads=[1, 2]' --set tile=2
    same "$(cells out/k/summary.csv efficiency threads=1)" 1
    sed -i 's/plain.c/tiled.c/' k.yaml
    expect 0 speedup run k.yaml --out same --set 'threads=[1, 2]' --set tile=2
    same "$(cells same/k/summary.csv efficiency threads=1)" "$(cells same/k/summary.csv speedup threads=1)"
}

test_fills() {
    cat >f.c <<'EOF'
#include <stdint.h>
#include <stdio.h>
void f(const double *unit, const int *dice, const uint8_t *index, const int64_t *big, const float *read,
       const uint32_t *room, float *sum, double scale, int64_t wide)
{
    double least = 1, most = 0;
    int faces = 0;
    for (int i = 0; i < 1000; i++) {
        least = unit[i] < least ? unit[i] : least;
        most = unit[i] > most ? unit[i] : most;
        faces |= 1 << dice[i];
    }
    printf("%.1f %.1f %d %d %ld %g %u %g %g %ld|%a\n", least, most, faces, index[257], (long)big[1],
           read[1], room[2], *sum, scale, (long)wide, unit[0]);
    *sum += 1;
}
EOF
    printf '\0\0\0\0\0\0\300\077' >two-2.bin
    cat >k.yaml <<'EOF'
workload: kernel
figures: []
params: {n: 1e3, size: 2}
arguments:
  unit: {type: double, count: n, fill: random}
  dice: {type: int, count: n, fill: random, below: 6}
  index: {type: uint8, count: n, fill: index}
  big: {type: int64, count: 2, fill: -9007199254740993}
  read: {type: float, count: size, fill: {file: "two-{size}.bin"}}
  room: {type: uint32, count: 3}
  sum: {type: float, count: 1, fill: 0.5, output: true}
  scale: {type: double, value: 1 / 8}
  wide: {type: int64, value: 2^53 + 1}
implementations: {serial: {source: f.c, function: f}}
EOF
    expect 0 speedup run k.yaml --out out
    same "$(tail -qn 1 out/k/logs/problem-* | cut -d'|' -f1)" \
        '0.0 1.0 63 1 -9007199254740993 1.5 0 0.5 0.125 9007199254740993'
    same "$(distinct $samples flags | grep -o unverified | sort -u)" unverified
    same "$(cells out/k/inputs.csv file | paste -sd' ')" 'f.c two-2.bin'
    expect 0 speedup run k.yaml --out same
    expect 0 speedup run k.yaml --out other --set seed=2
    same "$(tail -qn 1 same/k/logs/problem-*)" "$(tail -qn 1 out/k/logs/problem-*)"
    [[ $(tail -qn 1 other/k/logs/problem-*) != "$(tail -qn 1 out/k/logs/problem-*)" ]] || fail "one input for two seeds"
}

# status_of TYPE EXPECTED GIVEN [OPTION]...: those are y[7], and all other numbers are 1.
status_of() {
    local type=${1/int64/long}
    echo "void f($type *y) { for (int i = 0; i < 99; i++) y[i] = i == 7 ? VALUE : 1; }" >f.c
    cat >k.yaml <<EOF
{workload: kernel, repeats: 1, arguments: {y: {type: $1, count: 99, output: true}},
 implementations: {serial: {source: f.c, function: f, flags: "-DVALUE=$2"},
                   serial/other: {source: f.c, function: f, flags: "-DVALUE=$3"}}}
EOF
    rm -rf out
    speedup run k.yaml --out out --no-report "${@:4}" >output 2>&1 || true
    distinct $samples status implementation=serial/other
}

test_tolerances() {
    same "$(status_of float 1 1.00005)" ok
    same "$(status_of float 1 1.001)" mismatch
    same "$(status_of float 0 1e-5)" ok
    same "$(status_of float 0 1e-5 --set tolerance=1e-3)" mismatch
    same "$(status_of float 0 0.01 --set absolute=0.1)" ok
    same "$(status_of float 1 1.00005 --set tolerance=1e-5)" mismatch
    same "$(status_of double 1 1.000000001)" mismatch
    same "$(status_of double 1 1.00000000001)" ok
    same "$(status_of double 1/0.0 1/0.0)" ok
    same "$(status_of double 1/0.0 1e308)" mismatch
    same "$(status_of double 1 0/0.0 --set tolerance=1e300)" mismatch
    same "$(status_of int 1000000 1000001)" mismatch
    same "$(status_of int 1000000 1000001 --set absolute=1)" ok
    same "$(status_of int64 9007199254740992 9007199254740993)" mismatch
    says 'y[7] is 9007199254740993 instead of 9007199254740992'
}

test_a_reference_that_leaves_a_number_unwritten_is_not_believed() {
    local type
    for type in int float; do
        write_doubling
        sed -i 's/i < n;/i < n - 1;/' plain.c
        sed -i "s/float/$type/g" plain.c tiled.c k.yaml
        expect 1 speedup run k.yaml --out $type
        says 'it leaves y[999] unwritten'
        same "$(sorted $type/k/samples.csv implementation,status)" 'openmp,ok serial,mismatch'
    done
}

test_a_sum_without_a_fill_is_explained() {
    write_doubling
    sed -i 's/y\[i\] =/y[i] +=/' plain.c
    expect 1 speedup run k.yaml --out out
    says 'if the function adds to y, give that a fill'
}

test_the_reference_runs_first_wherever_it_stands() {
    write_doubling
    sed -i 's/2 \* x/3 * x/' plain.c
    expect 1 speedup run k.yaml --out out --set reference=openmp
    same "$(sorted $samples implementation,status)" 'openmp,ok serial,mismatch'
}

test_every_run_is_checked() {
    write_doubling
    sed -i 's/^{/{ static int runs; if (++runs == 1) return;/' tiled.c
    expect 1 speedup run k.yaml --out out
    same "$(sorted $samples status implementation=openmp)" mismatch
}

test_a_candidate_leaves_no_modes_to_the_next() {
    needs_two_cpus
    write_doubling
    cat >tiled.c <<'EOF'
#include <fenv.h>
#include <omp.h>
__attribute__((constructor)) static void start(void) { if (tile == 2) fesetround(FE_UPWARD); }
void f(const float *x, float *y, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        y[i] = fegetround() == (tile == 2 ? FE_UPWARD : FE_TONEAREST) ? omp_get_num_threads() * x[i] : 0;
    if (tile == 4)
        omp_set_num_threads(1);
}
EOF
    expect 0 speedup run k.yaml --out out --set tile=1..5 --set threads=2
    sed -i 's/source: tiled.c/&, flags: ["-Wl,-z,nodelete"]/' k.yaml
    grep -q nodelete k.yaml
    expect 0 speedup run k.yaml --out kept --set tile=1..5 --set threads=2
}

test_a_mismatch_names_the_case_that_it_differs_from() {
    write_doubling
    sed -i '/serial:/d' k.yaml
    sed -i 's/+ x\[i\]/* tile/' tiled.c
    expect 1 speedup run k.yaml --out out
    says 'differs from that of openmp tile=2 threads='
}

test_headers_are_followed_however_they_are_found() {
    local way
    mkdir far
    echo '#define TILE tile' >far/t.h
    for way in '[-iquote, far]|"t.h"' '[-isystemfar]|<t.h>' '[-include, far/t.h]|<stddef.h>' \
        "['-DHEADER=<t.h>', -I, far]|HEADER"; do
        write_doubling
        sed -i "s/tile/TILE/g; 1i #include ${way#*|}" tiled.c
        sed -i "s|tiled.c,|& flags: ${way%|*},|" k.yaml
        rm -rf out
        expect 0 speedup run k.yaml --out out --no-report
        same "$(sorted $samples tile implementation=openmp)" '2 4'
        [[ $way == *HEADER ]] || grep -q far/t.h out/k/inputs.csv || fail "$way: the header is not recorded"
    done
}

test_warning_flags_neither_hide_nor_invent_a_misfit() {
    write_doubling
    refused 's/plain.c,/& flags: -w,/; s/x: {type: float/x: {type: double/; /openmp/d' 'x is an array of double'
    echo 'void f(const float *x, float *y, int n);' >declared.c
    refused s/plain.c/declared.c/ 'bad.yaml:11: declared.c has no function f to call: it is only declared'
    cat declared.c plain.c >strict.c
    sed -i 's/plain.c,/strict.c, flags: [-Wall, -Wextra, -Wmissing-prototypes, -Werror],/' k.yaml
    expect 0 speedup run k.yaml --out out
}

test_weak_scaling() {
    needs_two_cpus
    write_doubling
    sed -i 's/n: 1000, /threads: [1, 2], /; /serial:/d' k.yaml
    printf '%s\n' 'scaling: weak' 'derived: {n: 1000 * threads}' >>k.yaml
    expect 0 speedup run k.yaml --out out
    same "$(sorted $samples n,status)" '1000,ok 2000,ok'
}

test_cxx_templates() {
    needs c++
    write_doubling
    cat >tiled.cpp <<'EOF'
#include <algorithm>
namespace fast {
template <class T, int Tile> void f(const T *__restrict__ x, T (*y)[Tile], int n) noexcept
{
    std::transform(x, x + n, *y, [](T value) { return 2 * value; });
}
}
EOF
    sed -i 's/tiled.c, function: f/tiled.cpp, function: "fast::f<float, tile>"/' k.yaml
    refused 's/<float/<double/' 'bad.yaml:7: x is an array of float'
    expect 0 speedup run k.yaml --out out
    same "$(sorted $samples tile,status)" ',ok 2,ok 4,ok'
}

test_rows_in_c() {
    write_doubling
    echo 'void f(const float x[][10], float *y, int n) { while (n--) y[n] = 2 * x[n / 10][n % 10]; }' >plain.c
    refused '' 'add -Wno-incompatible-pointer-types to flags'
    sed -i 's/plain.c,/& flags: -Wno-incompatible-pointer-types,/' k.yaml
    expect 0 speedup run k.yaml --out out
}

test_sources_as_people_save_them() {
    write_doubling
    iconv -t UTF-16 plain.c >wide.c
    refused 's/plain.c/wide.c/' 'bad.yaml:11: wide.c:1: this is not text in UTF-8'
    printf '\xef\xbb\xbf%s\n// no line break' "$(sed 's/$/\r/' tiled.c)" >'a "b"\c.c'
    sed -i "s/tiled.c/'a \"b\"\\\\c.c'/" k.yaml
    expect 0 speedup run k.yaml --out out
}

test_bad_configs() {
    write_doubling
    refused 's/count: n, fill/count: n - 2000, fill/' "bad.yaml:7: 'n - 2000' with n=1000: count must be a whole number from 0"
    refused 's/count: n, output/count: n \/ 3, output/' 'bad.yaml:8: ' 'count must be a whole number from 1'
    refused 's/count: n, fill/count: n^5, fill/' 'bad.yaml:7: ' 'with x the arrays need'
    refused 's/count: n, fill/count: n^9, fill/' 'bad.yaml:7: '
    refused 's/count: n, fill/count: m, fill/' 'bad.yaml:7: '
    refused 's/count: n, output/count: n * tile, output/' 'bad.yaml:8: ' 'the tuning parameter tile'
    refused 's/value: n/value: 2^31/' 'bad.yaml:9: ' 'n must be a whole number from -2147483648 to 2147483647'
    refused 's/fill: random/fill: 1e39/' 'too large for a float'
    refused 's/fill: random/fill: randon/' 'bad.yaml:7: ' 'a fill is random, index'
    refused 's/fill: random/fill: 1, below: 3/' "below needs 'fill: random'"
    refused 's/fill: random/fill: {file: none.bin}/' 'bad.yaml:7: cannot read none.bin'
    refused 's/fill: random/fill: {file: plain.c}/' 'bad.yaml:7: plain.c has' '1000 raw values of type float take 4000'
    refused 's/, output: true//' "no argument has 'output: true'"
    refused 's/value: n/&, count: 1/' 'bad.yaml:9: n needs either a count'
    refused 's/value: n/&, output: true/' 'bad.yaml:9: n has a value'
    refused 's/type: int/type: size_t/' 'bad.yaml:9: '
    refused '/^arguments/,/value: n/d' 'workload: kernel needs arguments'
    refused 's/plain.c/none.c/' 'bad.yaml:11: there is no file none.c'
    refused 's/plain.c,/plain.c, block: 4,/' "bad.yaml:11: serial runs on the CPU, which takes no 'block'"
    refused 's/plain.c/plain.cu/' 'needs an implementation that is called cuda'
    refused 's/serial:/cuda:/' "cuda needs 'grid'"
    refused 's/serial: {/cuda: {grid: 1, block: threads, /' "threads counts the CPU's threads"
    refused 's/plain.c,/& flags: -O2 -g,/' 'bad.yaml:11: '
    refused 's/tile: \[2, 4\]/tile: "2\\n#define EVIL"/' 'bad.yaml:4: a value of tile cannot be a macro'
    refused 's/^repeats.*/build: [make]/' "bad.yaml:2: 'build' is only for commands and plug-ins"
    refused 's/^repeats.*/flops: 0 - n/' 'flops cannot be negative'
    echo '{workload: life, flops: 1}' >life.yaml
    expect 2 speedup run life.yaml
    says "'flops' is only for workload: kernel"
}

test_a_search_goes_on_past_wrong_candidates_and_resumes() {
    write_doubling
    local options=(--out out --set tile=1..30 --set 'search={evaluations: 24, finalists: 2, batch: 5}')
    expect 0 speedup run k.yaml "${options[@]}"
    same "$(cells $samples tile implementation=openmp phase=search | sort -u | wc -l)" 24
    same "$(cells $samples tile,status implementation=openmp phase=search |
        awk -F, '(1000 % $1 == 0) != ($2 == "ok")' | wc -l)" 0
    cells $samples implementation,tile phase=search >whole
    sed -i '15,$d' $samples
    expect 0 speedup run k.yaml "${options[@]}" --resume
    # The batch that was cut off ends as it would have.
    same "$(cells $samples implementation,tile phase=search | head -n 16)" "$(head -n 16 whole)"
    same "$(cells $samples tile implementation=openmp phase=search | sort -u | wc -l)" 24
    echo '/* changed */' >>tiled.c
    expect 2 speedup run k.yaml "${options[@]}" --resume
}

test_one_worker_runs_many_candidates_and_no_compiler_runs_beside_it() {
    write_doubling
    script slow-cc <<'EOF'
touch busy.$$; cc "$@" && sleep 0.1; rm busy.$$
EOF
    cat >tiled.c <<'EOF'
#include <glob.h>
#include <stdio.h>
#include <unistd.h>
void f(const float *x, float *y, int n)
{
    glob_t found;
    printf("worker %d\n", getpid());
    for (int i = 0; i < n && (i > 0 || glob(HERE "/busy.*", 0, 0, &found) != 0); i++)
        y[i] = 2 * x[i] + 0 * tile;
}
EOF
    sed -i "s|tiled.c,|& compiler: ./slow-cc, flags: '-DHERE=\"$PWD\"',|" k.yaml
    expect 0 speedup run k.yaml --out out --set tile=1..12 --set build_jobs=4 \
        --set 'search={evaluations: 12, finalists: 1, batch: 4}'
    same "$(cells $samples status phase=search implementation=openmp | grep -c ok)" 12
    same "$(cat out/k/logs/problem-1-search-* | grep '^worker' | sort -u | wc -l)" 1
}

test_a_compiler_that_kills_its_job_costs_one_case() {
    write_doubling
    script killer <<'EOF'
for word; do case $word in *.c) grep -q 'define tile 4' "$word" && kill -KILL $PPID ;; esac; done
exec cc "$@"
EOF
    sed -i 's|tiled.c,|& compiler: ./killer,|' k.yaml
    expect 1 speedup run k.yaml --out out --set 'tile=[2, 4, 5, 8]' --set build_jobs=2
    same "$(sorted $samples tile,status implementation=openmp)" '2,ok 4,error 5,ok 8,ok'
    says 'the compiler crashed'
}

test_shards_merge() {
    write_doubling
    expect 0 speedup run k.yaml --out a --set 'n=[100, 200]' --shard 0/2
    expect 0 speedup run k.yaml --out b --set 'n=[100, 200]' --shard 1/2
    expect 0 speedup merge a b --out out
    same "$(sorted out/k/summary.csv n,status)" '100,ok 200,ok'
}

test_ab_compares_whole_outputs() {
    local side
    for side in old near far; do
        mkdir $side
        (cd $side && write_doubling && sed -i /openmp/d k.yaml)
    done
    sed -i 's/2 \* x/2.00001f * x/' near/plain.c
    sed -i 's/2 \* x/(2 + (i == 600)) * x/' far/plain.c
    expect 0 speedup ab old/k.yaml near/k.yaml --out rounded --set duration=0 --set max_repeats=3
    lacks -r 'differs' rounded/*/k/samples.csv
    speedup ab old/k.yaml far/k.yaml --out changed --set duration=0 --set max_repeats=3 >output 2>&1 || true
    grep -q 'number 601 of its y is' changed/*/k/samples.csv || fail "the change went unseen"
}

test_explain_and_energy() {
    needs_two_cpus
    write_doubling
    expect 0 speedup run k.yaml --out out --set n=1000000 --set 'threads=[1, 2]' --set tile=2 \
        --set explain=true --set energy=true
    same "$(cells out/k/losses.csv processors)" 2
    grep -q 'tiled.c:' out/k/regions.csv || fail "the region has no line: $(cat out/k/regions.csv)"
}

run_tests
