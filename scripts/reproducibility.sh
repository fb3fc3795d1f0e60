#!/bin/bash
# Measures, on this machine, whether results hold from run to run. Leave it otherwise idle.
#
#   scripts/reproducibility.sh intervals DIR [RUNS]    20 runs of 30 s unless told otherwise
#   scripts/reproducibility.sh gate DIR [RUNS]         40 of each kind, some seconds each
#   scripts/reproducibility.sh rivals DIR [RUNS]       4 alone and beside other processes
#   scripts/reproducibility.sh starts DIR [RUNS]       life-grid; one more run than DIR has
#
# Runs that DIR already holds are used again, so for `starts`, take DIR from one start of a host to
# the next. SPEEDUP names a program other than build/speedup.
set -euo pipefail
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")/reproducibility")
program=${SPEEDUP:-$here/../../build/speedup}
folder=${2:-}

quietly() {
    "$program" "$@" >"$folder/log" 2>&1
}

must() {
    quietly "$@" || { cat "$folder/log" >&2 && exit 1; }
}

# measure NAME CONFIG [OPTION]...: a run into the folder NAME, unless it has been made.
measure() {
    local name=$1 start=$EPOCHREALTIME
    shift
    [[ ! -f $folder/$name/index.html ]] || return 0
    echo "$name" >&2
    must run "$@" --out "$folder/$name" --resume --no-report
    awk -v name="$name" "BEGIN { print name, $EPOCHREALTIME - $start }" >>"$folder/seconds"
    # Figures would take longer than the numbers.
    PATH=/nonexistent must report "$folder/$name"
}

# summarise PROGRAM [ARGUMENT]...: runs one of the awk programs in the folder.
summarise() {
    (cd "$folder" && awk -F, -f "$here/summaries.awk" -f "$here/$1.awk" "${@:2}")
}

intervals() {
    local run files=()
    for ((run = 1; run <= ${1:-20}; run++)); do
        measure "run-$run" "$here/cases.yaml"
        files+=("run-$run"/{life,mlp}/summary.csv)
        ((run > 1)) || continue
        PATH=/nonexistent must compare "$folder/run-$((run - 1))" "$folder/run-$run" \
            --out "$folder/compared-$run"
        files+=("compared-$run/compare.csv")
    done
    summarise intervals "${files[@]}"
}

# compile NAME: one of the programs beside this script, into the folder.
compile() {
    [[ -x $folder/$1 ]] || "${CC:-cc}" -O2 -o "$folder/$1" "$here/$1.c"
}

# beside_rival PERCENT COMMAND...
beside_rival() (
    "$folder/rival" "$1" &
    trap 'kill $!' EXIT
    "${@:2}"
)

rivals() {
    local run name files=() config=$folder/rivals.yaml
    local conditions=(idle idle-unwatched idle-no-wait bursts bursts-unwatched constant)
    compile work && compile rival && compile dice
    cp "$here/rivals.yaml" "$config"
    for ((run = 1; run <= ${1:-4}; run++)); do
        measure "idle-$run" "$config"
        SPEEDUP_PROC_STAT=/dev/null measure "idle-unwatched-$run" "$config"
        measure "idle-no-wait-$run" "$config" --set max_wait=0
        beside_rival 50 measure "bursts-$run" "$config"
        SPEEDUP_PROC_STAT=/dev/null beside_rival 50 measure "bursts-unwatched-$run" "$config"
        beside_rival 100 measure "constant-$run" "$config" --set repeats=5
        for name in "${conditions[@]}"; do files+=("$name-$run"/{life,work}/summary.csv); done
    done
    summarise rivals -v conditions="${conditions[*]}" "${files[@]}"

    echo '{workload: command, repeats: 600, implementations: {serial: {run: [./dice]}}}' \
        >"$folder/dice.yaml"
    beside_rival 50 measure dice-in-bursts "$folder/dice.yaml"
    awk -F, -f "$here/summaries.awk" -f - "$folder/dice-in-bursts/dice/summary.csv" <<'AWK'
{ printf "A program of 10 or 30 ms, beside bursts: %.1f ms\n", 1e3 * $at["mean_seconds"] }
AWK
}

# Virtual CPUs of several models share a name, but not their cache.
model_of() {
    grep -E '^(cpu|l3_cache|gpu),' "$folder/$1/machine.csv"
}

starts() {
    local run files=() made=1
    while [[ -f $folder/run-$made/index.html ]]; do ((made++)); done
    for ((run = 1; run <= ${1:-made}; run++)); do
        measure "run-$run" "$here/../../configs/life-grid.yaml" --set max_seconds=0.01 --set duration=20
        if [[ $(model_of "run-$run") == "$(model_of run-1)" ]]; then
            files+=("run-$run/life-grid/summary.csv")
        else
            echo "run-$run is left out: its CPU or GPU is another model than that of run-1"
        fi
    done
    summarise starts "${files[@]}"
}

# write_side NAME ROUNDS
write_side() {
    echo "{name: work, workload: command, implementations: {serial: {run: [./work, $2]}}}" \
        >"$folder/$1.yaml"
}

# Prints how many rounds of the program take 50 ms.
calibrate() {
    write_side trial 10000000
    rm -rf "$folder/trial"
    PATH=/nonexistent must run "$folder/trial.yaml" --out "$folder/trial" --set duration=2
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "median_seconds") at = i }
        NR == 2 { printf "%d\n", 1e7 * 0.05 / $at }' "$folder/trial/work/summary.csv"
}

gate() {
    local rounds run side status start
    if [[ ! -f $folder/slower.yaml ]]; then
        compile work
        rounds=$(calibrate)
        write_side same "$rounds"
        write_side slower $((rounds * 115 / 100))
    fi
    touch "$folder/gate.txt"
    for ((run = 1; run <= ${1:-40}; run++)); do
        for side in same slower; do
            ! grep -q "^$side $run " "$folder/gate.txt" || continue
            echo "$side, run $run" >&2
            rm -rf "$folder/ab-$side-$run"
            status=0 start=$SECONDS
            PATH=/nonexistent quietly ab "$folder/same.yaml" "$folder/$side.yaml" \
                --out "$folder/ab-$side-$run" --fail-if-slower 5 || status=$?
            ((status == 0)) || grep -q 'more than 5% slower$' "$folder/log" ||
                { cat "$folder/log" >&2 && exit 1; }
            echo "$side $run $status $((SECONDS - start))" >>"$folder/gate.txt"
        done
    done
    awk '{ runs[$1]++; tripped[$1] += $3; total += $4; if ($4 > longest) longest = $4 }
        END {
            printf "False alarms: %d of %d\n", tripped["same"], runs["same"]
            printf "Slowdowns of 15%% caught: %d of %d\n", tripped["slower"], runs["slower"]
            printf "Seconds for one: %.1f on average, %d at most\n", total / NR, longest
        }' "$folder/gate.txt"
}

if [[ ! ${1:-} =~ ^(intervals|gate|rivals|starts)$ || -z $folder || ! ${3:-1} =~ ^[1-9][0-9]*$ ]]; then
    sed -n '4,7s/^#  /usage:/p' "${BASH_SOURCE[0]}" >&2
    exit 2
fi
mkdir -p "$folder"
program=$(realpath "$program")
case $1 in
intervals) intervals "${3:-}" ;;
gate) gate "${3:-}" ;;
rivals) rivals "${3:-}" ;;
starts) starts "${3:-}" ;;
esac
