#!/bin/bash
# Results from hyperfine and Google Benchmark.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# entry NAME MICROSECONDS [MEMBER]...: one repetition, as Google Benchmark writes it.
entry() {
    local member
    printf '{"run_name": "%s", "run_type": "iteration", "iterations": 500, "real_time": %s,' "$1" "$2"
    printf ' "cpu_time": 1.5, "time_unit": "us"'
    for member in "${@:3}"; do printf ', %s' "$member"; done
    echo '}'
}

# thrice NAME MICROSECONDS [MEMBER]...: three repetitions around that mean.
thrice() {
    entry "$1" "$(($2 - 1)).99" "${@:3}"
    entry "$1" "$2" "${@:3}"
    entry "$1" "$2.01" "${@:3}"
}

# [host=NAME version=TEXT] benchmarks FILE: from entries on standard input.
benchmarks() {
    cat >"$1" <<END
{"context": {"date": "2020-02-02T10:00:00+01:00", "host_name": "${host:-far}", "num_cpus": 96,
  "library_version": "${version:-v1.8.4}", "label": "theirs", "load_avg": [0.25, 1, 2],
  "caches": [{"type": "Data", "level": 1, "size": 32768},
             {"type": "Instruction", "level": 1, "size": 65536}]},
 "benchmarks": [$(paste -sd,)]}
END
}

test_hyperfine_itself() {
    needs hyperfine
    hyperfine -N -i -r 3 -L n 1,10 --export-json scan.json \
        'head -c 1{n}1 /dev/zero' '/bin/sh -c "exit {n}"' true true >/dev/null 2>&1
    expect 0 speedup import scan.json --out out
    says '8 cases imported into out, of which 2 failed'
    same "$(cells out/scan/summary.csv implementation,status,samples n=10)" \
        'head -c 1{n}1 /dev/zero,ok,3
"/bin/sh -c "exit {n}"",error,0
true,ok,3
true #2,ok,3'
    same "$(distinct out/scan/summary.csv n,reason status=error)" '1,exit status 1 10,exit status 10'
    written out/index.html
    same "$(paste -sd' ' out/machine.csv)" 'key,value format,1 label, imported_from,hyperfine'
}

test_google_benchmark_itself() {
    needs g++
    cat >bench.cc <<'END'
#include <benchmark/benchmark.h>
template <class T> void BM_fill(benchmark::State &state) {
    for (auto _ : state) benchmark::DoNotOptimize(std::vector<T>(state.range(0)));
    state.counters["cells"] = benchmark::Counter(state.range(0), benchmark::Counter::kAvgThreads);
}
BENCHMARK_TEMPLATE(BM_fill, int)->ArgName("n")->Arg(8)->Threads(1)->Threads(2);
BENCHMARK_TEMPLATE(BM_fill, char)->ArgName("n")->Arg(8)->Unit(benchmark::kMillisecond);
void BM_gpu(benchmark::State &state) { state.SkipWithError("no device"); }
BENCHMARK(BM_gpu);
BENCHMARK_MAIN();
END
    g++ -E bench.cc >/dev/null 2>&1 || skip "libbenchmark-dev is not installed"
    g++ bench.cc -o bench -lbenchmark -pthread
    ./bench --benchmark_min_time=0.001 --benchmark_repetitions=3 --benchmark_out=b.json &>/dev/null
    expect 0 speedup import b.json --out out
    same "$(distinct out/BM_fill/summary.csv implementation,n,threads,samples,cells)" \
        'BM_fill<int>,8,1,3,8 BM_fill<int>,8,2,3,8 BM_fill<char>,8,1,3,8'
    same "$(cells out/BM_gpu/summary.csv status,reason)" 'error,no device'
}

test_hyperfine_parameters_and_failures() {
    expect 0 speedup import "$SOURCE/tests/fuzz/inputs/import/hyperfine.json" --out out --label A
    local samples=out/hyperfine/samples.csv
    same "$(cells "$samples" implementation,threads,seed_,processors,seconds status=ok repetition=2)" \
        'pack -1 -T{threads} a1,1,1.1,1,4.2
pack -1 -T{threads} a1,2,1.10,2,2.1'
    same "$(distinct "$samples" memory_usage_byte,mean_user_seconds status=ok threads=1)" \
        '1000,0.5 2000,0.5'
    same "$(distinct "$samples" status,reason seconds=)" \
        'error,exit status 1 crashed,killed by a signal'
    same "$(cells out/machine.csv value key=label)" A
}

