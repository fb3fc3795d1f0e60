#!/bin/bash
# The checks in common.sh can fail.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# In a subshell, as `fail` would end this test too.
apart() {
    (failures=/dev/stdout "$@")
}

test_lacks_tells_whether_the_text_is_there() {
    mkdir folder
    echo 'one -two' >folder/file
    expect 0 apart lacks -F three folder/file
    expect 0 apart lacks -rF three folder
    expect 1 apart lacks -F -two folder/file
    expect 1 apart lacks -riE 'ONE|three' folder
    says 'one -two'
}

test_lacks_fails_when_there_is_nothing_to_search() {
    local path
    mkdir folder
    touch empty
    echo one >file
    for path in missing empty folder ./*.svg; do
        expect 1 apart lacks -rF three file "$path"
        says "$path is missing or empty"
    done
    expect 1 apart lacks -F three <file
    says 'no file to check'
}

test_lacks_fails_on_a_bad_pattern() {
    echo one >file
    expect 1 apart lacks -E '[' file
    says 'could not search'
}

test_cells_fails_when_a_column_is_missing() {
    printf 'a,b\n1,2\n' >file.csv
    head -n 1 file.csv >header.csv
    touch empty.csv
    same "$(cells file.csv b a=1)" 2
    expect 1 apart cells file.csv a,c
    says 'lacks a column of: a,c'
    expect 1 apart cells file.csv a c=
    expect 1 apart cells header.csv c
    expect 1 apart cells empty.csv a
    expect 1 apart distinct missing.csv a
    expect 1 apart with_column file.csv c 1
}

# own_test BODY: runs a test file whose only test has that body.
own_test() {
    printf 'source "%s"\ntest_own() {\n%s\n}\nrun_tests\n' "$SOURCE/tests/cli/common.sh" "$1" >own.sh
    bash own.sh
}

# shellcheck disable=SC2016 # for the inner test
test_a_check_fails_its_test_from_anywhere() {
    expect 0 own_test 'same "$(true)" ""'
    expect 1 own_test 'same "$(cells missing.csv a)" ""'
    says 'missing.csv is missing'
    expect 1 own_test 'for value in $(cells missing.csv a); do same $value 1; done; true'
    expect 1 own_test 'same "$(sed -n 1p missing.txt)" ""'
    says 'sed -n 1p missing.txt'
    expect 1 own_test 'grep -q absent /dev/null; true'
    says 'grep -q absent'
}

# Prints the statements whose failure `set -e` would let pass: `A && B` and `! A`, unless an `||`
# follows. What is quoted, in brackets or in a here-document is no statement.
unguarded_statements() {
    awk '
        end_of_text { if ($0 == end_of_text) end_of_text = ""; next }
        match($0, /[^<]<<-?\047?[A-Z]+/) {
            end_of_text = substr($0, RSTART, RLENGTH)
            sub(/^.<<-?\047?/, "", end_of_text)
        }
        /^ *#/ { next }
        {
            statement = statement $0 " "
            if (/(\\|&&|\|)$/) next
            bare = statement
            gsub(/\\./, "", bare)
            gsub(/\047[^\047]*\047|"[^"]*"| # .*/, "", bare)
            while (gsub(/\([^()]*\)|\[\[[^][]*\]\]/, "", bare)) continue
            if (bare ~ /&&|^ *! / && bare !~ /\|\||^ *(if|elif|while|until) |\047/)
                print FILENAME ":" FNR
            statement = ""
        }' "$@"
}

test_no_test_has_a_statement_that_cannot_fail() {
    printf '%s\n' 'grep A f && grep B f' 'grep A f &&' '    grep B f || fail' '! grep A f' \
        "sh -c 'a && b'" >sample.sh
    same "$(unguarded_statements sample.sh | paste -sd' ')" 'sample.sh:1 sample.sh:4'
    same "$(unguarded_statements "$SOURCE"/tests/*.sh "$SOURCE"/tests/*/*.sh)" ''
}

run_tests
