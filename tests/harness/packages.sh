#!/bin/bash
# scripts/packages.sh, on a PATH that holds a pretend package manager.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

# pretend USER_ID: a machine whose compiler finds headers only once apt-get has installed something.
pretend() {
    mkdir bin
    ln -s "$(command -v cat)" "$(command -v env)" bin/
    script bin/id <<<"echo $1"
    script bin/cc <<<"test -e '$PWD/installed'"
    script bin/sudo <<<"echo sudo >>'$PWD/calls'"
    script bin/apt-get <<SH
echo "\$*" >>'$PWD/calls'
case "\$*" in *install*) : >'$PWD/installed' ;; esac
SH
}

packages() {
    env -u CC PATH="$PWD/bin" "$SOURCE/scripts/packages.sh" "$@" </dev/null
}

test_root_installs_what_is_missing_once() {
    pretend 0
    expect 0 packages test
    grep -q 'install .* libcmocka-dev$' calls || fail "not installed"
    rm calls
    expect 0 packages test
    [[ ! -e calls && ! -s output ]] || fail "the package manager was touched again"
}

test_without_root_or_a_terminal_the_line_is_printed() {
    pretend 1000
    expect 1 packages test
    says 'sudo apt-get install -y libcmocka-dev'
    expect 0 packages figures
    says 'optional' 'gnuplot-nox'
    [[ ! -e calls ]] || fail "something was called: $(cat calls)"
}

test_nvcc_gets_its_host_compiler() {
    pretend 1000
    expect 0 packages cuda
    [[ ! -s output ]] || fail "something is wanted without nvcc"
    script bin/nvcc </dev/null
    expect 0 packages cuda
    says 'install -y g++'
}

test_what_only_pkg_config_knows_counts() {
    needs pkg-config
    pretend 1000
    script bin/pkg-config <<SH
test -e '$PWD'/\$2.pc && PKG_CONFIG_PATH='$PWD' PATH='$PATH' exec pkg-config "\$@"
SH
    expect 1 packages build
    says libhwloc-dev environment.yml
    printf 'Name: x\nDescription: x\nVersion: %s\n' 2.9.0 >hwloc.pc
    expect 1 packages build
    says libyaml-dev
    lacks -F hwloc output || fail "hwloc is refused"
}

test_fedora_and_rhel_get_their_own_names() {
    pretend 0
    mv bin/apt-get bin/dnf
    expect 1 packages build render test
    says 'sudo dnf install -y ' ' hwloc-devel ' ' zlib-devel libglvnd-devel glfw-devel ' libcmocka-devel
    lacks -E '-dev( |$)' output || fail "a name is Debian's"
    [[ ! -e calls ]] || fail "something was called: $(cat calls)"
}

test_a_conda_environment_leaves_the_system_alone_and_its_file_is_whole() {
    pretend 0
    script bin/nvcc </dev/null
    CONDA_PREFIX=$PWD expect 1 packages build cuda figures render test
    says 'conda install -c conda-forge ' ' libhwloc '
    [[ ! -e calls ]] || fail "something was called: $(cat calls)"
    local package names
    read -ra names < <(sed -n 's/.*conda-forge gcc/gcc/p' output)
    for package in "${names[@]}"; do
        grep -qE "^  - $package([=>]|\$)" "$SOURCE/environment.yml" || fail "$package is not listed"
    done
}

test_a_conda_environment_without_a_compiler_is_passed_over() {
    pretend 0
    CONDA_PREFIX=$PWD/conda expect 0 packages test
    grep -q 'install .* libcmocka-dev$' calls || fail "not installed"
}

test_a_missing_compiler_is_named_and_nothing_is_installed() {
    pretend 0
    expect 1 env CC=clang-99 PATH="$PWD/bin" "$SOURCE/scripts/packages.sh" build
    says "CC is 'clang-99'"
    [[ ! -e calls ]] || fail "something was called: $(cat calls)"
}

run_tests
