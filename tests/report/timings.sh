#!/bin/bash
# Imports of tables that people keep by hand, and of hyperfine's.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

summary=out/t/summary.csv

# imports 'LINE LINE...' [OPTION]...: a ~ stands for a space.
imports() {
    rm -rf out
    tr ' ~' '\n ' <<<"$1" >t.csv
    expect 0 speedup import t.csv --out out "${@:2}"
}

# refused 'LINE LINE...' MESSAGE [OPTION]...
refused() {
    tr ' ~' '\n ' <<<"$1" >t.csv
    expect 2 speedup import t.csv --out refused "${@:3}"
    says "$2"
    same "$(wc -l <output)" 1
    [[ ! -e refused ]] || fail "something was written"
}

test_threads_and_time_need_no_option() {
    imports 'threads,time 4,3 1,11 2,6 1,13 4,3 2,6'
    same "$(cells $summary threads,samples,mean_seconds,speedup,efficiency | paste -sd' ')" \
        '1,2,12,1,1 2,2,6,2,1 4,2,3,4,1'
    written out/index.html out/t/figures/speedup.gp
}

test_a_heading_gives_the_unit() {
    local pair
    for pair in 'time_microseconds 2e-06' 'Time~(ms) 0.002' 'elapsed~[ns] 2e-09' 'timeMs 0.002' 'Runtime~(min) 120' \
        'seconds 2' 'time/ms 0.002' 'Time~(in~ms) 0.002' 'Wall~time~in~hours 7200' 'avg_time_µs 2e-06'; do
        imports "threads,${pair% *} 1,2" --no-report
        same "$(cells out/t/samples.csv seconds)" "${pair#* }"
    done
    imports 'threads,time 1,1100' --unit ms --no-report
    same "$(cells out/t/samples.csv seconds)" 1.1
    imports 'threads,time 1,1m2.5s 2,250~ms' --no-report
    same "$(sorted out/t/samples.csv seconds)" '0.25 62.5'
    refused 'threads,time_min 1,2' "cannot tell the unit of the column 'time_min'"
    refused 'threads,time~(cycles) 1,2' 'give it with --unit'
    refused 'threads,time_ms 1,2' 'another unit than --unit' --unit s
    refused 'threads,time 1,2 2,900~ms' 't.csv:3: the time '
    refused 'threads,time 1,900~ms 2,2' "t.csv:3: the time '2' has no unit"
    refused 'threads,time 1,2' '--unit takes' --unit parsec
}

test_a_spreadsheet_with_a_title_and_its_own_ratios() {
    imports 'Results,~March ;;;;; size;Version;No.~of~threads;Time~(ms);Speed-up;GB/s 10;omp;2;7,5;2;5 10;Serial;1;15;1;2,5'
    same "$(cells $summary implementation,size,threads,processors,speedup,GB/s | paste -sd' ')" \
        'omp,10,2,2,2,5 serial,10,,1,1,2.5'
}

test_the_baseline_has_the_fewest_processors() {
    imports 'MPI~ranks,threads,time 4,2,1 2,1,4 2,2,2.5'
    same "$(cells $summary mpi_ranks,threads,processors,speedup,efficiency | paste -sd' ')" \
        '2,1,2,1,1 2,2,4,1.6,0.8 4,2,8,4,1'
    imports 'threads,time 2,5 serial,9 1,10'
    same "$(cells $summary speedup threads=2)" 1.8
    imports 'jobs,time 8,1 2,3' --processors jobs
    same "$(cells $summary speedup,efficiency jobs=8)" 3,0.75
}

test_columns_may_be_repetitions_or_implementations() {
    imports 'cores,run~1,run~2,run~3,average 1,3,4,5,4 2,1,3,,2'
    same "$(cells $summary cores,samples,speedup | paste -sd' ')" '1,3,1 2,2,2'
    refused 'n,serial_time,omp_time 1,6,2' "several columns could be the time: 'serial_time', 'omp_time'; choose with --time"
    imports 'n,omp_time_ms,serial_time 1,2000,6' --time omp_time_ms,serial_time
    same "$(cells $summary speedup implementation=omp)" 3
    imports 'threads,min,mean,max,stddev 1,1,4,9,2 2,1,2,9,3'
    same "$(cells $summary speedup threads=2)" 2
}

test_columns_may_be_counts_of_processors() {
    imports 'Size,Serial,2~threads,4~threads 10,8,5,2 20,32,16,8'
    same "$(cells $summary threads,speedup,efficiency Size=10 | paste -sd' ')" ',1,1 2,1.6,0.8 4,4,1'
    imports 'n,T1,T2,T4 10,8,4,2'
    same "$(cells $summary p,speedup | paste -sd' ')" '1,1 2,2 4,4'
    refused 'n,T1,T2,T3 10,8,4,2' 'several columns could be the time'
    refused 'n,1,2,4 10,8,4,2' 'no header'
    imports 'n,Serial,OpenMP~time 10,8,4' --time 'Serial,OpenMP time'
    same "$(cells $summary speedup implementation=OpenMP)" 2
}

