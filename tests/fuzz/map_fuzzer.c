/* The input is a map. After a line "===", the rest is the file "part", which it may name as a
 * tileset, a template or a level. The file "image" is there for it too. */
#include "harness.h"

#include <string.h>

static const char DIVIDER[] = "\n===\n";

static const char SCENE[] =
    "format: 2\n"
    "use: [tilemap]\n"
    "components:\n"
    "  Health: {hp: int, to: entity, name: string, points: {type: list, of: Spot}}\n"
    "types: {Spot: {type: record, fields: {x: float, y: float}}}\n"
    "prefabs: {Orc: {params: {level: int}, Health: {hp: =level}}}\n"
    "entities:\n"
    "  level:\n"
    "    tilemap:\n"
    "      file: input\n"
    "      solid: [Walls]\n"
    "      classes: {Mob: {prefab: Orc, Health: {points: '=properties.patrol or {}'}}}\n";

/* Each may fail, as on an image layer. */
static const char QUERIES[] = "for e in world:each{'TileLayer'} do\n"
                              "  pcall(tilemap.set, e, 1, 2, 2)\n"
                              "  pcall(tilemap.properties, e, 2)\n"
                              "  pcall(tilemap.cell, e, 20, -20)\n"
                              "end\n"
                              "pcall(tilemap.raycast, -5, -3, 70, 50)\n"
                              "pcall(tilemap.move, 8, 8, 6, 6, 40, 30, {through = 'water'})\n"
                              "pcall(tilemap.path, 1, 1, 40, 20, {max_distance = 100})\n";

static void write_text(const char *path, const char *text)
{
    harness_write(path, (const uint8_t *)text, strlen(text));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t first = harness_find(data, size, DIVIDER);
    size_t second = first < size ? first + strlen(DIVIDER) : size;
    tess_world *world = harness_open();
    harness_write("input", data, first);
    harness_write("part", data + second, size - second);
    write_text("image", "It is never decoded.");
    write_text("maps.yaml", SCENE);
    bool loaded = harness_try(tess_load, "maps.yaml");
    if (!loaded) {
        /* Only an orthogonal map with a layer of that name can take `solid`. */
        char other[sizeof SCENE];
        memcpy(other, SCENE, sizeof SCENE);
        *strstr(other, "solid") = '#';
        write_text("maps.yaml", other);
        loaded = harness_try(tess_load, "maps.yaml");
    }
    if (loaded) {
        tess_eval(world, QUERIES);
        harness_exercise();
    }
    harness_close();
    return 0;
}