test_arguments_threads_units_and_counters() {
    {
        thrice 'BM_sum/64/k:2/min_time:0.100/real_time/threads:1' 8 '"bytes_per_second": 2e9'
        thrice 'BM_sum/64/k:2/min_time:0.100/real_time/threads:4' 4 '"threads": 4' '"Seconds": 7.0' \
            '"odd": NaN' '"label": "=wide"'
    } | benchmarks b.json
    expect 0 speedup import b.json --out out
    local summary=out/BM_sum/summary.csv
    same "$(distinct $summary implementation,arg1,k,threads,mean_seconds,speedup,efficiency)" \
        'BM_sum,64,2,1,8e-06,1,1 BM_sum,64,2,4,4e-06,2,0.5'
    same "$(distinct $summary cpu_time,iterations,bytes_per_second,Seconds_,odd,benchmark_label)" \
        "1.5e-06,500,2000000000,,, 1.5e-06,500,,7,,'=wide"
    same "$(distinct $summary flags)" 'unverified averaged'
    same "$(cells out/BM_sum/columns.csv role,type,unit name=bytes_per_second)" fact,real,B/s
}

test_thread_times_mean_the_same_in_every_version() {
    thrice BM_sum/threads:4 2 '"threads": 4' | benchmarks old.json
    thrice BM_sum/threads:4 8 '"threads": 4' | version=v1.9.0 benchmarks new.json
    expect 0 speedup import old.json --out old --no-report
    expect 0 speedup import new.json --out new --no-report
    expect 0 speedup compare old new --out both
    same "$(distinct both/compare.csv seconds_per_step)" 2e-06

    thrice BM_omp/threads:4 8 '"threads": 1' | version=v1.9.0 benchmarks argument.json
    expect 0 speedup import argument.json --out argument --no-report
    same "$(cells argument/BM_omp/samples.csv threads,seconds repetition=2)" 4,8e-06
    thrice BM_sum/threads:4 8 '"threads": 4, "threads": 4.0e0' | version=v1.9.0 benchmarks hidden.json
    expect 2 speedup import hidden.json --out hidden
    says 'rename the counter'
}

