#!/bin/bash
# `make peers`: runs configs/peak.yaml, then the peers that this machine has, and prints the ratios.
# Each peer's driver prints lines of PEER,IMPLEMENTATION,PROBLEM,SECONDS_PER_STEP, which name the
# implementation of ours that it competes with. Peers are timed only: their answers are not checked.
#
#   OUT       the result folder; one that holds a finished run of peak.yaml is not measured again
#   SPEEDUP   a program built elsewhere
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export LC_ALL=C
PATH=$PATH:/usr/games

program=${SPEEDUP:-${BUILD:-build}/speedup}
out=${OUT:-results/peers-$(date -u +%Y%m%d-%H%M%S)}
[[ -n ${SPEEDUP:-} ]] || scripts/build.sh figures peers
scripts/data.sh --once
"$program" run configs/peak.yaml --out "$out" --resume

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cpu=$("$program" info | awk '$1 == "cpu_order" { print $2 }')

# name:training rows:inputs:hidden:outputs:epochs
networks=(cancer:44:9:6:1:3000 car:1383:6:6:4:3000 spam:3681:57:6:1:6000 sin1k:1001:1:12:1:3000
    sin10k:10001:1:12:1:3000 sin100k:100001:1:12:1:3000 sin1m:1000001:1:12:1:3000)

absent() {
    echo "Left out: $1" >&2
}

golly_seconds() {
    local TIMEFORMAT=%R
    { time taskset -c "$cpu" bgolly -q -q "$@" "$scratch/soup.rle" >/dev/null 2>&1; } 2>&1
}

# golly SIZE RADIUS ALGORITHM: our soup on a bounded plane, less the time to load it.
golly() {
    "$program" view --set "size=$1" --set "radius=$2" --set generations=0 \
        --save "$scratch/soup.rle" >/dev/null 2>&1
    local whole loading
    whole=$(golly_seconds -a "$3" -m 1000)
    loading=$(golly_seconds -a "$3" -m 0)
    awk -v problem="life $1 radius $2" -v whole="$whole" -v loading="$loading" \
        'BEGIN { printf "bgolly,serial/tuned,%s,%.6g\n", problem, (whole - loading) / 1000 }'
}

has_module() {
    python3 -c "import importlib.util, sys; sys.exit(not importlib.util.find_spec('$1'))" 2>/dev/null
}

time_peers() {
    if command -v bgolly >/dev/null; then
        golly 4096 1 QuickLife
        golly 1024 5 'Larger than Life'
    else
        absent "bgolly is not installed"
    fi
    if "${CC:-cc}" -O2 -o "$scratch/fann" scripts/peers/mlp_fann.c -lfloatfann -lm 2>/dev/null; then
        taskset -c "$cpu" "$scratch/fann" "${networks[@]}"
    else
        absent "FANN is not installed"
    fi
    if has_module jax; then
        python3 scripts/peers/mlp_jax.py "${networks[@]}"
    else
        absent "Python has no JAX"
    fi
    if has_module torch; then
        python3 scripts/peers/mlp_torch.py "${networks[@]}"
    else
        absent "Python has no PyTorch"
    fi
}

echo "Timing the peers."
time_peers >"$scratch/peers"
awk -F, -v csv="$out/peers.csv" -f scripts/peers/ratios.awk \
    "$out"/peak-{life-cpu,life-cpu-radius,mlp}/summary.csv "$scratch/peers"
echo "The same is in $out/peers.csv"
