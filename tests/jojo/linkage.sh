#!/bin/sh
# Checks that the module given exports only its entry point, and takes Lua from its host.
set -eu
exported=$(nm -D --defined-only "$1" | awk '$3 !~ /^_/ { print $3 }')
if [ "$exported" != luaopen_jojo ]; then
    echo "exports: $exported"
    exit 1
fi
nm -D --undefined-only "$1" | grep -q ' lua_gettable'
headers=$(objdump -p "$1")
! printf '%s\n' "$headers" | grep -E 'NEEDED.*(lua|yaml|jansson|tessera|SDL|box2d)'
