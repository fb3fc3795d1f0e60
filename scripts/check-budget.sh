#!/bin/bash
# Measures how fair the budget is on this machine. Each case is run cut and uncut in adjacent pairs,
# and the table gives the scaled time over the uncut one. Exits with 1 if a median is off by 10%.
#
#   check-budget.sh [REGEX]    only the cases whose line in the list below matches
#
#   PROFILE   quick: the cases marked +, with shorter uncut runs, for about two minutes
#   SPEEDUP   a program built elsewhere
#   BUDGET    max_seconds of the cut runs; by default they are cut as far as any budget can
#   LONGEST   seconds that an uncut run may take; a slower case gets a problem of fewer steps
#   PAIRS     for each case; three times as many if the median of those is off
set -euo pipefail
export LC_ALL=C
program=${SPEEDUP:-$(dirname "${BASH_SOURCE[0]}")/../${BUILD:-build}/speedup}
budget=${BUDGET:-0.005}

case ${PROFILE:-} in
'') longest=${LONGEST:-10} pairs=${PAIRS:-5} marks='[-+]' deadline=0 ;;
quick) longest=${LONGEST:-0.4} pairs=${PAIRS:-3} marks='[+]' deadline=120 ;;
*)
    echo "PROFILE must be quick, not '$PROFILE'" >&2
    exit 2
    ;;
esac

list_cases() {
    local wide='hidden: 1024x1024, learning_rate: 0.001'
    local radius16='rule: "R16,C0,M1,S300..500,B300..400,NM"'
    local backend name
    cat <<LIST
+ life cuda/tuned size: 4096
+ life cuda/tuned size: 16384
- life cuda/tuned size: 32768
- life cuda/tuned size: 65536
+ life cuda/tuned size: 16385, boundary: torus, rule: B36/S23
+ life cuda/tuned size: 16384, radius: 5
- life cuda/tuned size: 16384, radius: 2
- life cuda/tuned size: 16384, $radius16
- life cuda/tuned size: 16384, noise: 0.001
+ life cuda/paper size: 4096
+ life cuda/paper size: 16384, radius: 5
- life cuda/paper size: 1024, render: true
+ mlp cuda/tuned dataset: sin1m
+ mlp cuda/tuned dataset: car, $wide
+ mlp cuda/paper dataset: sin1m
- mlp cuda/paper dataset: spam
LIST
    for backend in openmp serial; do
        name=$backend/tuned
        cat <<LIST
+ life $name size: 4096
+ life $name size: 16384
- life $name size: 32768
- life $name size: 65536
+ life $name size: 4096, radius: 5
- life $name size: 16384, radius: 2
- life $name size: 4096, $radius16
- life $name size: 4096, noise: 0.001
+ mlp $name dataset: sin1m
- mlp $name dataset: spam
+ mlp $name dataset: cancer, $wide
LIST
        name=$backend/paper
        cat <<LIST
+ life $name size: 1024
- life $name size: 1024, radius: 5
- life $name size: 1024, render: true
+ mlp $name dataset: sin100k
- mlp $name dataset: cancer, $wide
LIST
    done
}

# The functions below work on the case in $workload, $implementation and $params.

# experiment NAME REPEATS STEPS [BUDGET]: a case that is its own reference is spared the slow checks.
experiment() {
    local count=generations
    [[ $workload == life ]] || count=epochs
    cat <<YAML
---
name: $1
workload: $workload
implementations: [$implementation]
reference: $implementation
repeats: $2
params: {$params, $count: $3}
${4:+max_seconds: $4}
YAML
}

# Runs the experiments on standard input. Finding a GPU takes time, so it is hidden from the others.
measure() {
    local hide=(CUDA_VISIBLE_DEVICES=)
    [[ $implementation != cuda/* ]] || hide=(PATH="$PATH")
    cat >"$scratch/pairs.yaml"
    rm -rf "$scratch/out"
    env "${hide[@]}" "$program" run "$scratch/pairs.yaml" --out "$scratch/out" --no-report \
        >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2 && exit 2; }
}

# samples NAME: prints the steps and seconds per step of each, or nothing if it was skipped.
samples() {
    awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
        { gsub(/"[^"]*"/, "") }
        $column["status"] == "ok" { print $column["steps"], $column["seconds"] / $column["steps"] }
    ' "$scratch/out/$1/samples.csv"
}

# add_pairs COUNT STEPS: appends "cut steps, cut pace, uncut steps, uncut pace" for each.
# A round takes one sample of each experiment, so the two of a pair are adjacent.
add_pairs() {
    { experiment cut "$1" "$2" "$budget" && experiment uncut "$1" "$2"; } | measure
    awk 'NR == FNR { cut[FNR] = $0; next } { print cut[FNR], $0 }' \
        <(samples cut) <(samples uncut) >>"$scratch/pairs"
}

# Prints the figures of the pairs so far, and fails if their median is off.
summarise() {
    awk '
        {
            for (i = NR; i > 1 && ratio[i - 1] > $2 / $4; i--) ratio[i] = ratio[i - 1]
            ratio[i] = $2 / $4
            if (NR == 1 || $1 < fewest) fewest = $1
            steps = $3
            seconds += $3 * $4
        }
        END {
            median = (ratio[int((NR + 1) / 2)] + ratio[int(NR / 2) + 1]) / 2
            is_off = median > 1.1 || median < 0.9
            printf "%5d %6d %8.3f %6d %7.2f  %.2f to %.2f%s", fewest, steps, seconds / NR, NR, median,
                ratio[1], ratio[NR], is_off ? "  OFF" : ""
            exit is_off
        }' "$scratch/pairs"
}

check_case() {
    local cut pace steps
    experiment pilot 1 1000 "$budget" | measure
    read -r cut pace <<<"$(samples pilot)"
    if [[ -z $cut ]]; then
        echo "skipped: $(sed -n 's/.*skipped [a-z]* cases: //p' "$scratch/log")"
        return
    fi
    steps=$(awk -v pace="$pace" -v longest="$longest" \
        'BEGIN { print longest / pace < 1000 ? int(longest / pace) : 1000 }')
    if ((cut == 1000)); then
        echo "never cut"
    elif ((steps <= cut)); then
        echo "cut to $cut steps, and more would take over $longest s"
    else
        : >"$scratch/pairs"
        add_pairs "$pairs" "$steps"
        summarise >/dev/null || add_pairs $((2 * pairs)) "$steps"
        summarise || status=1
        echo
    fi
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
gpu=$("$program" info | sed -n 's/^gpu  *//p')
list_cases | grep -E "^$marks" | grep -E -- "${1:-}" >"$scratch/cases" ||
    { echo "no case matches '${1:-}'" >&2 && exit 2; }

status=0
row='%-4s %-12s %-56s '
# shellcheck disable=SC2059
printf "$row%s\n" '' '' '' '  Cut  Uncut  Seconds  Pairs  Median  Range'
while read -r -u 3 _ workload implementation params; do
    [[ -n $gpu || $implementation != cuda/* ]] || continue
    # shellcheck disable=SC2059
    printf "$row" "$workload" "$implementation" "$params"
    if ((deadline > 0 && SECONDS > deadline)); then
        echo "not reached in $deadline s"
    else
        check_case
    fi
done 3<"$scratch/cases"
echo "${gpu:-No GPU}; $SECONDS s"
exit "$status"
