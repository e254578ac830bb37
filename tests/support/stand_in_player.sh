#!/bin/sh
# stand_in_player.sh CACHE [PROGRAM]: puts the program, or else a text, in that cache where
# tools/build-player would put the players.
set -eu
players=$1/tessera/players/$(tessera --version | cut -d ' ' -f 2)
for program in linux/tessera windows/tessera.exe; do
    mkdir -p "$players/${program%/*}/fonts" "$players/${program%/*}/licences"
    echo program >"$players/$program"
    echo font >"$players/${program%/*}/fonts/DejaVuSans.ttf"
    echo licence >"$players/${program%/*}/licences/Tessera.txt"
done
[ $# -lt 2 ] || strip -o "$players/linux/tessera" "$2"
