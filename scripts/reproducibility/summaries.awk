# What the other programs here share. They read the summary.csv of several runs.
FNR == 1 {
    split("", at)
    for (i = 1; i <= NF; i++) at[$i] = i
    next
}

# The same in every run of a config.
function case_name() {
    return $1 " " FNR
}

# The first folder of the file's path, which is a run's.
function run_name() {
    return substr(FILENAME, 1, index(FILENAME, "/") - 1)
}

function is_disturbed() {
    return $at["flags"] ~ /disturbed/
}

# The baseline has no interval of its own.
function has_speedup() {
    return $at["speedup_low"] < $at["speedup_high"]
}

function percent(part, whole) {
    return whole ? 100 * part / whole : 0
}

# Sorts the values.
function median(values, count,    i, j, value) {
    for (i = 2; i <= count; i++) {
        value = values[i]
        for (j = i; j > 1 && values[j - 1] > value; j--) values[j] = values[j - 1]
        values[j] = value
    }
    return (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2
}
