# Whether the intervals of several runs hold. It also reads the compare.csv of neighbouring runs.
is_disturbed() {
    flagged += !("verdict" in at) && has_speedup()
    next
}

"verdict" in at {
    compared += $at["verdict"] != ""
    verdicts += $at["verdict"] ~ /faster|slower/
    next
}

has_speedup() {
    name = case_name()
    run = ++runs[name]
    speedup[name, run] = $at["speedup"]
    low[name, run] = $at["speedup_low"]
    high[name, run] = $at["speedup_high"]
    sum[name] += $at["speedup"]
}

END {
    for (name in runs) {
        if (runs[name] < 2) continue
        mean = sum[name] / runs[name]
        squares = 0
        for (run = 1; run <= runs[name]; run++) {
            held += low[name, run] <= mean && mean <= high[name, run]
            widths[++intervals] = (high[name, run] - low[name, run]) / 2 / mean
            squares += (speedup[name, run] - mean) ^ 2
        }
        spreads[++cases] = 1.96 * sqrt(squares / (runs[name] - 1)) / mean
    }
    printf "Speedups left out as disturbed: %d\n", flagged
    printf "Intervals that hold the mean of all runs: %d of %d (%.1f%%)\n", held, intervals,
        percent(held, intervals)
    printf "Verdicts on unchanged cases: %d of %d (%.1f%%)\n", verdicts, compared,
        percent(verdicts, compared)
    printf "Median half-width: %.1f%%; 1.96 deviations between runs: %.1f%%\n",
        100 * median(widths, intervals), 100 * median(spreads, cases)
}
