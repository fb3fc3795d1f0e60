#!/bin/bash
# Measures `search` on a space in which every case has been timed, by running the real program on a
# plug-in that looks the times up. For each number of evaluations it prints the space's best time
# over the true time of the winner in best.csv: the mean over seeds, its standard error, the least.
#
#   scripts/replay.sh SPACE.csv [OPTION]...
#     --where FILE         conditions that leave the file's rows, one a line
#     --evaluations LIST   default: "50 100 200"
#     --seeds N            default: 100
#     --noise SIGMA        of the logarithm of every sample, such as 0.05; default: 0
#     --method NAME        model (default) or random
#     --batch N            cases that are chosen at once; default: 1
#
# SPACE.csv has a column for each parameter, and then `seconds`, which is empty for a failure. A
# combination without a row fails too. SPEEDUP names a program other than build/speedup.
set -euo pipefail
export LC_ALL=C
root=$(dirname "${BASH_SOURCE[0]}")/..
program=$(realpath -m "${SPEEDUP:-$root/build/speedup}")
space=${1:-} where=/dev/null evaluations='50 100 200' seeds=100 noise=0 method=model batch=1

usage() {
    sed -n '2,/^set /s/^# \{0,1\}//p' "${BASH_SOURCE[0]}" >&2
    exit 2
}

[[ -f $space ]] || usage
for ((i = 2; i <= $#; i += 2)); do
    next=$((i + 1))
    [[ ${!i} =~ ^--(where|evaluations|seeds|noise|method|batch)$ && $next -le $# ]] || usage
    printf -v "${BASH_REMATCH[1]}" %s "${!next}"
done
[[ $seeds =~ ^[1-9][0-9]*$ ]] || usage
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

{
    printf '%s\n' 'workload: ./replay.so' 'figures: []' 'params:'
    awk -F, -v folder="$folder" -f "$root/scripts/replay/space.awk" "$space"
    echo 'where:'
    sed -e '/^[[:space:]]*$/d' -e "s/'/''/g" -e "s/^[[:space:]]*\(.*\)/  - '\1'/" "$where"
} >"$folder/replay.yaml"
sort "$folder/rows" >"$folder/rows.h"
"${CC:-cc}" -O1 -shared -fPIC -I"$root/harness/include" -I"$folder" \
    "$root/scripts/replay/replay.c" -o "$folder/replay.so" -lm

# fraction EVALUATIONS SEED. Without gnuplot on the PATH, no time goes to figures.
fraction() {
    rm -rf "$folder/out"
    env PATH=/nonexistent "$program" run "$folder/replay.yaml" --out "$folder/out" --set "seed=$2" \
        --set "search={evaluations: $1, method: $method, batch: $batch}" \
        --set "replay_noise=$noise" >"$folder/log" 2>&1 || { cat "$folder/log" >&2 && exit 1; }
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "fraction") at = i }
        NR == 2 { print $at }' "$folder/out/replay/best.csv"
}

echo evaluations,seeds,mean,error,least
for count in $evaluations; do
    for ((seed = 1; seed <= seeds; seed++)); do
        fraction "$count" "$seed"
    done >"$folder/fractions"
    awk -v count="$count" '
        { sum += $1; squares += $1 * $1; least = NR == 1 || $1 < least ? $1 : least }
        END {
            spread = squares - sum * sum / NR
            error = NR > 1 && spread > 0 ? sqrt(spread / (NR - 1) / NR) : 0
            printf "%d,%d,%.4f,%.4f,%.3f\n", count, NR, sum / NR, error, least
        }' "$folder/fractions"
done
