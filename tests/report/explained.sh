#!/bin/bash
# What reports make of profiles.csv. The profiles are made up, so that shares can be worked out by hand.
# shellcheck disable=SC2016 # the backquotes are text
# shellcheck source=tests/report/drawn.sh
source "$SOURCE/tests/report/drawn.sh"

losses=run/e/losses.csv regions=run/e/regions.csv kernels=run/e/kernels.csv profiles=run/e/profiles.csv
shares=useful,serial,imbalance,overhead,communication,contention,extra_work,other

explained_run() {
    new_run run
    echo 'implementation,size,sweeps,threads,blocks,seed,processors,round,copies,kind,name,source,calls,'\
'steps,seconds,timed_seconds,cpu_seconds,work_seconds,serial_seconds,imbalance_seconds,'\
'overhead_seconds,communication_seconds,kernel_seconds,copy_seconds,bytes,blocks_used,threads_used,'\
'registers,runtime_calls,disturbance,reason' >$profiles
}

# [size=N threads=N round=N copies=N ...] profile IMPLEMENTATION SECONDS WORK,SERIAL,IMBALANCE,OVERHEAD,COMMUNICATION
# The first profile of a case gives it its samples too.
profile() {
    [[ ${round:-1}${copies:-0} != 10 ]] || steady "$1" "${2:-1}"
    latest="$1,${size:-10},10,${threads:-},${blocks:-},1,${cores:-${threads:-1}},${round:-1},${copies:-0}"
    echo "$latest,run,,,,10,$2,${timed:-$2},${cpu:-},${3:-,,,,},${gpu:-,},,,,,,${held:-0},${why:-}" >>$profiles
}

# [shape=BYTES,BLOCKS,THREADS,REGISTERS] site KIND NAME SOURCE SECONDS SPENT: of the latest profile.
site() {
    echo "$latest,$1,\"${2//\"/\"\"}\",$3,100,,$4,,,${5:-,,,,},,,${shape:-,,,},,," >>$profiles
}

# Of the 100 seconds of four threads, 40 are useful, and the work grows by 15, of which copies show 10.
solver_run() {
    explained_run
    threads=1 profile openmp 40 40,0,0,0,0
    site region relax solver.c:88 30 30,0,0,0,0
    threads=1 copies=4 profile openmp 50 50,0,0,0,0
    threads=4 profile openmp 25 55,6,31,4,0
    site region norm solver.c:20 2 5,5,1,2,0
    site region "${1:-relax}" solver.c:88 19 42,1,30,2,0
}

# The console wraps its lines, and the page does not.
sentence() {
    notes_say "$1"
    holds run/index.html "$1"
}

test_shares_regions_and_the_sentence() {
    solver_run
    without_gnuplot
    near "$(cells $losses "threads,processors,$shares")" 4,4,0.4,0.06,0.31,0.04,0,0.1,0.05,0.04
    same "$(cells $losses experiment,implementation,useful_low,flags,reason)" e,openmp,,,
    same "$(cells $regions region,calls,seconds,lost_seconds,growth_seconds,serial_seconds)" \
        $'relax (solver.c:88),100,19,11,3,0.25\nnorm (solver.c:20),100,2,0.75,,1.25'
    sentence 'On 4 threads 31% is lost to imbalance, most of it in `relax` (solver.c:88).'
    says "Where the processors' time goes" 31%
    lacks -i 'communication\|whole process\|disturbed' output
    written run/e/tables/{losses,regions}{.csv,.md,.tex,-bare.tex}
    absent $kernels run/e/tables/gpu.md
}

test_the_sentence_claims_no_more_than_is_true() {
    explained_run
    profile serial 40
    threads=4 timed=10 held=0.3 profile openmp 25 40,32,28,0,0
    site region a a.c:1 5 20,30,14,0,0
    site region b b.c:2 5 20,2,14,0,0
    without_gnuplot
    sentence 'On 4 threads 32% is lost to serial code, most of it before `a` (a.c:1), and 28% to imbalance. This describes the whole process, of which the program times 40%. This rests on disturbed runs.'
    same "$(cells $losses flags)" disturbed
    holds run/e/figures/losses.gp disturbed
}

