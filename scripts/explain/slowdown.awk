# Compares the whole process's time in samples.csv, without instruments, with that in profiles.csv.
FILENAME ~ /samples/ { plain[++samples] = $at["wall_seconds"] }
FILENAME ~ /profiles/ && $at["kind"] == "run" { instrumented[++profiles] = $at["seconds"] }

END {
    without = median(plain, samples)
    with = median(instrumented, profiles)
    printf "Regions of 100 us: %.4f s without instruments, %.4f s with them: %+.1f%%\n", without,
        with, percent(with - without, without)
}
