#!/bin/bash
# Checks `energy` on a real GPU, with Life's two CUDA implementations: that a run's energy repeats
# within 5%, and that it is within 10% of what nvidia-smi's power integrates to over one long run,
# measured without `energy`. Prints joules per cell update. Takes about 70 s, and only reads.
# usage: SPEEDUP=build/speedup scripts/check-energy.sh
# SIZE (8192) and GENERATIONS (5000) set the problem. A fresh soup draws more power than its ash, so
# far fewer generations are unlike the long run. With OUT, the results and the logs stay there.
set -euo pipefail
export LC_ALL=C TZ=UTC

speedup=${SPEEDUP:-$(dirname "$0")/../build/speedup}
size=${SIZE:-8192}
generations=${GENERATIONS:-5000}
implementations=(cuda/paper cuda/tuned)
long_seconds=6
scratch=$(mktemp -d)
folder=${OUT:-$scratch}/energy-check
mkdir -p "$folder"

# power.draw is an average over a second on recent GPUs, and older drivers know nothing else.
gpu=${CUDA_VISIBLE_DEVICES:-0}
smi=(nvidia-smi --id="${gpu%%,*}" '--format=csv,noheader,nounits')
power=power.draw.instant
[[ $("${smi[@]}" --query-gpu=$power 2>&1) =~ ^\ *[0-9] ]] || power=power.draw
echo "$("${smi[@]}" --query-gpu=name,driver_version,power.limit) W limit; logging $power"

# nvidia-smi's own stamps hold however late a line comes.
stdbuf -oL "${smi[@]}" --query-gpu=timestamp,$power,clocks.sm,temperature.gpu --loop-ms=50 \
    >"$folder/smi.csv" &
logger=$!
trap 'kill $logger 2>/dev/null || true; rm -rf "$scratch"' EXIT

seconds_of_day() {
    awk -v now="$EPOCHREALTIME" 'BEGIN { printf "%.3f\n", now % 86400 }'
}

# write_config NAME IMPLEMENTATIONS GENERATIONS KEYS
write_config() {
    echo "{name: life, workload: life, implementations: [$2], $4,
        params: {size: $size, generations: $3}}" >"$scratch/$1.yaml"
}

# run NAME SECONDS: interrupted after that long, which gives status 124.
run() {
    timeout "$2" "$speedup" run "$scratch/$1.yaml" --out "$folder/$1" --require cuda --no-report \
        >"$folder/$1.log" 2>&1
}

give_up() {
    cat "$folder/$1.log"
    exit 1
}

# cells NAME IMPLEMENTATION COLUMN...: a line for each sample.
cells() {
    awk -F, -v implementation="$2" -v names="${*:3}" '
        { while (match($0, /"[^"]*"/)) {
              cell = substr($0, RSTART + 1, RLENGTH - 2)
              gsub(/,/, ";", cell)
              $0 = substr($0, 1, RSTART - 1) cell substr($0, RSTART + RLENGTH)
        } }
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; count = split(names, name, " "); next }
        $at["implementation"] == implementation {
            for (i = 1; i <= count; i++)
                printf "%s%s", $at[name[i]] == "" ? "-" : $at[name[i]], i < count ? " " : "\n"
        }' "$folder/$1/life/samples.csv"
}

# watts_between START END: the log, as seconds since START, watts, MHz and degrees.
watts_between() {
    awk -F', *' -v start="$1" -v end="$2" '$2 ~ /^[0-9]/ && NF == 4 {
        split($1, stamp, /[ :]/)
        time = (3600 * stamp[2] + 60 * stamp[3] + stamp[4] - start + 86400) % 86400
        if (time <= (end - start + 86400) % 86400) print time, $2, $3, $4
    }' "$folder/smi.csv"
}

# The mean power of each half second, to see a ramp, a gap or a limit.
show_profile() {
    awk '{ bin = int(2 * $1); sum[bin] += $2; count[bin]++ }
        END { printf "  W by half seconds:"
              for (i = 0; i <= bin; i++) printf " %d", count[i] ? sum[i] / count[i] : 0
              print "" }'
}

