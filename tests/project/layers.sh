#!/bin/sh
# Checks that each layer of the tree given includes only those beneath it, and only the libraries
# that are its business. Only the subfolders of os may include the system's headers.
set -eu
cd "$1"

# shellcheck disable=SC2016 # The dollars are awk's.
find include src tools/tessera -type f \( -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.inc' \) |
    LC_ALL=C sort | xargs -r awk '
BEGIN {
    count = split("base os types ecs yaml scene module instance reload save snapshot x64 kernel script jojo " \
                  "modules runtime", layers)
    for (i = 1; i <= count; i++) {
        rank[layers[i]] = i
    }
    # These include nothing else of ours, so even base may use them.
    leaves = "(^|/)os/(clock|pages|utf16)[.]h$"
    # Less <locale.h>, <signal.h>, <threads.h> and <time.h>, whose jobs are done by os.
    iso_c = "^(assert|ctype|errno|fenv|float|inttypes|limits|math|setjmp|stdalign|stdarg|" \
            "stdatomic|stdbool|stddef|stdint|stdio|stdlib|stdnoreturn|string)[.]h$"
}

function refuse(why) {
    print FILENAME ":" FNR ": " why
    failed = 1
}

function may_include_from_system(header) {
    if (FILENAME ~ /^src\/os\/(posix|windows)\//) return 1
    if (layer == "the command" && (quoted || header ~ /^(signal|locale|histedit|zip)[.]h$/)) return 1
    if (FILENAME ~ /pp$/ && header ~ /^[a-z_]+$/) return 1
    return header ~ iso_c || header ~ /^(tessera\/|(jansson|immintrin)[.]h$)/
}

function may_include(header, folder) {
    folder = header
    sub(/\/.*/, "", folder)
    if (header ~ /(^|\/)\.\.\//) return 0
    if (header ~ /^(lua[^\/]*\/)?(lua|lauxlib|lualib|luaconf)\.h/) return layer == "script" || layer == "jojo"
    if (header == "yaml.h" && !quoted) return layer == "yaml"
    if (header == "zlib.h" && layer == "the command") return 1
    if (header ~ /^(SDL|hb\.h|box2d|expat\.h|zlib\.h|zstd)/) return layer == "modules"
    if (!(folder in rank)) return may_include_from_system(header)
    if (FILENAME ~ leaves) return header ~ leaves
    if (header ~ leaves && layer in rank) return 1
    if (!(layer in rank)) return layer == "the command" && folder ~ /^(base|os)$/
    if (layer == "modules" && folder ~ /^(instance|reload|save|snapshot|x64|kernel|script|jojo)$/) return 0
    return rank[folder] <= rank[layer]
}

FNR == 1 {
    split(FILENAME, path, "/")
    layer = path[1] == "src" ? path[2] : path[1] == "tools" ? "the command" : "a public header"
    if (path[1] == "src" && !(layer in rank)) refuse(layer " is not a layer")
}

/^[ \t]*#[ \t]*include/ {
    quoted = /include[ \t]*"/
    split($0, parts, /["<>]/)
    if (!may_include(parts[2])) refuse(layer " may not include " parts[2])
}

# Without such a macro, the build refuses the POSIX functions that hide in ISO headers.
/^[ \t]*#[ \t]*define[ \t]+_[A-Z_]+_SOURCE/ && path[1] == "src" && layer != "os" {
    refuse("only os may ask for POSIX")
}

/lua_State/ && layer != "script" && layer != "jojo" {
    refuse("only script may have a lua_State")
}

END {
    exit failed
}' || exit 1
