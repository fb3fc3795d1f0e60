#!/bin/bash
# derived, where, the baseline map, processors and weak scaling. The programs report made-up times.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

samples=out/x/samples.csv summary=out/x/summary.csv

# config LINE...: of a command whose lines start at the fifth.
config() {
    printf '%s\n' 'workload: command' 'repeats: 2' "time: 'took (.*)'" 'oversubscribe: true' "$@" >x.yaml
    # WORK PROCESSORS: $SERIAL is the share that does not scale, and $SLOW a compiler that takes double.
    script solver <<'SH'
sum=$1
[ "$3" != "${SLOW:-none}" ] || set -- $(($1 * 2)) "$2"
awk -v work="$1" -v p="$2" -v serial="${SERIAL:-0}" \
    'BEGIN { printf "took %.9fe-9\n", work * (serial + (1 - serial) / p) }'
echo "sum $sum"
SH
    rm -rf out
}

test_derived_values_reach_the_program_and_have_columns() {
    config 'params: {n: [3, 4], cc: gcc, fast: true}' 'figures: []' \
        'derived: {cells: 2^n, half: n / 2, flag: cc .. "-" .. cells, big: fast and n != 3,' \
        '  mix: "min(n, 9) + max(1, 2) + floor(1.5) + ceil(1.5) + abs(-1) + sqrt(4) + log2(8) + round(2.5)"}' \
        'implementations: {serial: {run: [echo, "{cells} {half} {flag} {big} took 1.000e-9"]}}' \
        "check: '(.*) took'"
    expect 0 speedup run x.yaml --out out
    same "$(distinct $summary n,cells,half,flag,big,mix,check)" \
        '3,8,1.5,gcc-8,false,17,8 1.5 gcc-8 false 4,16,2,gcc-16,true,18,16 2 gcc-16 true'
    same "$(cells out/x/columns.csv type name=cells) $(cells out/x/columns.csv type name=half)" 'integer real'
    expect 0 speedup plan x.yaml
    says 'cells=16 half=2 flag=gcc-16'
    expect 0 speedup run out/x/config.yaml --out again --no-report
    cmp out/x/config.yaml again/x/config.yaml
    expect 0 speedup run x.yaml --out out --resume
    same "$(wc -l <$samples)" 5
}

test_where_spares_an_implementation_without_the_parameter() {
    config 'params: {n: 1..6, tile: [1, 2, 4], threads: [1, 2]}' 'tuning: [tile]' 'figures: []' \
        'derived: {grid: n // tile, area: tile * tile}' \
        'where: [n % 2 == 0, n % tile == 0, threads > 1, area < 16]' 'implementations:' \
        '  serial: {run: [./solver, "{n}", 1]}' '  openmp: {run: [./solver, "{n}", "{grid}"]}'
    expect 0 speedup plan x.yaml
    says 'where n % 2 == 0 left out 21 combinations' 'where area < 16 left out 1 combination' 'x: 9 cases'
    expect 0 speedup run x.yaml --out out
    same "$(distinct $summary implementation,tile,threads,grid,speedup n=4)" \
        'serial,,,,1 openmp,1,2,4,4 openmp,2,2,2,2'
    lacks -F 'warning: x.yaml' output

    local shard
    for shard in 0 1; do
        expect 0 speedup run x.yaml --out s$shard --shard $shard/2 --no-report
    done
    same "$(sorted s0/x/samples.csv n) / $(sorted s1/x/samples.csv n)" '2 6 / 4'
}

test_a_condition_guards_a_later_division() {
    config 'params: {n: [0, 5]}' 'derived: {share: 10 // n}' 'where: [n > 0, share == 2]' \
        'implementations: {serial: {run: [./solver, "{share}", 1]}}'
    expect 0 speedup plan x.yaml
    says 'x: 1 cases'
}

test_values_are_data() {
    config "params: {a: ['1) or (true', 'x', '7', 7.5]}" 'where: a == "x" or a == "7" or a == 7.5' \
        'implementations: {serial: {run: [echo, "{a}"]}}'
    expect 0 speedup plan x.yaml
    says 'x: 3 cases'
    lacks -F 'or (true' output
}

# derives PARAMS EXPRESSION VALUES: what the program is given, case by case.
derives() {
    config "params: {$1}" "derived: {d: '$2'}" 'figures: []' "check: '(.*) took'" \
        'implementations: {serial: {run: [echo, "<{d}> took 1"]}}'
    expect 0 speedup run x.yaml --out out
    same "$2: $(cells $summary check | tr -d '<>' | paste -sd' ')" "$2: $3"
}

