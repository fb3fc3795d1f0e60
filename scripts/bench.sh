#!/bin/bash
# `make bench`: runs the experiments of both papers and draws their figures.
#
#   PROFILE   quick: a smaller budget and two repetitions; paper: the exact protocol, no budget
#   OUT       the result folder; default: a new one under results/
#   LABEL     the run's name in comparisons; default: the host's
#   SPEEDUP   a program built elsewhere, to run without building or installing anything
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=${BUILD:-build}

configs=(configs/life-{launch,grid,losses,render,radius,texture}.yaml
    configs/mlp-{datasets,launch}.yaml configs/opencl.yaml)

[[ ${PROFILE:-} == quick ]] || configs+=(configs/life-energy.yaml)

# The shorter a sample, the better the probes at its ends can tell whether it was disturbed.
# Under a budget no case takes a minute, so one that does is stuck in a driver.
case ${PROFILE:-} in
'') options=(--set max_seconds=0.01 --set timeout=60) ;;
quick) options=(--set max_seconds=0.01 --set timeout=60 --set repeats=2) ;;
paper) options=() ;;
*)
    echo "PROFILE must be quick or paper, not '$PROFILE'" >&2
    exit 2
    ;;
esac

# The rounds of the full protocols take longer anyway; a short run must last this for its intervals.
options+=(--set duration=20)

# So that no host makes it take twice as long.
options+=(--set max_wait=75%)

program=${SPEEDUP:-$build/speedup}
if [[ -z ${SPEEDUP:-} ]]; then
    if [[ -x $program && ! -f $build/build.ninja ]]; then
        echo "Using $program, which was built elsewhere."
    elif [[ -x $program && -n $(scripts/packages.sh --missing build) ]] && "$program" --version; then
        echo "Using $program as it is, since this machine lacks what it is built with."
    else
        scripts/build.sh figures
    fi
fi
scripts/data.sh --once

if [[ ${PROFILE:-} == paper ]]; then
    echo "Trying each case briefly, to tell how long the full protocol takes."
    "$program" plan --estimate "${configs[@]}"
fi
exec "$program" run "${configs[@]}" "${options[@]}" ${OUT:+--out "$OUT"} \
    ${LABEL:+--label "$LABEL"}
