#!/bin/bash
# Where scaling starts, and the efficiency, serial fractions, lines and notes that follow from it.
# shellcheck source=tests/report/drawn.sh
source "$SOURCE/tests/report/drawn.sh"

# column NAME [COLUMN=VALUE]...: of the summary, on one line.
column() {
    cells run/e/summary.csv "$@" | paste -sd,
}

# with_ranks PROCESSORS: makes `blocks` count ranks, from which that expression gives the processors.
with_ranks() {
    configure run < <(
        echo "implementations: {mpi: {run: [x], processors: $1}}"
        echo 'figure_width: 20in'
        cat
    )
}

# line_at FIGURE STYLE X: where the script's ideal line or fit is at that x.
line_at() {
    local formula
    formula=$(sed -nE "s/^ *(.*) with lines ls $2.*/\1/p" "run/e/figures/$1.gp" | head -n 1)
    awk -v x="$3" "function amdahl(f, p) { return 1 / (f + (1 - f) / p) } BEGIN { print $formula }"
}

ideal_at() {
    line_at "$1" 100 "$2"
}

fit_at() {
    line_at "$1" '[0-9]+ lw fit_width' "$2"
}

# 200, 100 and 62.5 on 32, 64 and 128 processors. Through the first and last, a = 50/3 and b = 17600/3.
test_a_study_that_starts_on_32_processors() {
    expect 0 speedup run "$TEST_CASES/faults/efficiency/c.yaml" --out run
    near "$(column efficiency)" 1,1,0.8
    near "$(column speedup_vs_own_serial)" 32,64,102.4
    near "$(column speedup)" 1,2,3.2
    same "$(column karp_flatt nodes=1),$(column karp_flatt nodes=2)" ,0
    near "$(column karp_flatt nodes=4)" 0.00283286
    holds run/e/summary.md 'speedup over mpi on 32 processors (nodes 1), divided by the ratio of their'
}

test_two_variants_each_scale_from_their_own_thread() {
    expect 0 speedup run "$TEST_CASES/faults/two-variants/c.yaml" --out run --set name=e \
        --set oversubscribe=true --set 'figures=[]'
    near "$(column efficiency)" 1,1,1,1
    near "$(column karp_flatt threads=2)" 0,0
    near "$(column speedup implementation=openmp/slow)" 0.751244,1.502488
    holds run/e/summary.md 'over the same implementation on 1 thread'
}

test_an_import_of_two_programs_by_threads() {
    local case results=''
    for case in slow:1:20 slow:2:10 quick:1:2 quick:2:1; do
        IFS=: read -r name threads seconds <<<"$case"
        results+="${results:+,}{\"command\": \"$name -T$threads\", \"times\": [$seconds, $seconds],
            \"mean\": $seconds, \"exit_codes\": [0, 0], \"parameters\": {\"threads\": \"$threads\"}}"
    done
    echo "{\"results\": [$results]}" >e.json
    expect 0 speedup import e.json --out run --no-report
    without_gnuplot
    near "$(column speedup)" 1,2,10,20
    near "$(column efficiency)" 1,1,1,1
    near "$(column amdahl_serial_fraction)" 0,0,0,0
    lacks -F superlinear run/e/summary.csv
}

# T = 1 + 1024/p on 128 to 1024 cores, so the serial fraction is 1/1025.
test_amdahls_law_and_its_lines_from_128_cores() {
    local nodes
    new_run run
    for nodes in 1 2 4 8; do
        blocks=$nodes cores=$((128 * nodes)) steady mpi $((1 + 8 / nodes))
    done
    with_ranks '128 * blocks' <<'END'
figures:
  - {name: speedup, x: processors, y: speedup}
  - {name: own, x: processors, y: speedup_vs_own_serial}
  - {name: nodes, x: blocks, y: speedup}
  - {name: efficiency, x: blocks, y: efficiency}
END
    without_gnuplot
    near "$(column efficiency)" 1,0.9,0.75,0.5625
    near "$(column karp_flatt | cut -d, -f2-)" 0.00097561,0.00097561,0.00097561
    near "$(cells run/e/tables/amdahl.csv amdahl_serial_fraction,speedup_limit)" 0.00097561,1025
    holds run/e/tables/amdahl.md '256 512 1024' 'starting from mpi on 128 processors (blocks 1)'
    near "$(ideal_at speedup 1024),$(fit_at speedup 128),$(fit_at speedup 1024)" 8,1,4.5
    near "$(ideal_at own 1024),$(fit_at own 128),$(fit_at own 1024)" 1024,128,576
    near "$(ideal_at nodes 8),$(fit_at nodes 1),$(fit_at nodes 8)" 8,1,4.5
    near "$(ideal_at efficiency 8),$(fit_at efficiency 1),$(fit_at efficiency 8)" 1,1,0.5625
    holds run/e/figures/speedup.gp 'Ideal scaling starts from mpi on 128 processors'
    holds run/e/figures/own.gp 'with its time multiplied by its processors'
}

test_the_flag_and_a_slowdown_are_judged_from_the_start() {
    new_run run
    threads=4 steady openmp 12
    threads=8 steady openmp 4
    threads=16 steady openmp 48
    without_gnuplot
    near "$(column efficiency)" 1,1.5,0.0625
    same "$(column flags)" ,superlinear,
    # a = 60 and b = -192: no time on one processor fits.
    same "$(column karp_flatt threads=16)" ''
    near "$(column amdahl_serial_fraction threads=16)" 1
}

