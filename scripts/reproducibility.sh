#!/bin/bash
# Measures, on this machine, whether intervals hold from run to run and whether the gate can be
# trusted. Leave the machine otherwise idle.
#
#   scripts/reproducibility.sh intervals DIR [RUNS]    20 runs of 30 s unless told otherwise
#   scripts/reproducibility.sh gate DIR [RUNS]         40 of each kind, some seconds each
#
# Runs that DIR already holds are used again. SPEEDUP names a program other than build/speedup.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")/reproducibility
program=${SPEEDUP:-$here/../../build/speedup}
folder=${2:-}

# Figures would take longer than the numbers.
quietly() {
    env PATH=/nonexistent "$(realpath "$program")" "$@" >"$folder/log" 2>&1
}

must() {
    quietly "$@" || { cat "$folder/log" >&2 && exit 1; }
}

intervals() {
    local run summaries=() comparisons=()
    for ((run = 1; run <= $1; run++)); do
        echo "run $run of $1" >&2
        must run "$here/cases.yaml" --out "$folder/run-$run" --resume
        summaries+=("$folder/run-$run"/*/summary.csv)
        ((run > 1)) || continue
        must compare "$folder/run-$((run - 1))" "$folder/run-$run" --out "$folder/compared-$run"
        comparisons+=("$folder/compared-$run/compare.csv")
    done
    awk -F, -f "$here/intervals.awk" "${summaries[@]}" "${comparisons[@]}"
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
    must run "$folder/trial.yaml" --out "$folder/trial" --set duration=2
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "median_seconds") at = i }
        NR == 2 { printf "%d\n", 1e7 * 0.05 / $at }' "$folder/trial/work/summary.csv"
}

gate() {
    local rounds run side status start
    if [[ ! -f $folder/slower.yaml ]]; then
        "${CC:-cc}" -O2 -o "$folder/work" "$here/work.c"
        rounds=$(calibrate)
        write_side same "$rounds"
        write_side slower $((rounds * 115 / 100))
    fi
    touch "$folder/gate.txt"
    for ((run = 1; run <= $1; run++)); do
        for side in same slower; do
            ! grep -q "^$side $run " "$folder/gate.txt" || continue
            echo "$side, run $run of $1" >&2
            rm -rf "$folder/ab-$side-$run"
            status=0 start=$SECONDS
            quietly ab "$folder/same.yaml" "$folder/$side.yaml" --out "$folder/ab-$side-$run" \
                --fail-if-slower 5 || status=$?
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

if [[ ! ${1:-} =~ ^(intervals|gate)$ || -z $folder || ! ${3:-2} =~ ^([2-9]|[1-9][0-9]+)$ ]]; then
    sed -n '5,6s/^#  /usage:/p' "${BASH_SOURCE[0]}" >&2
    exit 2
fi
mkdir -p "$folder"
if [[ $1 == intervals ]]; then intervals "${3:-20}"; else gate "${3:-40}"; fi