test_problems_that_differ_each_get_a_sentence() {
    explained_run
    local size
    for size in 10 100 1000; do
        profile serial 40
        threads=2 profile openmp 20 40,0,0,0,0
    done
    size=10 threads=4 profile openmp 50 40,0,0,160,0
    size=100 threads=4 profile openmp 20 40,0,0,40,0
    size=1000 threads=4 profile openmp 10.3 40,0,0,1.2,0
    without_gnuplot
    sentence 'On 4 threads (size 10) 80% is lost to overhead in the runtime. On 4 threads (size 1000) little is lost: 97% of the time is useful.'
    same "$(grep -c '^# [0-9], size' run/e/figures/losses.dat)" 3
}

test_ranks_without_a_run_on_one_processor() {
    explained_run
    cores=8 profile mpi 10 52,8,0,0,20
    site mpi_call 'MPI_Recv in exchange' halo.c:7 2.5 0,0,0,0,20
    without_gnuplot
    same "$(cells $losses $shares)" ,0.1,0,0,0.25,,,0.65
    sentence 'On 8 ranks 25% is lost to communication, most of it in `MPI_Recv in exchange` (halo.c:7). Not everything could be seen: there is no run on one processor'
}

test_what_was_not_seen_is_empty_and_has_a_reason() {
    explained_run
    cpu=40 profile serial 40
    copies=4 why='too little memory' profile serial ''
    threads=4 cpu=80 why='it is linked statically' profile openmp 25
    threads=8 why='its run failed' profile openmp ''
    threads=2 profile openmp 20 40,0,0,0,0
    threads=2 state=crashed rows openmp ''
    without_gnuplot
    same "$(cells $losses "threads,$shares,reason")" \
        $'4,0.4,,,,,,,0.6,it is linked statically; too little memory\n8,,,,,,,,1,its run failed'
    sentence 'On 4 threads 40% is lost to contention or extra work. Not everything could be seen: it is linked statically; too little memory.'
}

test_cpu_time_alone_shows_idleness_and_gains() {
    explained_run
    cpu=40 profile serial 40
    threads=4 cpu=30 why='it has threads of its own' profile openmp 25
    without_gnuplot
    same "$(cells $losses $shares)" 0.4,,,,,-0.1,0,0.7
    sentence 'On 4 threads 70% is lost to idle CPUs. The work takes less time than on one processor, which gains 10%.'
}

test_a_gpu_case() {
    explained_run
    cores=1000 gpu=6,1 profile cuda 10
    shape=4096,,, site copy 'host to device' '' 1
    shape=,64,256,32 site kernel 'step<float>' '' 5
    shape=,1,256,32 site kernel 'step<float>' '' 1
    without_gnuplot
    same "$(cells $kernels kernel,calls,seconds,bytes,blocks_used,threads_used,registers)" \
        $'step<float>,100,5,,64,256,32\nhost to device,100,1,4096,,,\nstep<float>,100,1,,1,256,32'
    same "$(cells run/e/tables/gpu.csv kernels,copies,neither)" 0.6,0.1,0.3
    notes_say 'On the GPU 60% of the time goes to kernels, most of it in `step<float>`, 10% to copies and 30% to neither.'
    holds run/index.html 'step&lt;float&gt;'
    absent $losses $regions run/e/figures
}

test_the_figure_stacks_shares_and_hangs_gains_below() {
    solver_run
    threads=2 profile openmp 20 30,0,10,0,0
    configure run <<<'figures: [{name: mine, x: threads, y: seconds}]'
    without_gnuplot
    same "$(awk '/contention|imbalance/ { printf "%s:%s+%s ", $1, $5, $2 }' run/e/figures/losses.dat)" \
        '0:1+0.25 0:0+-0.25 1:0.46+0.31 1:0.81+0.1 '
    lacks -F yerrorbars run/e/figures/losses.gp
    holds run/.figures.csv e/figures/losses.gp e/figures/mine.gp
    needs gnuplot
    expect 0 speedup report run
    written run/e/figures/losses{.svg,.tex}
    holds run/e/figures/losses.svg 'Share of processor time by threads' 'extra work'
}

