#!/bin/bash
# A budget does not cut a case to steps that would not scale.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# With `blocks` it asks for 12 steps. With `undeclared` it reports n + 2 seconds for n steps, and 50
# are the first that come within 5% of 1000.
test_a_case_keeps_the_steps_that_it_asks_for_or_is_found_to_need() {
    cat >x.yaml <<YAML
workload: $FIXTURES/libscripted.so
repeats: 1
max_seconds: 0.01
implementations: [serial/plain]
params: {pause: 0.01, length: 1000, fault: [none, blocks, undeclared]}
YAML
    expect 0 speedup run x.yaml --out out --no-report
    same "$(cells out/x/samples.csv fault,steps,flags | sort | paste -sd' ')" \
        'blocks,20,cut none,1,cut undeclared,50,cut exceeds-wall-time'
}

run_tests
