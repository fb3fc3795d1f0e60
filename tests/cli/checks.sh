#!/bin/bash
# The checks in common.sh can fail.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# In a subshell, as `fail` would end this test too.
apart() {
    ("$@")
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

run_tests
