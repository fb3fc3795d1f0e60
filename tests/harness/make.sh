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
    script tools/other-cc <<<"exec '$(command -v cc)' \"\$@\""
    script tools/nvcc </dev/null
    expect 0 make
    expect 0 env CC="$PWD/tools/other-cc" make
    says "$PWD/tools/other-cc"

    # A PATH without the machine's own nvcc, as after sudo.
    mkdir plain
    ln -s /usr/bin/* plain/
    ln -sf "$(command -v meson)" "$(command -v make)" "$(command -v ninja)" plain/
    rm -f plain/nvcc
    expect 0 env PATH="$PWD/tools:$PWD/plain" make
    says "$PWD/tools/other-cc" "$PWD/tools/nvcc"
    expect 0 env PATH="$PWD/plain" make
    says 'no work to do'
}

test_a_refused_toolkit_is_taken_up_once_it_is_mended() {
    small_project
    local toolkit=workloads/common/toolkit
    mkdir -p $toolkit
    script $toolkit/probe.sh <<<"test -e '$PWD/mended'"
    echo "subdir('$toolkit')" >>meson.build
    cat >$toolkit/meson.build <<MESON
refused = run_command('probe.sh', check: false).returncode()
configure_file(output: 'cuda_settings.h', configuration: {'TOOLKIT_WAS_REFUSED': refused})
MESON
    expect 0 make
    expect 0 make
    says 'no work to do'
    touch mended
    expect 0 make
    grep -q 'REFUSED 0' build/$toolkit/cuda_settings.h || fail "it did not look again"
    expect 0 make
    says 'no work to do'
}

test_installing_the_test_library_compiles_nothing_again() {
    small_project
    script scripts/packages.sh <<'SH'
case " $* " in
" --missing "*" test "*) [ -e cmocka.pc ] || echo libcmocka-dev ;;
*" test "*) printf 'Name: cmocka\nDescription: none\nVersion: 1\n' >cmocka.pc ;;
esac
SH
    cp "$SOURCE/scripts/test.sh" scripts/
    cat >>meson.build <<MESON
if dependency('cmocka', method: 'pkg-config', required: false).found()
  test('passes', find_program('true'))
endif
MESON
    export PKG_CONFIG_LIBDIR=$PWD
    expect 0 make
    says Compiling
    expect 0 make test
    says '1 passed'
    lacks -F Compiling output || fail "the build was wiped"
}

test_install_says_how_to_run_the_program() {
    small_project
    expect 0 make install PREFIX="$PWD/my prefix"
    same "$(eval "$(tail -n 1 output)" && type -P speedup)" "$PWD/my prefix/bin/speedup"
    expect 0 env PATH="$PWD/my prefix/bin:$PATH" make install PREFIX="$PWD/my prefix"
    same "$(tail -n 1 output)" "Installed $PWD/my prefix/bin/speedup"
}

# conda-forge's pkg-config takes PREFIX for the environment's folder.
test_the_prefix_is_kept_from_the_tools() {
    small_project
    script scripts/packages.sh <<<'! printenv PREFIX'
    expect 0 make
    expect 0 make install PREFIX="$PWD/given"
    expect 0 env PREFIX="$PWD/inherited" make install
    written given/bin/speedup inherited/bin/speedup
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
