#!/bin/sh
# Checks that the library given exports exactly the names in exported_symbols.txt. A released name
# can never go, so adding one should be a decision.
set -eu
nm -D --defined-only "$1" | awk '$3 !~ /^_/ { print $3 }' | LC_ALL=C sort |
    diff -u "$(dirname "$0")/exported_symbols.txt" -
