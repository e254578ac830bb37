# Sourced by the tests that build the example in docs/reference/c-api.md, after they set `root`.
# shellcheck shell=sh disable=SC2154

# block LANGUAGE [N]: the first fenced block in that language, or the Nth.
block() {
    awk -v fence="\`\`\`$1" -v wanted="${2:-1}" '
        inside && /^```/ { exit }
        inside { print }
        $0 == fence && ++seen == wanted { inside = 1 }' "$root/docs/reference/c-api.md"
}

# Into the working directory.
write_example() {
    block c >example.c
    block yaml >scene.yaml
    block lua >report.lua
    block text >expected
}

# run_example PROGRAM
run_example() {
    "$1" >printed 2>&1 || { cat printed; return 1; }
    diff -u expected printed
}
