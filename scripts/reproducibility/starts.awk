# Whether runs on separate starts of one kind of host agree where they are not flagged.
has_speedup() {
    name = case_name()
    run = run_name()
    names[name]
    speedup[name, run] = $at["speedup"]
    is_flagged[name, run] = is_disturbed()
    disturbance[run] += $at["disturbance"]
    if (is_disturbed()) next
    if (!quiet[name]++ || $at["speedup"] < least[name]) least[name] = $at["speedup"]
    if ($at["speedup"] > most[name]) most[name] = $at["speedup"]
}

END {
    for (run in disturbance)
        if (quietest == "" || disturbance[run] < disturbance[quietest]) quietest = run
    for (name in names) {
        cases++
        if (quiet[name] > 1) ranges[++repeated] = most[name] / least[name] - 1
        for (run in disturbance) {
            change = speedup[name, run] / speedup[name, quietest] - 1
            if (change > 0.3 || change < -0.3) {
                far++
                caught += is_flagged[name, run]
            }
        }
    }
    printf "Speedups unflagged in two or more runs: %d of %d (%.0f%%)\n", repeated, cases,
        percent(repeated, cases)
    printf "Their range: %.1f%% in the median, ", 100 * median(ranges, repeated)
    printf "%.1f%% at most\n", 100 * ranges[repeated]
    printf "Flagged, of those over 30%% off the quietest run (%s): %d of %d\n", quietest, caught, far
}
