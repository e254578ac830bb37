#!/bin/sh
# Checks that the transcript runner given rewrites a transcript with --update, and only then.
set -eu
runner=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

printf '=== shell\n$ echo new\nold\n' >stale.txt
printf '=== shell\n$ echo new\nnew\n' >fresh.txt
cp stale.txt subject.txt

if "$runner" subject.txt; then
    echo "a stale transcript passed" >&2
    exit 1
fi
cmp subject.txt stale.txt
"$runner" --update subject.txt
cmp subject.txt fresh.txt
