#!/bin/sh
# c_example_test.sh LIBRARY SANITIZERS COMPILER...: builds the example in docs/reference/c-api.md
# against the shared library, and checks that it prints what the page says.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
. "$root/tests/project/c_example.sh"

library=$(realpath "$1")
sanitize=-fsanitize=$2
[ "$2" != none ] || sanitize=
shift 2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

write_example
[ "$(wc -l <example.c)" -lt 100 ]
"$@" -std=c11 -Wall -Wextra -Wpedantic -Werror ${sanitize:+"$sanitize"} -I"$root/include" \
    -o example example.c "$library" -Wl,-rpath,"$(dirname "$library")"
run_example ./example
