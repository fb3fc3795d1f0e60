# Times under each condition against those of the idle machine. Runs are named CONDITION-N, and
# `seconds` has a line for each, with its name and how long it took.
{
    condition = run_name()
    sub(/-[0-9]+$/, "", condition)
    names[case_name()]
    sum[condition, case_name()] += $at["mean_seconds"]
    runs[condition, case_name()]++
    flagged[condition] += is_disturbed()
    cases[condition]++
}

END {
    while ((getline line <"seconds") > 0) {
        split(line, words, /-[0-9]+ /)
        took[words[1]] += words[2]
        timed[words[1]]++
    }
    printf "%-18s %12s %9s %9s %12s\n", "", "Median time", "Largest", "Flagged", "Run takes"
    count = split(conditions, order, " ")
    for (c = 1; c <= count; c++) {
        condition = order[c]
        n = 0
        for (name in names) {
            idle = sum["idle", name] / runs["idle", name]
            ratios[++n] = sum[condition, name] / runs[condition, name] / idle
        }
        middle = median(ratios, n)
        printf "%-18s %12.3f %9.3f %5d/%-3d %10.1f s\n", condition, middle, ratios[n],
            flagged[condition], cases[condition], took[condition] / timed[condition]
    }
}