# The joules of the longest stretch in which the power is in the top 40% of its range.
integrate() {
    awk '{ time[NR] = $1; watts[NR] = $2; clock[NR] = $3; heat[NR] = $4
           if (NR == 1 || $2 < least) least = $2
           if ($2 > most) most = $2 }
        END {
            for (i = 2; i <= NR; i++) {
                if (watts[i] < least + 0.6 * (most - least)) { start = joules = 0; continue }
                if (!start) start = i - 1
                joules += watts[i] * (time[i] - time[i - 1])
                if (joules > best) { best = joules; first = start; last = i }
            }
            if (!best || last == NR) { print "  the log holds no whole run" >"/dev/stderr"; exit }
            span = time[last] - time[first]
            printf "  busy for %.2f s from %.2f s, in %d readings: %.1f W, at %d MHz and %d C\n",
                span, time[first], last - first, best / span, clock[last], heat[last] >"/dev/stderr"
            print best
        }'
}

marks=("$(seconds_of_day)")
write_config looped "${implementations[0]}, ${implementations[1]}" "$generations" \
    "reference: ${implementations[1]}, energy: true, repeats: 3"
run looped 68 || give_up looped
echo "the samples took $SECONDS s"
marks+=("$(seconds_of_day)")

# The long run is the case's warm-up. The check on the CPU that follows would take minutes, and
# leaves the GPU idle, so it is interrupted.
declare -A long_generations
for name in "${implementations[@]}"; do
    long_generations[$name]=$(cells looped "$name" seconds steps |
        awk -v wanted=$long_seconds 'END { printf "%d\n", $2 * int(wanted / $1 + 0.5) }')
    long=long-${name#*/}
    write_config "$long" "$name" "${long_generations[$name]}" 'repeats: 1'
    run "$long" $((long_seconds + 7)) || (($? == 124)) || give_up "$long"
    marks+=("$(seconds_of_day)")
done
kill $logger
wait $logger || true
watts_between "${marks[0]}" "${marks[1]}" | show_profile

status=0
for i in "${!implementations[@]}"; do
    name=${implementations[i]}
    echo "$name, $size x $size, $generations generations"
    echo '  gpu_joules gpu_watts gpu_idle_watts seconds setup_seconds flags energy_reason'
    cells looped "$name" gpu_joules gpu_watts gpu_idle_watts seconds setup_seconds flags \
        energy_reason | sed 's/^/  /'
    echo "  one run of ${long_generations[$name]} generations, which should take about $long_seconds s:"
    watts_between "${marks[i + 1]}" "${marks[i + 2]}" | show_profile
    integral=$(watts_between "${marks[i + 1]}" "${marks[i + 2]}" | integrate)
    cells looped "$name" gpu_joules work_per_step steps |
        awk -v integral="$integral" -v long="${long_generations[$name]}" '
            { sum += $1; work = $2 * $3; steps = $3
              if (NR == 1 || $1 + 0 < least) least = $1 + 0
              if ($1 + 0 > most) most = $1 + 0 }
            END {
                if (least <= 0 || integral <= 0) { print "  FAILED: a figure is missing"; exit 1 }
                mean = sum / NR
                expected = integral * steps / long
                spread = 100 * (most - least) / mean
                excess = 100 * (mean / expected - 1)
                repeats = spread <= 5
                agrees = excess >= -10 && excess <= 10
                printf "  %.4g J a run, %.3g J per cell update\n", mean, mean / work
                printf "  %s: %d samples lie within %.1f%% of each other\n",
                    repeats ? "ok" : "FAILED", NR, spread
                printf "  %s: %+.1f%% from the %.4g J that nvidia-smi integrates to\n",
                    agrees ? "ok" : "FAILED", excess, expected
                exit !(repeats && agrees)
            }' || status=1
done
exit $status