# speedups FOLDER [COLUMN,...]: those of its one experiment, rounded, after the cells of these columns.
speedups() {
    cells "$1"/*/summary.csv "${2:+$2,}speedup" |
        awk -F, -v OFS=, '$NF != "" { $NF = sprintf("%.2f", $NF) + 0 } 1' | paste -sd' '
}

# sweep VERSION REAL:CPU REAL:CPU REAL:CPU: sweep.json, with those times on 1, 2 and 4 threads.
sweep() {
    local threads=1 times
    for times in "${@:2}"; do
        entry "BM_s${suffix:-}/threads:$threads" "${times%:*}" "\"threads\": $threads" "\"cpu_time\": ${times#*:}"
        threads=$((2 * threads))
    done | version=$1 benchmarks sweep.json
    rm -rf out
}

test_the_era_of_thread_times_is_told_from_the_file() {
    expect 0 speedup import "$TEST_CASES/faults/no-version/in.json" --out out
    same "$(speedups out)" '1 2 4'
    local label
    for label in v0.3.0 v1.2.0 v2.5.1 v1.62.0 v1.8.5-12-g0123abcd; do
        sweep $label 800:800 800:790 800:810
        expect 0 speedup import sweep.json --out out
        same "$label $(speedups out)" "$label 1 2 4"
    done
    for label in v0.3.0 v2.5.1 v1.62.0 v1.9.1; do
        sweep $label 800:800 400:800 200:790
        expect 0 speedup import sweep.json --out out
        same "$label $(speedups out)" "$label 1 2 4"
    done
    sweep v0.3.0 800:1 800:1 800:1
    sed -i 's/"num_cpus"/"aslr_enabled": false, &/' sweep.json
    expect 0 speedup import sweep.json --out out
    same "$(speedups out)" '1 2 4'
    sweep v0.3.0 800:800 800:800 800:800
    sed -i 's/"library_version"/"other"/' sweep.json
    expect 0 speedup import sweep.json --out out
    same "$(speedups out)" '1 1 1'
}

test_a_file_that_does_not_tell_its_era_needs_the_option() {
    sweep v3.1.0 800:200 400:200 200:200
    expect 2 speedup import sweep.json --out out
    says "sweep.json: the time of several threads" "'v3.1.0'" --benchmark-version
    expect 0 speedup import sweep.json --out out --benchmark-version 1.8
    same "$(speedups out)" '1 2 4'

    suffix=/process_time sweep v3.1.0 800:800 800:1600 800:3200
    expect 2 speedup import sweep.json --out out
    expect 0 speedup import sweep.json --out out --benchmark-version v1.9.2
    same "$(speedups out cpu_time)" '0.0008,1 0.0008,2 0.0008,4'

    sweep v3.1.0 800:800 400:800 200:800
    expect 2 speedup import sweep.json --out out --benchmark-version 1.9
    says 'this is from Google Benchmark 1.8 or earlier, so not from 1.9'
    expect 2 speedup import sweep.json --out out --benchmark-version new
    says '--benchmark-version must be'
    thrice BM_s/threads:1 2 '"threads": 1' | version=v3.1.0 benchmarks alone.json
    expect 0 speedup import alone.json --out out --no-report
}

test_interleaving_does_not_change_the_baseline() {
    expect 0 speedup import "$TEST_CASES/faults/interleaved/in.json" --out out
    same "$(speedups out implementation)" 'BM_s<Plain>,1 BM_s<Fast>,4'
    {
        thrice BM_s/tile:8 2 '"per_family_instance_index": 1'
        thrice BM_s/tile:32 8 '"per_family_instance_index": 0'
    } | benchmarks b.json
    expect 0 speedup import b.json --out tiles --tuning tile
    same "$(speedups tiles tile)" '8,4 32,1'
}

# result COMMAND SECONDS [MEMBER]...: as hyperfine writes it, with two runs.
result() {
    local member
    printf '{"command": "%s", "times": [%s, %s]' "$1" "$2" "$2"
    for member in "${@:3}"; do printf ', %s' "$member"; done
    echo '}'
}

# scan COMMAND NAME VALUE:SECONDS...: the results of `hyperfine -L NAME VALUE,... 'COMMAND {NAME}'`.
scan() {
    local pair
    for pair in "${@:3}"; do
        result "$1 ${pair%:*}" "${pair#*:}" "\"parameters\": {\"$2\": \"${pair%:*}\"}"
    done
}

# results FILE: from results on standard input.
results() {
    echo "{\"results\": [$(paste -sd,)]}" >"$1"
}

test_all_threads_are_not_the_fewest() {
    local all
    for all in 0 -1 auto; do
        scan pack threads $all:1 2:4 1:8 | results t.json
        expect 0 speedup import t.json --out "out$all"
        same "$(cells "out$all/t/summary.csv" speedup,processors threads=$all)" 8,
        same "$(cells "out$all/t/summary.csv" speedup,processors threads=2)" 2,2
    done
}

test_a_reference_is_no_part_of_the_sweep() {
    expect 0 speedup import "$TEST_CASES/faults/reference/in.json" --out out
    same "$(speedups out implementation)" \
        'serial,1 par -t {threads},1 par -t {threads},2 par -t {threads},4'

    { result plain 16; scan a jobs 1:8 2:4; scan b jobs 1:2 2:1; } | results r.json
    expect 0 speedup import r.json --out sizes
    same "$(speedups sizes implementation)" 'a {jobs},1 b {jobs},4 a {jobs},1 b {jobs},4 plain,'
    expect 0 speedup import r.json --out tuned --tuning jobs
    same "$(speedups tuned)" '1 2 4 8 16'
}

test_tuning_parameters_are_named_or_edited_in() {
    local jobs=$TEST_CASES/faults/jobs/in.json
    expect 0 speedup import "$jobs" --out edited
    says '--tuning jobs'
    echo 'tuning: [jobs]' >>edited/in/config.yaml
    expect 0 speedup report edited
    same "$(speedups edited)" '1 2 4'
    sed -i 's/^baseline: .*/baseline: {jobs: 4}/' edited/in/config.yaml
    expect 0 speedup report edited
    same "$(speedups edited)" '0.25 0.5 1'
    sed -i 's/^tuning: .*/tuning: [job]/' edited/in/config.yaml
    expect 2 speedup report edited
    says config.yaml: "unknown parameter 'job'"

    expect 0 speedup import "$jobs" --out named --tuning jobs
    same "$(speedups named)" '1 2 4'
    lacks -F --tuning output || fail "it still suggests --tuning"
    expect 2 speedup import "$jobs" --out typo --tuning jobs,job
    says "--tuning: unknown parameter 'job'; did you mean 'jobs'?"
}

