#!/bin/bash
# The Makefile and its scripts, around a project that builds in a moment.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"
unset BUILD CC DESTDIR MAKEFLAGS MAKELEVEL PREFIX

small_project() {
    needs meson
    mkdir scripts tools
    cp "$SOURCE/Makefile" .
    cp "$SOURCE"/scripts/{build,install}.sh scripts/
    script scripts/packages.sh </dev/null
    echo 'int main(void) { return 0; }' >main.c
    cat >meson.build <<MESON
project('small', 'c')
find_program('nvcc', required: false)
executable('speedup', 'main.c', install: true)
executable('speedup-view', 'main.c')
MESON
}

test_new_compilers_are_taken_up_and_then_kept() {
    small_project
    script tools/other-cc <<<'exec cc "$@"'
    script tools/nvcc </dev/null
    expect 0 make
    expect 0 env CC="$PWD/tools/other-cc" make
    says "$PWD/tools/other-cc"

    # A PATH without the machine's own nvcc, as after sudo.
    mkdir plain
    ln -s /usr/bin/* plain/
    ln -sf "$(command -v meson)" "$(command -v ninja)" plain/
    rm -f plain/nvcc
    expect 0 env PATH="$PWD/tools:$PWD/plain" make
    says "$PWD/tools/other-cc" "$PWD/tools/nvcc"
    expect 0 env PATH="$PWD/plain" make
    says 'no work to do'
}

test_install_says_how_to_run_the_program() {
    small_project
    expect 0 make install PREFIX="$PWD/my prefix"
    same "$(eval "$(tail -n 1 output)" && type -P speedup)" "$PWD/my prefix/bin/speedup"
    expect 0 env PATH="$PWD/my prefix/bin:$PATH" make install PREFIX="$PWD/my prefix"
    same "$(tail -n 1 output)" "Installed $PWD/my prefix/bin/speedup"
}

test_install_refuses_a_prefix_before_building() {
    small_project
    expect 2 make install PREFIX="$PWD/main.c/prefix"
    says "Cannot install into $PWD/main.c"
    [[ ! -e build ]] || fail "it built first"
}

test_help() {
    small_project
    expect 0 make help
    says 'make bench' 'PROFILE=quick'
}

run_tests
