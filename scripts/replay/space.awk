# Reads a timed space, and writes into `folder` the plug-in's tables, its rows (unsorted) and the
# config's parameters.
function refuse(why) {
    printf "%s:%d: %s\n", FILENAME, FNR, why >"/dev/stderr"
    refused = 1
    exit 2
}

function comes_before(column, a, b) {
    return column in is_text ? 0 : a + 0 < b + 0
}

{ sub(/\r$/, "") }
NR == 1 {
    count = NF - 1
    if ($NF != "seconds" || count < 1 || count > 30)
        refuse("the header must have 1 to 30 parameters, and then seconds")
    for (i = 1; i <= count; i++)
        if ((names[i] = $i) !~ /^[A-Za-z_][A-Za-z0-9_]*$/)
            refuse("'" $i "' is not a name")
    next
}
$0 == "" { next }
{
    if (NF != count + 1)
        refuse("the row has " NF " cells, and the header " count + 1)
    if ($NF != "" && ($NF !~ /^[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?$/ || $NF <= 0))
        refuse("seconds must be above 0, or empty for a failure")
    key = ""
    for (i = 1; i <= count; i++) {
        if ($i !~ /^[-+.A-Za-z0-9_]+$/)
            refuse("a value may hold only letters, digits and -+._")
        if ($i !~ /^(0|-?[1-9][0-9]*)$/)
            is_text[i] = 1
        if (!seen[i, $i]++)
            values[i, ++sizes[i]] = $i
        key = key $i ","
    }
    if (rows[key]++)
        refuse("this combination has an earlier row")
    longest = length(key) > longest ? length(key) : longest
    if ($NF != "" && (least == "" || $NF + 0 < least + 0))
        least = $NF
    printf "{\"%s\", %.17g},\n", key, $NF >(folder "/rows")
}

END {
    if (refused)
        exit 2
    if (least == "")
        refuse("no row has a time")
    header = folder "/space.h"
    print "#include <speedup/workload.h>" >header
    printf "enum { TUNING_COUNT = %d, LONGEST_KEY = %d };\n", count, longest >header
    printf "#define LEAST_SECONDS %.17g\n", least >header
    print "static const struct row { char key[LONGEST_KEY + 1]; double seconds; } rows[] = {" >header
    print "#include \"rows.h\"\n};\nstatic const struct speedup_parameter parameters[] = {" >header
    for (i = 1; i <= count; i++) {
        printf "{\"%s\", SPEEDUP_%s, SPEEDUP_TUNING},\n", names[i], i in is_text ? "TEXT" : "INTEGER" >header
        tuning = tuning "\"" names[i] "\", "
        for (j = 2; j <= sizes[i]; j++)
            for (k = j; k > 1 && comes_before(i, values[i, k], values[i, k - 1]); k--) {
                moved = values[i, k]
                values[i, k] = values[i, k - 1]
                values[i, k - 1] = moved
            }
        quote = i in is_text ? "\"" : ""
        printf "  %s: [", names[i]
        for (j = 1; j <= sizes[i]; j++)
            printf "%s%s%s%s", quote, values[i, j], quote, j < sizes[i] ? ", " : "]\n"
    }
    print "{\"replay_noise\", SPEEDUP_REAL, SPEEDUP_PROBLEM, \"0\"},\n};" >header
    print "static const char *const tuning[] = {" tuning "NULL};" >header
}
