#!/bin/sh
# Every command and option in `tessera --help` has an entry in the man page and in
# docs/reference/command.md, neither has an entry for an option that is gone, and the man page
# formats without a warning.
set -eu
docs=$1/docs
status=0

fail() {
    echo "$*"
    status=1
}

help=$(tessera --help)
commands=$(echo "$help" | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')
options=$(echo "$help" | sed -n 's/^  \(--[a-z-]*\).*/\1/p')
if [ -z "$commands" ] || [ -z "$options" ]; then
    fail "found no commands or no options in --help"
fi

man_entries=$(sed -n '/^\.TP/{n;s/\\-/-/g;s/^\.[BIR]* "*\([a-z-]*\).*/\1/p;}' "$docs/tessera.1")
page_entries=$(sed -n 's/^| .\(tessera \)\{0,1\}\([a-z-]*\).*/\2/p' "$docs/reference/command.md")
for name in $commands $options; do
    echo "$man_entries" | grep -qx -e "$name" || fail "tessera.1 has no entry for $name"
    echo "$page_entries" | grep -qx -e "$name" || fail "command.md has no row for $name"
done
for name in $(printf '%s\n' "$man_entries" "$page_entries" | grep -e '^--[a-z]'); do
    echo "$options" | grep -qx -e "$name" || fail "$name is documented, but not in --help"
done

warnings=$(LC_ALL=C MANWIDTH=80 man --warnings -l "$docs/tessera.1" 2>&1 >/dev/null) ||
    fail "man failed"
[ -z "$warnings" ] || fail "$warnings"
exit $status