test_the_starts_are_tried_in_order() {
    new_run run
    steady serial/a 100
    threads=1 steady openmp/a 200
    threads=2 steady openmp/a 100
    threads=1 steady openmp/b 10
    threads=2 steady openmp/b 5
    threads=2 steady openmp/c 25
    threads=4 steady openmp/c 20
    cores=10 steady cuda/d 2
    cores=0 steady opencl/d 4
    without_gnuplot
    near "$(column speedup_vs_own_serial)" 50,25,0.5,1,1,2,4,5,1
    holds run/e/summary.md 'over serial/a for its own variant, else openmp/b on 1 thread, else serial/a,'

    echo 'baseline: openmp/b' >>run/e/config.yaml
    without_gnuplot
    same "$(column speedup_vs_own_serial)" ,,0.5,1,1,2,2,2.5,1
    same "$(column speedup,efficiency implementation=cuda/d)" 5,

    sed -i '/^baseline/d' run/e/config.yaml
    sed -i /,openmp.b,/d "$samples"
    without_gnuplot
    holds run/e/summary.md 'over serial/a, divided'
}

test_a_start_without_a_time_gives_way_to_the_next() {
    local size
    new_run run
    steady serial 8
    threads=1 steady openmp 16
    size=20 state=timeout rows serial ''
    size=20 threads=1 steady openmp 16
    size=30 state=timeout rows serial ''
    size=30 threads=1 state=skipped rows openmp ''
    for size in 10 20 30; do
        threads=2 steady openmp 10
        threads=4 steady openmp 5
    done
    without_gnuplot
    near "$(column efficiency threads=4)" 0.4,0.8,1
    holds run/e/summary.md 'over serial, else openmp on 1 thread, else openmp on 2 threads'
}

test_one_count_of_processors_shows_no_scaling() {
    new_run run
    threads=4 steady openmp 1
    threads=8 state=skipped rows openmp ''
    configure run </dev/null
    without_gnuplot
    same "$(column speedup,speedup_vs_own_serial,efficiency,karp_flatt threads=4)" 1,,,
    absent run/e/tables/{efficiency,amdahl}.csv
    lacks -F 'not drawn' output
}

test_each_value_of_another_parameter_has_its_own_start() {
    new_run run
    blocks=1 threads=2 steady openmp 8
    blocks=1 threads=8 steady openmp 2
    blocks=2 threads=2 steady openmp 4
    blocks=2 threads=8 steady openmp 2
    echo 'baseline: {blocks: 1, threads: 8}' >>run/e/config.yaml
    without_gnuplot
    near "$(column speedup),$(column efficiency)" 0.25,1,0.5,1,1,1,1,0.5
    holds run/e/summary.md 'over openmp on 2 threads with the same blocks'
}

test_ranks_and_threads_start_from_the_fastest_on_the_fewest() {
    new_run run
    blocks=1 threads=2 cores=2 steady mpi 10
    blocks=2 threads=1 cores=2 steady mpi 8
    blocks=2 threads=2 cores=4 steady mpi 5
    blocks=4 threads=1 cores=4 steady mpi 4
    with_ranks 'blocks * threads' <<<'figures: []'
    without_gnuplot
    near "$(column efficiency)" 0.8,1,0.8,1
    same "$(column karp_flatt processors=2)" ,
    holds run/e/summary.md 'over mpi on 2 processors (blocks 2, 1 thread)'
}

test_threads_that_leave_the_processors_alone_scale_apart() {
    local nodes
    new_run run
    for nodes in 1 2; do
        blocks=$nodes threads=1 cores=$((64 * nodes)) steady mpi $((8 / nodes))
        blocks=$nodes threads=4 cores=$((64 * nodes)) steady mpi $((12 / nodes))
    done
    with_ranks '64 * blocks' <<<'figures: []'
    without_gnuplot
    near "$(column efficiency)" 1,1,1,1
    same "$(distinct run/e/tables/amdahl.csv threads,amdahl_serial_fraction)" '1,0 4,0'
}

test_several_gpus_scale_from_the_fewest() {
    new_run run
    blocks=2 cores=2 steady cuda 8
    blocks=8 cores=8 steady cuda 4
    configure run <<<$'implementations: {cuda: {run: [x], processors: blocks}}\nfigures: []'
    without_gnuplot
    near "$(column efficiency)" 1,0.5
}

test_a_start_on_several_processors_does_not_beat_its_own_serial() {
    local size
    new_run run
    for size in 10 20; do
        threads=2 steady openmp/a 8
        threads=4 steady openmp/a 2
        steady serial/b 4
    done
    without_gnuplot
    same "$(distinct run/e/tables/crossover.csv threads,beats_own_serial_from,beats_best_serial_from)" \
        '2,–,never 4,–,10'
}

test_a_serial_back_end_with_threads_starts_on_its_processors() {
    echo "{name: e, workload: command, repeats: 2, figures: [], oversubscribe: true, time: 'took (.*)',
        params: {threads: [2, 4, 8]}, derived: {t: 808 // threads},
        implementations: {serial: {run: [echo, 'took {t}e-9'], processors: threads}}}" >e.yaml
    expect 0 speedup run e.yaml --out run
    near "$(column efficiency)" 1,1,1
}

run_tests
