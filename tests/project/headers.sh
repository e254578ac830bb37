#!/bin/sh
# headers.sh LANGUAGE STANDARD COMPILER...: checks that each public header compiles by itself.
set -eu
include=$(dirname "$0")/../../include
language=$1
standard=$2
shift 2
for header in "$include"/tessera/*.h; do
    printf '#include <tessera/%s>\ntess_system one;\ntess_value other;\n' "${header##*/}" |
        "$@" -x "$language" -std="$standard" -Wall -Wextra -Wpedantic -Werror -fsyntax-only \
            -I"$include" -
done