test_parameters_with_the_names_of_our_columns() {
    local names
    for names in steps:steps status:status_ speedup.steps:_speedup.steps Speedup.x:_Speedup.x; do
        scan sort "${names%:*}" slow:8 fast:2 | results s.json
        expect 0 speedup import s.json --out "out-${names%:*}" --tuning "${names%:*}"
        same "$(speedups "out-${names%:*}" "${names#*:}")" 'slow,1 fast,4'
    done
    same "$(distinct out-steps/s/samples.csv speedup.steps)" 1
}

test_tuning_cannot_be_edited_into_a_run() {
    cat >c.yaml <<'END'
workload: command
repeats: 1
figures: []
params: {jobs: [1, 2], tile: [8]}
tuning: [tile]
implementations: {serial: {run: [echo, "{jobs}", "{tile}"]}}
END
    expect 0 speedup run c.yaml --out out
    sed -i 's/^tuning: .*/tuning: [tile, jobs]/' out/c/config.yaml
    expect 2 speedup report out
    says config.yaml: "'jobs' was measured as a problem parameter"
    sed -i 's/^tuning: .*/tuning: []/' out/c/config.yaml
    expect 2 speedup report out
    says "'tile' was measured as a tuning parameter"
}

test_memory_is_only_the_command_s_own() {
    {
        result big 1 '"memory_usage_byte": [210, 211]'
        result true 1 '"memory_usage_byte": [211, 211]'
        result bigger 1 '"memory_usage_byte": [300, 300]'
        result windows 1 '"memory_usage_byte": [0, 0]'
    } | results m.json
    expect 0 speedup import m.json --out out
    same "$(distinct out/m/summary.csv implementation,memory_usage_byte)" \
        'big,210.5 true, bigger,300 windows,'
}

test_a_signal_is_a_crash() {
    local code
    for code in 128 134 139 255 -1073741819; do
        result "c$code" 1 "\"exit_codes\": [0, $code]"
    done | results c.json
    expect 0 speedup import c.json --out out
    same "$(cells out/c/summary.csv status | paste -sd' ')" 'error crashed crashed error crashed'
    same "$(cells out/c/summary.csv reason implementation=c139)" 'killed by signal 11 (exit status 139)'
}

test_what_would_fill_the_memory_is_refused() {
    awk 'BEGIN { printf "{\"results\": ["; for (i = 0; i < 1000000; i++) printf "{},"; print "{}]}" }' >many.json
    expect 2 speedup import many.json --out out
    says 'many.json: it holds too many values'
    awk 'BEGIN { printf "{\"results\": [{\"command\": \"%04000d\", \"times\": [", 0
                 for (i = 0; i < 70000; i++) printf "1,"; print "1]}]}" }' >long.json
    expect 2 speedup import long.json --out out --no-report
    says 'would take more than 256 MiB'
}

test_the_machine_is_the_file_s() {
    thrice BM_a 2 | benchmarks a.json
    expect 0 speedup import a.json --out out --no-report
    same "$(paste -sd' ' out/machine.csv)" 'key,value format,1 label,far '\
'imported_from,google-benchmark date,2020-02-02T10:00:00+01:00 host,far hardware_threads,96 '\
'context.library_version,v1.8.4 context.label,theirs l1d_cache,32 KiB load_average,0.25'

    thrice BM_a 3 | host=near benchmarks b.json
    expect 0 speedup import a.json b.json --out two --no-report
    says 'b.json is from near and an earlier file from far' 'is called BM_a-2'
    same "$(cells two/machine.csv value key=host),$(cells two/machine.csv value key=label)" 'far; near,'
    same "$(cells two/BM_a-2/samples.csv seconds repetition=2)" 3e-06
}

test_only_a_function_s_variants_are_compared_unless_asked() {
    { thrice 'BM_a<int>/8' 8; thrice 'BM_a<char>/8' 4; thrice BM_b/8 2; } | benchmarks b.json
    expect 0 speedup import b.json --out apart
    same "$(distinct apart/BM_a/summary.csv speedup),$(cells apart/BM_b/summary.csv speedup)" '1 2,1'
    expect 0 speedup import b.json --out together --together
    same "$(distinct together/b/summary.csv speedup)" '1 2 4'
}

