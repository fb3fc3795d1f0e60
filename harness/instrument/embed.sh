#!/bin/sh
# Prints a C file that holds the instrument library, whose path is the argument.
set -eu
bytes=$(od -An -v -tu1 "$1")
echo '#include "runner/profile/instruments.h"'
echo 'const unsigned char instrument_library[] = {'
echo "$bytes" | sed 's/[0-9][0-9]*/&,/g'
echo '};'
echo 'const size_t instrument_library_size = sizeof instrument_library;'
