# Compares one case's losses.csv with what its samples.csv, which no instrument touched, implies.
# On p processors a phase loses p times its seconds, less its seconds on one.
BEGIN {
    count = split("useful serial imbalance overhead communication contention extra_work other",
                  shares, " ")
}

FILENAME ~ /samples/ {
    p = $at["processors"]
    if (p > processors) processors = p
    disturbance[++runs] = $at["disturbance"] + 0
    samples[p]++
    rest = $at["wall_seconds"]
    for (i = 3; i < count; i++) rest -= seconds[p, shares[i], samples[p]] = $at["in_" shares[i]]
    seconds[p, "serial", samples[p]] = rest
}

FILENAME ~ /losses/ {
    for (i = 1; i <= count; i++) read[i] = $at[shares[i]]
    if (is_disturbed() || median(disturbance, runs) > 0.05) remark = "  disturbed"
}

function typical(p, share,    i, values) {
    for (i = 1; i <= samples[p]; i++) values[i] = seconds[p, share, i]
    return median(values, samples[p])
}

function whole(p,    i, sum) {
    for (i = 2; i < count; i++) sum += typical(p, shares[i])
    return sum
}

function expected(share,    total) {
    total = processors * whole(processors)
    if (share == "useful") return whole(1) / total
    return (processors * typical(processors, share) - typical(1, share)) / total
}

# A share that was not read counts as 0. Those that are near 0 on both sides are left out.
END {
    for (i = 1; i <= count; i++) {
        truth = expected(shares[i])
        if (truth ^ 2 < 0.01 ^ 2 && read[i] ^ 2 < 0.01 ^ 2) continue
        printf "%-36s %-13s %8.3f %8s %+10.3f%s\n", name, shares[i], truth,
            read[i] == "" ? "none" : sprintf("%.3f", read[i]), read[i] - truth, remark
    }
}
