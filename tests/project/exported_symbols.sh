#!/bin/sh
# Checks that the library given, shared or static, exports exactly the names in
# exported_symbols.txt. A released name can never go, so adding one should be a decision.
set -eu
case $1 in
*.a) nm -g --defined-only "$1" | awk 'NF == 3 { print $3 }' ;;
*) nm -D --defined-only "$1" | awk '$3 !~ /^_/ { print $3 }' ;;
esac | LC_ALL=C sort | diff -u "$(dirname "$0")/exported_symbols.txt" -
