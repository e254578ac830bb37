#!/bin/sh
# same_runs.sh REFERENCE OTHER...: each command given, as built with other options, must bring each
# example scene to the very state that the first does. One that can't load a scene, for lack of a
# module, is excused from it.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_DATA_HOME="$scratch"
reference=$1
shift

# hash_after COMMAND SCENE: a save holds all of a world's state, with every digit.
hash_after() {
    "$1" run "$2" --ticks 200 --seed 1 --save "$scratch/save.yaml" >/dev/null &&
        cksum <"$scratch/save.yaml"
}

status=0
for scene in "$root"/scenes/*/; do
    expected=$(hash_after "$reference" "$scene")
    for other; do
        if "$other" check "$scene" 2>&1 | grep -q 'this build of Tessera has no'; then
            continue
        fi
        if [ "$(hash_after "$other" "$scene")" != "$expected" ]; then
            echo "$scene ends differently under $other and $reference"
            status=1
        fi
    done
done
exit $status
