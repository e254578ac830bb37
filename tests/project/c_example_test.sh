#!/bin/sh
# c_example_test.sh LIBRARY SANITIZERS COMPILER...: builds the example in docs/reference/c-api.md
# against the shared library, and checks that it prints what the page says. Then it runs the
# page's two snippets.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
. "$root/tests/project/c_example.sh"

library=$(realpath "$1")
sanitize=-fsanitize=$2
[ "$2" != none ] || sanitize=
shift 2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

write_example
[ "$(wc -l <example.c)" -lt 100 ]
set -- "$@" -std=c11 -Wall -Wextra -Wpedantic -Werror ${sanitize:+"$sanitize"} -I"$root/include" \
    -Wl,-rpath,"$(dirname "$library")"
"$@" -o example example.c "$library"
run_example ./example

[ -z "$(block c 4)" ]
cat >bag.yaml <<END
components:
  Bag: {items: {type: list, of: {type: record, fields: {name: string, count: int}}}}
entities:
  hero: {Bag: {items: [[axe, 1], [rope, 2]]}}
END
cat >snippets.c <<END
#define main example
#include "example.c"
#undef main

int main(void)
{
    tess_world *world;
    tess_entity hero;
    tess_id items;
    if (tess_world_create(NULL, &world) != TESS_OK) {
        return EXIT_FAILURE;
    }
    check(world, tess_load(world, "bag.yaml"));
    check(world, tess_find(world, "hero", &hero));
    check(world, tess_resolve(world, TESS_COMPONENT, "Bag.items", &items));
$(block c 2)
    fflush(stdout);
$(block c 3)
    check(world, tess_eval(world, "world:find('hero').Bag.items[1].count, world.tick"));
    tess_world_destroy(world);
    return EXIT_SUCCESS;
}
END
printf 'axe\nrope\n5\t0\n' >expected
"$@" -o snippets snippets.c "$library"
run_example ./snippets
