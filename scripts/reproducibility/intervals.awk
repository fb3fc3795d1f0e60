# Reads the summary.csv of several runs of one config, and the compare.csv of neighbouring runs.
FNR == 1 {
    split("", at)
    for (i = 1; i <= NF; i++) at[$i] = i
    next
}

"verdict" in at {
    compared += $at["verdict"] != ""
    verdicts += $at["verdict"] ~ /faster|slower/
    next
}

# The baseline has no interval of its own.
$at["speedup_low"] < $at["speedup_high"] {
    name = $1 " " FNR
    run = ++runs[name]
    speedup[name, run] = $at["speedup"]
    low[name, run] = $at["speedup_low"]
    high[name, run] = $at["speedup_high"]
    sum[name] += $at["speedup"]
}

function median(values, count,    i, j, value) {
    for (i = 2; i <= count; i++) {
        value = values[i]
        for (j = i; j > 1 && values[j - 1] > value; j--) values[j] = values[j - 1]
        values[j] = value
    }
    return (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
}

END {
    for (name in runs) {
        mean = sum[name] / runs[name]
        squares = 0
        for (run = 1; run <= runs[name]; run++) {
            held += low[name, run] <= mean && mean <= high[name, run]
            widths[++intervals] = (high[name, run] - low[name, run]) / 2 / mean
            squares += (speedup[name, run] - mean) ^ 2
        }
        spreads[++cases] = 1.96 * sqrt(squares / (runs[name] - 1)) / mean
    }
    printf "Intervals that hold the mean of all runs: %d of %d (%.1f%%)\n", held, intervals,
        100 * held / intervals
    printf "Verdicts on unchanged cases: %d of %d (%.1f%%)\n", verdicts, compared,
        100 * verdicts / compared
    printf "Median half-width: %.1f%%; 1.96 deviations between runs: %.1f%%\n",
        100 * median(widths, intervals), 100 * median(spreads, cases)
}
