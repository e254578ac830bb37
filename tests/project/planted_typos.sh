#!/bin/sh
# The real tools, given the files that `tessera editor` writes, flag each typo planted in a new
# project, and nothing in text that is only awkward.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$root/build/tools/tessera/tessera" new game 2>/dev/null

cat >>game/scene.yaml <<'END'
---
components:
  Awkward:
    _doc: "ends a comment\nos.exit() ]] --[[ \"quoted\""
    mood: {type: enum, values: ['say "hi"', "two\nlines", "1", true], doc: "@param x\r\n---@class X"}
    private: {type: list, of: {type: record, fields: {größe: int, who: entity}}}
    switch: {type: bool, default: on}
entities:
  odd: {Awkward: {mood: 1, private: [{größe: "7", who: hero}]}}
END
"$root/tools/typecheck" game

# However little a scene declares, its schema is a valid one.
mkdir sparse
(
    cd sparse
    echo '# nothing' >empty.yaml
    for module in input transform view physics; do
        echo "use: [$module]" >$module.yaml
    done
    echo 'components: {A: {n: {type: enum, values: [1, 1.0, 0, -0]}, enum: int}}' >looks.yaml
    for scene in *.yaml; do
        "$root/build/tools/tessera/tessera" editor "$scene" 2>/dev/null
    done
    /usr/bin/python3 "$root/tools/validate_yaml.py"
)

# flags WORD: the report must name the typo.
flags() {
    grep -q "$1" report || {
        echo "nothing flagged '$1' in:" | cat - report
        exit 1
    }
}

cp -R game typos
sed -i 's/Chase\.speed, dy/Chase.sped, dy/; s/"Caught"/"Cought"/; s/player\.Position\.x/player.Positon.x/' typos/chase.lua
sed -i 's/"up"/"upp"/' typos/steer.lua
echo 'test("x", function() world:spawn("Gost") end)' >>typos/game_test.lua
if "$root/tools/typecheck" typos >report 2>&1; then
    echo "the Lua typos passed"
    exit 1
fi
for place in 'chase.lua.*sped' 'chase.lua.*Positon' 'chase.lua.*Caught' 'steer.lua.*"up"' \
    'game_test.lua.*Ghost'; do
    flags "$place"
done

# A scene with a typo doesn't load, so the schema is the one written before the typo was made.
cd game
sed -i 's/Chase: {speed/Chase: {sped/; s/prefab: Ghost/prefab: Gost/; s/^    Player:/    Playr:/
    s/\[left, a/[lfet, a/; s/{title/{titel/; s/radius: 9/radius: nine/' scene.yaml
if /usr/bin/python3 "$root/tools/validate_yaml.py" >report; then
    echo "the YAML typos passed"
    exit 1
fi
for word in sped Gost Playr lfet titel nine; do
    flags $word
done
