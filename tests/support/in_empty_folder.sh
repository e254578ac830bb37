#!/bin/sh
# in_empty_folder.sh PROGRAM ARGUMENT...: runs the program in a folder that is then deleted.
set -eu
program=$(realpath "$1")
shift
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
"$program" "$@"