test_a_config_can_ask_for_the_figure() {
    solver_run
    configure run <<<'figures: [{name: why, type: losses, x: processors, y: efficiency, title: Why}]'
    without_gnuplot
    holds run/e/figures/why.gp '"Why"'
    absent run/e/figures/losses.gp
    rm $profiles
    without_gnuplot
    notes_say 'Figure why is not drawn: no case on several CPUs'
}

test_names_stay_text() {
    local name
    name="f<$awkward>(std::vector<int, é>&)$(printf '_long%.0s' {1..100})"
    solver_run "$name"
    without_gnuplot
    same "$(cells $regions region | head -1)" "$name (solver.c:88)"
    holds run/index.html 'f&lt;a_b^2 &amp; 50% &quot;x&quot; &lt;i&gt;' '...` (solver.c:88)'
    lacks -F "<i>" run/index.html run/e/tables/regions{.md,.tex}
    needs pdflatex
    expect 0 pdflatex -interaction=nonstopmode -halt-on-error run/e/tables/regions.tex
    expect 0 pdflatex -interaction=nonstopmode -halt-on-error run/e/tables/losses.tex
}

test_a_parameter_may_have_a_columns_name() {
    solver_run
    sed -i '1s/round,/speedup.round,/; 1s/calls,/speedup.calls,/' $profiles
    sed -i '1s/size,sweeps,threads,blocks,/round,calls,threads,serial,/' $profiles "$samples"
    sed -i 's/^size,/round,/; s/^sweeps,/calls,/; s/^blocks,/serial,/' run/e/columns.csv
    without_gnuplot
    same "$(cells $losses round,serial,speedup.serial,speedup.serial_low)" 10,,0.06,
    same "$(cells $regions calls,speedup.calls | head -1)" 10,100
}

test_stale_files_go_and_the_users_stay() {
    solver_run
    echo mine >$kernels
    expect 2 speedup report run
    says "$kernels is not a report's table of kernels"
    rm $kernels
    without_gnuplot
    rm $profiles
    without_gnuplot
    absent $losses $regions run/e/tables/{losses,regions}.md run/e/figures
    echo mine | tee $profiles $losses $regions $kernels >run/e/tables/gpu.md
    without_gnuplot
    same "$(cat $profiles $losses $regions $kernels run/e/tables/gpu.md | uniq -c | xargs)" '5 mine'
}

test_shards_are_merged() {
    solver_run
    local shard
    for shard in 0 1; do
        cp -r run shard$shard
        printf 'shard,%s/2\nfinished,today\n' $shard >>shard$shard/machine.csv
    done
    sed -i 's/^e,toy,openmp,10,/e,toy,openmp,20,/; s/^openmp,10,/openmp,20,/' shard1/e/{samples,profiles}.csv
    expect 0 env PATH=/nonexistent "$SPEEDUP" merge shard0 shard1 --out merged
    same "$(cells merged/e/losses.csv size,imbalance)" $'10,0.31\n20,0.31'
    sed -i '$s/,region,/,legion,/' shard1/e/profiles.csv
    expect 2 speedup merge shard0 shard1 --out damaged
    says shard1/e/profiles.csv:7:
}

test_damage_is_named_by_line() {
    solver_run
    echo 'explain: true' >>run/e/config.yaml
    cp $profiles whole
    local edit message
    while IFS='|' read -r edit message; do
        sed "$edit" whole >$profiles
        expect 2 speedup report run
        notes_say "$profiles:$message"
    done <<'END'
5s/,25,25,/,soon,25,/|5: seconds must be a number, not 'soon'
5s/,31,/,-31,/|5: imbalance_seconds cannot be -31
5s/,run,/,rum,/|5: unknown kind 'rum'
5p|6: round 1 of this case appears twice
5d|5: this region comes before the row of its run
7s/,,,,.*//|7: the row has
1s/timed_seconds/x/|1: the column 'timed_seconds' is missing
END
}

run_tests