test_aggregates_alone_give_one_sample() {
    expect 0 speedup import "$SOURCE/tests/fuzz/inputs/import/google-benchmark.json" --out out
    says 'only aggregates are recorded for 1 of the benchmarks'
    same "$(cells out/BM_sort/summary.csv samples,mean_seconds,iterations arg1=16)" 1,1e-09,
    same "$(distinct out/BM_gpu/summary.csv implementation,status)" 'BM_gpu,error BM_gpu #2,skipped'
}

test_the_gate_works_on_imports() {
    { thrice BM_a/8 4; thrice BM_b 4; } | benchmarks old.json
    { thrice BM_a/8 6; thrice BM_b 4; } | benchmarks slow.json
    { thrice BM_a/8 4; entry BM_b 0 '"error_occurred": true, "error_message": "no device"'; } |
        benchmarks broken.json
    thrice BM_a/8 4 | benchmarks gone.json
    local name
    for name in old slow broken gone; do
        expect 0 speedup import $name.json --out $name --label $name --no-report
    done
    expect 0 speedup compare old old --out c1 --strict --fail-if-slower 5
    expect 1 speedup compare old slow --out c2 --strict --fail-if-slower 5
    says 'is 50.0% slower in slow'
    expect 1 speedup compare old broken --out c3 --strict
    says 'its status is error: no device'
    expect 1 speedup compare old gone --out c4 --strict
    says 'BM_b is gone from gone'
}

# refused JSON MESSAGE: also after a good file, nothing is written.
refused() {
    printf '%s' "$1" >bad.json
    expect 2 speedup import good.json bad.json --out out
    says "$2"
    [[ ! -e out ]] || fail "something was written for: $1"
}

test_bad_input_is_named_and_nothing_is_written() {
    thrice BM_a 2 | benchmarks good.json
    local result='{"results": [{"command": "a", ' context='{"context": {}, "benchmarks": ['
    refused '' 'bad.json:1: this is not valid JSON: the file is empty'
    refused $'{\n"results": [\n' 'bad.json:2: this is not valid JSON: unexpected end of data'
    refused $'{\n"a": 1\n"b": 2}' 'bad.json:3: this is not valid JSON'
    refused $'{}\n{}\n' 'bad.json:2: this is not valid JSON'
    refused 'command,mean,stddev' 'bad.json:1: this is not valid JSON'
    refused "$(printf '[%.0s' {1..40})" 'nested more than 32 levels deep'
    refused null 'bad.json: this is JSON, but not from hyperfine'
    refused '{"results": [{"name": "x"}]}' 'bad.json: this is JSON, but not from hyperfine'
    refused '{"machine_info": {}, "benchmarks": []}' 'this is JSON, but not from hyperfine'
    refused '{"results": []}' 'bad.json: it holds no measurements'
    refused "$context]}" 'bad.json: it holds no measurements'
    refused "$result"'"mean": 1}]}' 'bad.json: results[0]: times is missing'
    refused "$result"'"times": ["1"]}]}' 'results[0]: a time must be a number, not a text'
    refused "$result"'"times": [-1]}]}' 'results[0]: a time cannot be -1 s'
    refused "$result"'"times": [NaN]}]}' 'results[0]: a time cannot be'
    refused "$result"'"times": [1, 2], "exit_codes": [0]}]}' 'there are 2 times but 1 exit_codes'
    refused "$context$(entry BM_a 1 '"time_unit": "min"')]}" "benchmarks[0]: unknown time_unit 'min'"
    refused "$context$(entry BM_a 1 \"c{1..40}\":\ 1.5)]}" 'there are more than 32 counters'
    refused "$context$(entry "$(printf 'x%.0s' {1..5000})" 1)]}" 'is longer than 4096 bytes'
    expect 2 speedup import absent.json --out out
    says absent.json
}

test_earlier_results_and_the_user_s_files_are_kept() {
    thrice BM_a 2 | benchmarks a.json
    expect 0 speedup import a.json --out out --no-report
    expect 2 speedup import a.json --out out
    says 'already holds samples'
    mkdir -p mine/BM_a
    echo mine >mine/BM_a/config.yaml
    expect 2 speedup import a.json --out mine
    same "$(cat mine/BM_a/config.yaml)" mine
}

run_tests
