# shellcheck shell=bash
# What the tests of `workload: command` share.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# measure STATUS CONFIG_LINE...
measure() {
    printf '%s\n' 'workload: command' 'repeats: 2' 'figures: []' "${@:2}" >x.yaml
    rm -rf out
    expect "$1" speedup run x.yaml --out out
}