test_rounding_errors_do_not_reach_a_value() {
    expect 0 speedup run "$TEST_CASES/faults/cube-root/c.yaml" --out cubes
    same "$(distinct cubes/e/summary.csv side)" '2 3 4 5'
    derives 'p: [0.07, 0.29, 0.57]' 'floor(p * 100) .. "/" .. ceil(p * 100)' '7/7 29/29 57/57'
    derives 'p: 0.1..0.3 +0.1' 'p * 3' '0.3 0.6 0.9'
    config 'params: {ranks: 1..1000}' 'derived: {side: ranks ^ (1/3), third: ranks / 3}' \
        'where: [side % 1 == 0, third * 3 == ranks]' 'implementations: {serial: {run: [echo, "{side}"]}}'
    expect 0 speedup plan x.yaml
    says 'x: 10 cases'
}

test_numbers_become_text_as_they_were_written() {
    derives 'v: [3.1, 3.10, 12.0]' '"py" .. v' 'py3.1 py3.10 py12.0'
    derives 'n: [5, 16]' '(n / 2) .. "k"' '2.5k 8k'
    derives 'std: [11, 17]' 'std != "11"' 'false true'
    derives 'id: [007, 8]' id '007 8'
    derives 'v: [3.2, 3.10]' 'v == "3.10" and v or 0' '3.10 0'
    same "$(distinct $summary v,d)" '3.10,3.10 3.2,0'
}

refused() {
    config 'params: {size: [0, 2], name: a}' 'implementations: {serial: {run: [touch, ran, "{size}"]}}' "$1"
    expect 2 speedup run x.yaml --out out
    says 'x.yaml:7: ' "$2"
    [[ ! -e out && ! -e ran ]] || fail "something ran"
}

test_bad_expressions_are_refused_with_their_line() {
    refused 'where: sise > 1' "unknown parameter 'sise'; did you mean 'size'?"
    refused 'where: flor(size) > 1' "did you mean 'floor'?"
    refused 'where: size % 2' 'must be true or false'
    refused 'where: size = 2' "write '=='"
    refused 'where: size > 9' "where leaves no case; 'size > 9' rules out the most"
    refused 'where: 1 / size > 0' 'with size=0: it divides by zero'
    refused 'where: 1 // size > 0' 'with size=0: it divides by zero'
    refused 'where: 1 % size > 0' 'with size=0: it divides by zero'
    refused 'derived: {a: sqrt(size - 1)}' 'root or logarithm'
    refused 'derived: {a: 10 ^ 400}' 'too large'
    refused 'derived: {a: name + 1}' "'+' needs a number, not the text 'a'"
    refused 'derived: {a: b, b: 1}' 'needs b, which is not derived before it'
    refused 'derived: {a: a + 1}' 'needs a, which is not derived before it'
    refused 'derived: {size: 1}' 'params cannot give it values'
    refused 'derived: {seconds: 1}' 'that is a column'
    refused 'where: (function() while true do end end)()' "cannot hold 'function'"
    refused 'where: io.open("/etc/passwd") != nil' "unknown parameter 'io'"
    refused 'where: dofile("x")' "unknown function 'dofile'"
    refused 'where: name:rep(9) == ""' "expected an operator before ':'"
    refused 'where: true) and (true' "has no '(' before it"
    refused 'where: size > 0 && size < 3' "write 'and'"
    refused 'where: "{size} > 0"' 'without braces'
    refused "where: $(printf '1+%.0s' {1..500})1 > 0" 'limit of 1000 characters'
    local doubling='a0: name .. name' i
    for i in {1..25}; do doubling+=", a$i: a$((i - 1)) .. a$((i - 1))"; done
    refused "derived: {$doubling}" 'at most 65536 bytes'
    refused 'scaling: weak' 'needs a size that is derived from a tuning parameter'
    refused 'scaling: week' "did you mean 'weak'?"
    refused 'baseline: {size: 2}' 'takes swept tuning parameters'
}

test_what_has_no_sure_value_is_refused() {
    refused 'derived: {a: (size * 1500000) ^ 2 * size * 1500000}' 'with size=2: it is too large for a whole number'
    refused 'derived: {a: size and 1 or 2}' "with size=0: 'and' needs true or false, not '0'"
    refused 'where: not size' "'not' needs true or false"
    refused 'where: size == true' "'==' needs a number, not 'true'"
}

hybrid() {
    config 'params: {cc: [gcc, clang], ranks: [1, 2, 4], threads: [1, 2]}' 'tuning: [cc, ranks]' \
        'where: ranks * threads <= 4' "check: 'sum (.*)'" 'implementations:' \
        '  mpi: {run: [./solver, "{nz}", "{p}", "{cc}"], processors: ranks * threads}' "$@"
}

test_strong_scaling_is_over_the_product_of_ranks_and_threads() {
    hybrid 'derived: {nz: 160, p: ranks * threads}' 'baseline: {implementation: mpi, cc: clang, ranks: 1, threads: 1}'
    SERIAL=0.25 SLOW=gcc expect 0 speedup run x.yaml --out out
    same "$(cells $summary processors,speedup,efficiency,karp_flatt,amdahl_serial_fraction cc=clang ranks=2 threads=2)" \
        4,2.285714286,0.5714285714,0.25,0.25
    same "$(distinct $summary cc,speedup ranks=1 threads=1)" 'gcc,0.5 clang,1'
    says 'Speedup is over mpi, cc clang, ranks 1, 1 thread.'
    written out/x/figures/{speedup,efficiency}.gp out/x/tables/amdahl.csv
    lacks -F 'is not drawn' output

    sed -i 's/clang, ranks: 1/clang, ranks: 3/' x.yaml
    expect 2 speedup plan x.yaml
    says "x.yaml:12: the baseline's ranks, 3, is not among its values"
}

