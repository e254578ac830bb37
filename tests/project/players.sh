#!/bin/sh
# Builds both players, plays exported games on each, and replays the transcripts under wine.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
. "$root/tools/setup.sh"

need "$BUILD_PACKAGES" "$TEST_PACKAGES" "$WINE_PACKAGES"
configure "$root/build" -Dtests=enabled
build "$root/build" tests/transcript_test
linux=$("$root/tools/build-player" linux)
windows=$("$root/tools/build-player" windows)

work=$(mktemp -d)
server=
finish() {
    # Only when it is asked politely does the server end its programs too.
    timeout 30 /usr/lib/wine/wineserver -k || /usr/lib/wine/wineserver -k9 || true
    [ -z "$server" ] || kill "$server"
    rm -rf "$work"
}
export WINEPREFIX="$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
trap finish EXIT
cd "$work"
export XDG_DATA_HOME="$work/data" SDL_AUDIODRIVER=dummy
# Debian's wine fails to start when its heap happens to lie on the page that Windows has at 0x7ffe0000.
wine="$(fixed_layout) /usr/lib/wine/wine64"

fail() {
    say "FAILED: $*"
    exit 1
}

# await COMMAND...
await() {
    for _ in $(seq 600); do
        ! "$@" >/dev/null 2>&1 || return 0
        sleep 0.1
    done
    fail "waited a minute for: $*"
}

# The server and its services stay up, or each program would start them and hand them its streams.
start_wine() {
    Xvfb -displayfd 1 -screen 0 1024x768x24 -nolisten tcp -noreset >display 2>/dev/null &
    server=$!
    await grep -q . display
    DISPLAY=:$(cat display)
    export DISPLAY
    mkdir "$WINEPREFIX"
    /usr/lib/wine/wineserver -p </dev/null >/dev/null 2>&1
    $wine wineboot -i </dev/null >/dev/null 2>&1
}

players_need_only_the_system() {
    others=$(objdump -p "$linux/tessera" | awk '/NEEDED/ && !/ (libc|libm|ld-linux[^.]*)\.so/')
    [ -z "$others" ] || fail "the Linux player needs $others"
    for library in $(objdump -p "$windows/tessera.exe" | awk '/DLL Name/ { print tolower($3) }'); do
        [ -f "$WINEPREFIX/drive_c/windows/system32/$library" ] || fail "the Windows player needs $library"
    done
}

# Each player exports for the other system.
export_games() {
    for game in platformer quest; do
        "$linux/tessera" export "$root/scenes/$game" --to windows --out dist
        $wine "$windows/tessera.exe" export "Z:$root\\scenes\\$game" --to linux --out 'dist\.' </dev/null
    done
    for system in linux windows; do
        [ "$(wc -c <"dist/platformer-$system.zip")" -le 10000000 ] || fail "$system's zip is over 10 MB"
        unzip -q "dist/quest-$system.zip" -d "$games"
    done
}

# quest SYSTEM FOLDER ARGUMENT...: it takes the place of the shell.
quest() {
    system=$1 folder=$2
    shift 2
    [ "$system" = windows ] || exec "$folder/quest" "$@" </dev/null
    exec $wine "$folder/quest.exe" "$@" </dev/null
}

both_finish_the_recorded_run_and_open_the_others_save() {
    for system in linux windows; do
        (quest $system "$games/quest-$system" run --replay "$root/tests/games/quest/run.yaml" \
            --save "$games/$system.yaml" --dump "$games/$system.json")
        grep -q '"mode": *"ended"' "$games/$system.json" || fail "the run didn't end on $system"
    done
    cmp "$games/linux.json" "$games/windows.json"
    for pair in linux:windows windows:linux; do
        (quest "${pair%:*}" "$games/quest-${pair%:*}" run --load "$games/${pair#*:}.yaml" --ticks 0 --dump opened.json)
        cmp opened.json "$games/linux.json"
    done
}

# Each is held for many ticks, and so is the gap after it.
press() {
    for key; do
        xdotool keydown "$key" sleep 0.25 keyup "$key" sleep 0.4
    done
}

# play_and_save SYSTEM FOLDER KEY...: prints where the hero is in the save that it then makes.
play_and_save() {
    system=$1 folder=$2
    shift 2
    save=$XDG_DATA_HOME/tessera/quest/journey.yaml
    quest "$system" "$folder" >/dev/null &
    game=$!
    trap 'kill -9 $game 2>/dev/null || true' EXIT
    await xdotool search --onlyvisible --name 'The Last Ember' windowfocus --sync
    sleep 3
    press "$@"
    touch before
    press Escape Down Down Return
    await test "$save" -nt before
    kill -9 $game
    trap - EXIT
    wait $game 2>/dev/null || true
    echo 'print(world:find("hero").Position.x)' | "$linux/tessera" console "$root/scenes/quest" --load "$save" 2>/dev/null
}

a_game_that_is_moved_continues() {
    export XDG_DATA_HOME="$work/data-$1"
    start=$(play_and_save "$1" "$games/quest-$1" Return)
    rm -r "$XDG_DATA_HOME"
    walked=$(play_and_save "$1" "$games/quest-$1" Return Right)
    mv "$games/quest-$1" "moved-$1"
    continued=$(play_and_save "$1" "moved-$1" Up Return)
    if [ "$walked" = "$start" ] || [ "$continued" != "$walked" ]; then
        fail "on $1 the hero starts at $start, was saved at $walked, and continued at $continued"
    fi
}

transcripts_pass_under_wine() {
    mkdir bin
    printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$wine" "$windows/tessera.exe" >bin/tessera
    chmod +x bin/tessera
    sed -n 's/^  *//p' "$root/tests/project/not_on_windows.txt" >left_out
    say "Left out under wine:"
    cat "$root/tests/project/not_on_windows.txt" >&2
    printf '%s\n' "$root"/tests/transcripts/*/*.txt | grep -vFf left_out |
        PATH=$work/bin:$PATH DISPLAY='' TESSERA_SOURCE=$root TRANSCRIPTS_THROUGH_COMMAND=1 \
            xargs -d '\n' -P "$(nproc)" -n 20 timeout 600 "$root/build/tests/transcript_test" >replayed 2>&1 ||
        fail "$(grep -v '^\[[ =]*\(RUN\|OK\|PASSED\|\) *\]' replayed)"
    say "$(grep -c '^\[ *OK *\]' replayed) transcripts passed under wine"
}

games='Mes Jeux é 日本'
for stage in start_wine players_need_only_the_system export_games \
    both_finish_the_recorded_run_and_open_the_others_save 'a_game_that_is_moved_continues linux' \
    'a_game_that_is_moved_continues windows' transcripts_pass_under_wine; do
    say "$stage"
    $stage
done