test_no_other_number_is_taken_for_the_time() {
    local name
    for name in mean_fps avg_ops ops_sec clock_cycles; do
        refused "threads,$name 1,80 2,140" 'no column of times'
    done
    refused 'threads,cpu_time,gpu_time 1,3,2' 'several columns could be the time'
    imports 'threads,avg_power_w,runtime_min 1,80,3 2,140,2' --unit min --metrics avg_power_w
    says "t.csv: times 'runtime_min'; processors 'threads'; metrics 'avg_power_w'"
    same "$(cells $summary mean_seconds,speedup threads=2)" 120,1.5
    imports 'Times~in~ms threads,time 1,800' --no-report
    same "$(cells out/t/samples.csv seconds)" 0.8
}

test_no_column_that_tells_cases_apart_is_dropped() {
    refused 'threads,run,time 1,small,8 1,large,80' 't.csv:2: run must be the number of a run'
    refused 'threads,,time 1,100,8 1,200,80' "t.csv:2: column 2 has '100' but no heading"
    refused 'threads,time 1,8 ,8.2 2,4' 't.csv:3: threads is empty here or above'
    imports ',dev,nt,time 0,cpu,1000,8 1,gpu,1000,1'
    same "$(cells $summary dev,nt,processors | paste -sd' ')" 'cpu,1000, gpu,1000,'
}

test_clock_times() {
    imports 'ranks,elapsed 1,1-02:00:01 2,1:20:00 4,2:03.5' --no-report
    same "$(cells out/t/samples.csv seconds,processors | paste -sd' ')" '93601,1 4800,2 123.5,4'
    refused 'ranks,elapsed 1,1:20' 'must be a time'
}

test_cells_that_mean_as_above_are_refused() {
    refused 'size,threads,time 1000,1,8 ,2,4 2000,1,32 ,2,17' 't.csv:3: size is empty here or above'
    refused 'ranks,threads,time 1,1,8 ,2,4 2,1,4 ,2,2' 't.csv:3: ranks is empty here or above'
    imports 'version,tile,time plain,,8 tiled,4,4 tiled,8,2' --tuning tile
    same "$(cells $summary speedup tile=8)" 4
}

test_unclear_roles_are_listed_with_their_options() {
    refused 'n,gpu,cpu 1,2,3' "t.csv:1: there is no column of times among 'n', 'gpu', 'cpu'; name it with --time"
    refused 'n,timesteps,time~step,timestamp 1,2,3,4' 'no column of times'
    refused 'threads,cores,time 1,2,3' "'threads', 'cores'; choose with --processors"
    refused 'program,version,time a,b,3' "'program', 'version'; choose with --implementation"
    refused 'threads,time 1,2' "there is no column 'secs', only 'threads', 'time'" --time secs
    refused 'threads,cells,time 1,100,4 2,200,5' "no two cases have the same 'cells'"
    says --metrics --tuning --params
    imports 'threads,cells,time 1,100,4 2,200,5' --params cells
    same "$(cells $summary speedup threads=2)" 1
    imports 'threads,misses,time 1,100,4 2,200,5' --metrics misses
    same "$(cells $summary speedup,misses threads=2)" 0.8,200
}

test_what_is_no_table_of_times_is_refused() {
    refused 'threads,time 1,2 2,crashed' "t.csv:3: time must be a time such as 1.5, 20 ms or 1:02:05, not 'crashed'"
    refused 'threads,time 1,2 Average,2' "t.csv:3: 'Average' looks like a summary"
    refused 'threads,time 1,2 all,2' "t.csv:3: threads must be a number, not 'all'"
    refused 'version,time OpenMP,2 openmp,3' "t.csv:3: 'openmp' is spelt otherwise"
    refused 'threads,time 1,0' 't.csv:2: time must be above 0'
    refused 'threads,time 1,-3' 't.csv:2: time must be above 0'
    refused 'threads,time 1,"1,250" 2,640' "t.csv:2: the ',' in a number could set off decimals or thousands"
    refused 'version,threads,time a,1,2 ,2,1' 't.csv:3: version is empty'
    refused '1,2 2,1' 'no header'
    refused 'threads,time' 'no measurements'
}

test_a_header_that_a_loop_printed_again_is_no_row() {
    imports 'threads,time 1,2 threads,time 1,4'
    same "$(cells $summary samples,mean_seconds)" 2,3
}

test_hyperfines_table() {
    needs hyperfine
    hyperfine -N -r 2 -L threads 1,2 --export-csv t.csv --export-json j.json \
        'head -c 1{threads} /dev/zero' true >/dev/null 2>&1
    expect 0 speedup import t.csv j.json --out out
    says "only each command's mean"
    expect 2 speedup import t.csv --out other --unit ms
    sed 's/parameter_threads/parameter_j/' t.csv >j.csv
    expect 0 speedup import j.csv --out counted --processors j
    same "$(sorted counted/j/summary.csv j,processors)" '1,1 2,2'
    same "$(cells $summary implementation,threads)" "$(cells out/j/summary.csv implementation,threads)"
    same "$(cells out/t/samples.csv seconds | head -n 1 | cut -c1-8)" \
        "$(awk -F, 'NR == 2 { printf "%.15g", $2 }' t.csv | cut -c1-8)"
}

run_tests