test_perfect_weak_scaling_has_an_efficiency_of_one() {
    hybrid 'derived: {nz: 16 * ranks * threads, p: ranks * threads}' 'scaling: weak'
    expect 0 speedup run x.yaml --out out
    same "$(distinct $summary efficiency,karp_flatt,amdahl_serial_fraction)" 1,,
    same "$(distinct $summary nz,speedup cc=gcc)" '16,1 32,2 64,4'
    same "$(distinct $summary checked_against)" mpi
    same "$(distinct out/x/tables/weak.csv processors,nz,efficiency cc=gcc)" '1,16,1 2,32,1 4,64,1'
    written out/x/figures/weak.gp
    [[ ! -e out/x/tables/amdahl.csv ]] || fail "an Amdahl fit"
    lacks -F 'is not drawn' output

    expect 0 speedup run x.yaml --out wider --set 'ranks=[2, 4]' --set threads=1 --set 'baseline={cc: gcc, ranks: 2}'
    same "$(distinct wider/x/summary.csv ranks,speedup,efficiency cc=clang)" '2,1,1 4,2,1'
    expect 0 speedup compare out wider --out compared
    [[ ! -e compared/x/tables/answers.csv ]] || fail "answers of different sizes were compared"

    expect 0 speedup run x.yaml --out s0 --shard 0/2 --no-report
    expect 0 speedup run x.yaml --out s1 --shard 1/2 --no-report
    expect 0 speedup merge s0 s1 --out merged --no-report
    same "$(cells merged/x/samples.csv cc,ranks,threads,repetition)" "$(cells $samples cc,ranks,threads,repetition)"
}

test_answers_of_one_size_are_still_compared() {
    hybrid 'derived: {nz: 16 * ranks * threads, p: ranks * threads}' 'scaling: weak'
    # shellcheck disable=SC2016 # for the script
    echo '[ "$3$1" != clang64 ] || echo sum 0' >>solver
    expect 1 speedup run x.yaml --out out --set "check={regex: 'sum (.*)', take: last}"
    same "$(distinct $summary cc,nz status=mismatch)" clang,64
}

test_a_built_in_workload_scales_weakly() {
    printf '%s\n' 'workload: life' 'repeats: 1' 'oversubscribe: true' 'figures: []' \
        'implementations: [serial/tuned, openmp/tuned]' 'params: {width: 64, generations: 9, threads: [1, 3]}' \
        'derived: {height: 32 * threads, area: width * height}' >x.yaml
    expect 2 speedup plan x.yaml
    says "x.yaml:7: height changes the answer, so it can follow a tuning parameter only with 'scaling: weak'"
    expect 0 speedup run x.yaml --out out --set scaling=weak
    same "$(distinct $summary height,area,checked_against implementation=openmp/tuned)" \
        '32,2048,serial/paper 96,6144,serial/paper'
    same "$(sorted $samples work_per_step)" '2048 6144'
    expect 2 speedup plan x.yaml --set scaling=weak --set 'derived={height: 1 - threads}'
    says 'height must be a whole number from'
}

test_processors_are_the_cpus_that_a_launcher_gets() {
    needs_two_cpus
    script show <<'SH'
echo "$1 $OMP_NUM_THREADS $(env -u OMP_NUM_THREADS nproc) ${OMP_PLACES:-none}" >>seen
SH
    printf '%s\n' 'workload: command' 'params: {ranks: [1, 2, 9999]}' \
        'implementations: {openmp: {run: [./show, "{ranks}"], processors: ranks}}' >x.yaml
    OMP_PLACES=cores expect 0 speedup run x.yaml --out out --no-report --set threads=1
    same "$(sort -u seen | paste -sd,)" '1 1 1 none,2 1 2 none'
    says 'more processors than the' "list it in \`tuning\`"
    sed -i 's|processors: ranks|processors: ranks / 2|' x.yaml
    expect 2 speedup plan x.yaml
    says 'x.yaml:3: ' 'with ranks=1: processors must be a whole number from 1'
}

test_several_nodes_need_an_allocation() {
    config 'params: {ranks: [1, 2]}' 'tuning: ranks' 'oversubscribe: false' \
        "implementations: {mpi: {run: [echo], processors: ranks * $(machine_value usable_cpus), nodes: ranks}}"
    sed -i 4d x.yaml
    expect 0 speedup plan x.yaml
    says 'ranks=2  skipped: needs a Slurm allocation of 2 nodes'
    SLURM_JOB_NUM_NODES=2 expect 0 speedup plan x.yaml
    says '2 to run'
}

run_tests
