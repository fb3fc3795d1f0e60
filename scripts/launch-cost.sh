#!/bin/bash
# Times `true` as a whole process, with speedup and with hyperfine in turns, all on one CPU. Prints
# the median over the turns of each one's median, in microseconds.
# usage: scripts/launch-cost.sh [SPEEDUP]...
# TURNS (20) and RUNS (100) set the effort.
set -euo pipefail
export LC_ALL=C

programs=("${@:-$(dirname "$0")/../build/speedup}")
runs=${RUNS:-100}
cpu=$(sed -n 's/^Cpus_allowed_list:[[:space:]]*\([0-9]*\).*/\1/p' /proc/self/status)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
echo "{workload: command, repeats: $runs, implementations: {serial: {run: [/bin/true]}}}" \
    >"$scratch/true.yaml"

column() {
    awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { print 1e6 * $at[name] }' "$2"
}

median() {
    sort -g | awk '{ value[NR] = $1 }
        END { printf "%.0f\n", (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'
}

for ((turn = 0; turn < ${TURNS:-20}; turn++)); do
    taskset -c "$cpu" hyperfine -N --warmup 1 --runs "$runs" --export-csv "$scratch/peer.csv" \
        /bin/true &>/dev/null
    column median "$scratch/peer.csv" >>"$scratch/hyperfine"
    for i in "${!programs[@]}"; do
        rm -rf "$scratch/out"
        taskset -c "$cpu" "${programs[i]}" run "$scratch/true.yaml" --out "$scratch/out" \
            --no-report &>/dev/null
        column seconds "$scratch/out/true/samples.csv" | median >>"$scratch/$i"
    done
done

echo "$(median <"$scratch/hyperfine") hyperfine -N"
for i in "${!programs[@]}"; do
    echo "$(median <"$scratch/$i") ${programs[i]}"
done
