/* Maps from Tiled: loading a large one, playing on it, and finding paths. */
#include "project.h"
#include "subject.h"

#include "runtime/window/frames.h"
#include "snapshot/snapshot.h"

#include <expat.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum {
    SMALL_SIDE = 100,
    LARGE_SIDE = 1000,
    LAYERS = 3,
    TICKS = 60,
    PATHS = 100,
};

static const char *const LAYER_NAMES[LAYERS] = {"Ground", "Walls", "Over"};

/* Rooms of 20 by 20 cells, the same in a map of any size. Some ground is flipped. */
static uint32_t cell_at(int layer, int column, int row)
{
    uint32_t noise = (uint32_t)(column * 7919 + row * 104729) * 2654435761U >> 16;
    if (layer == 0) {
        return (1 + noise % 200) | (noise % 16 == 0 ? 0x80000000U : 0);
    }
    bool has_tile = layer == 1 ? column % 20 == 0 || row % 20 == 0 : noise % 10 == 0;
    return has_tile ? 201 + noise % 50 : 0;
}

static void write_cells(FILE *file, int layer, int side)
{
    for (int i = 0; i < side * side; i++) {
        fprintf(file, "%s%s%u", i > 0 ? "," : "", i % side == 0 ? "\n" : "",
                cell_at(layer, i % side, i / side));
    }
}

static void write_tmx(const char *path, int side)
{
    FILE *file = create_file(path);
    fprintf(file,
            "<map width='%d' height='%d' tilewidth='16' tileheight='16'>\n"
            "<tileset firstgid='1' source='tiles.tsx'/>\n",
            side, side);
    for (int layer = 0; layer < LAYERS; layer++) {
        fprintf(file, "<layer id='%d' name='%s' width='%d' height='%d'><data encoding='csv'>",
                layer + 1, LAYER_NAMES[layer], side, side);
        write_cells(file, layer, side);
        fputs("</data></layer>\n", file);
    }
    fputs("</map>\n", file);
    close_file(file);
}

static void write_json(const char *path, int side)
{
    FILE *file = create_file(path);
    fprintf(file,
            "{\"type\": \"map\", \"width\": %d, \"height\": %d, \"tilewidth\": 16, "
            "\"tileheight\": 16,\n\"tilesets\": [{\"firstgid\": 1, \"source\": \"tiles.tsx\"}], "
            "\"layers\": [\n",
            side, side);
    for (int layer = 0; layer < LAYERS; layer++) {
        fprintf(file,
                "{\"type\": \"tilelayer\", \"id\": %d, \"name\": \"%s\", \"width\": %d, "
                "\"height\": %d, \"data\": [",
                layer + 1, LAYER_NAMES[layer], side, side);
        write_cells(file, layer, side);
        fputs(layer + 1 < LAYERS ? "]},\n" : "]}]}\n", file);
    }
    close_file(file);
}

static void write_tileset(void)
{
    FILE *file = create_file("tiles.tsx");
    fputs("<tileset name='tiles' tilewidth='16' tileheight='16'>"
          "<image source='tiles.pgm' width='256' height='256'/></tileset>\n",
          file);
    close_file(file);
    file = create_file("tiles.pgm");
    fputs("P5 256 256 255\n", file);
    for (int i = 0; i < 256 * 256; i++) {
        fputc(i % 251, file);
    }
    close_file(file);
}

static Subject *load_map(const char *map, const char *modules, const char *entities)
{
    FILE *file = create_file("map.yaml");
    fprintf(file, "use: [%s]\nentities:\n  level: {tilemap: {file: %s, solid: [Walls]}}\n%s",
            modules, map, entities);
    close_file(file);
    Subject *subject = subject_create(NULL, false);
    subject_check(subject, tess_load(subject->world, "map.yaml"));
    return subject;
}

/* With no handlers, so it only checks the text. */
static void parse_with_expat(const char *path)
{
    enum {
        BLOCK = 1 << 16
    };
    FILE *file = fopen(path, "rb");
    XML_Parser parser = XML_ParserCreate(NULL);
    for (size_t length = 1; length > 0;) {
        length = file ? fread(XML_GetBuffer(parser, BLOCK), 1, BLOCK, file) : 0;
        if (XML_ParseBuffer(parser, (int)length, length == 0) != XML_STATUS_OK) {
            die("expat can't parse %s", path);
        }
    }
    XML_ParserFree(parser);
    close_file(file);
}

static void parse_with_jansson(const char *path)
{
    json_t *root = json_load_file(path, 0, NULL);
    if (!root) {
        die("Jansson can't parse %s", path);
    }
    json_decref(root);
}

typedef struct Loading {
    double ratio;
    double bytes_a_cell; /* With all else that the world holds. */
} Loading;

static Loading measure_loading(const char *path, void (*parse)(const char *), int rounds)
{
    double ours[MOST_ROUNDS];
    double theirs[MOST_ROUNDS];
    double bytes = 0;
    for (int i = 0; i < rounds; i++) {
        double started = processor_seconds();
        parse(path);
        theirs[i] = processor_seconds() - started;
        started = processor_seconds();
        Subject *subject = load_map(path, "tilemap", "");
        ours[i] = processor_seconds() - started;
        bytes = (double)subject->world->memory.used;
        subject_close(subject);
    }
    printf("  %-10s %8.1f ms to load, %8.1f ms to parse alone\n", path, median(ours, rounds) * 1e3,
           median(theirs, rounds) * 1e3);
    return (Loading){median(ours, rounds) / median(theirs, rounds),
                     bytes / (LAYERS * LARGE_SIDE * LARGE_SIDE)};
}

/* The bytes of a save and of a snapshot. */
static double weigh_state(const char *map)
{
    Subject *subject = load_map(map, "tilemap", "");
    SnapshotMemory memory = {0};
    Snapshot *snapshot = snapshot_take(&memory, subject->world->current.instance, NULL);
    subject_check(subject, tess_save(subject->world, "map_save.yaml"));
    FILE *file = fopen("map_save.yaml", "rb");
    if (!snapshot || !file || fseek(file, 0, SEEK_END) != 0) {
        die("can't weigh the state of %s", map);
    }
    double bytes = (double)ftell(file) + (double)snapshot_weight(snapshot);
    close_file(file);
    snapshot_free(snapshot);
    subject_close(subject);
    return bytes;
}

typedef struct Play {
    double tick, frame;
} Play;

#ifdef HAVE_BOX2D

/* Balls that bounce for ever, four to a room, about the camera. */
static Subject *open_playing(const char *map)
{
    return load_map(map, "tilemap, physics, view",
                    "  eye: {Position: [800, 800], Camera: }\n"
                    "  balls:\n"
                    "    count: 64\n"
                    "    Position: {x: =copy % 8 * 160 + 80, y: =(copy - 1) // 8 * 160 + 80}\n"
                    "    Velocity: {x: =100 + copy, y: 150}\n"
                    "    Body: {gravity_scale: 0}\n"
                    "    Collider: {shape: circle, radius: 6, restitution: 1, friction: 0}\n");
}

static Play time_playing(Subject *subject)
{
    View *view = frames_view(subject->world);
    Play seconds = {0};
    for (int i = 0; i < TICKS; i++) {
        seconds.tick += subject_run(subject, 1);
        double started = processor_seconds();
        view_begin_frame(view, 1);
        draw_list_sort(&view->draw_list);
        seconds.frame += processor_seconds() - started;
    }
    if (view->draw_list.commands.count < 1000) {
        die("a frame has only %u commands", view->draw_list.commands.count);
    }
    return seconds;
}

static Play large_over_small(int rounds)
{
    Subject *subjects[] = {open_playing("small.tmx"), open_playing("large.tmx")};
    double ticks[2][MOST_ROUNDS];
    double frames[2][MOST_ROUNDS];
    Play medians[2];
    for (int i = 0; i < 2 * rounds; i++) {
        Play seconds = time_playing(subjects[i % 2]);
        ticks[i % 2][i / 2] = seconds.tick;
        frames[i % 2][i / 2] = seconds.frame;
    }
    for (int i = 0; i < 2; i++) {
        medians[i] = (Play){median(ticks[i], rounds), median(frames[i], rounds)};
        printf("  %4d cells a side %8.3f ms a tick %8.3f ms a frame\n",
               i == 0 ? SMALL_SIDE : LARGE_SIDE, medians[i].tick * 1e3 / TICKS,
               medians[i].frame * 1e3 / TICKS);
        subject_close(subjects[i]);
    }
    return (Play){medians[1].tick / medians[0].tick, medians[1].frame / medians[0].frame};
}

#else

static Play large_over_small(int rounds)
{
    (void)rounds;
    return (Play){NAN, NAN};
}

#endif

static void *open_maze(const Job *job)
{
    return subject_open(job, false);
}

static void tally_steps(void *state, double *sums)
{
    sums[SUM_TOUCHED] = strtod(subject_eval(state, "world.Bench.touched"), NULL);
}

static double speed_of_paths(int rounds)
{
    const Contender tessera = {"tilemap.path", open_maze, subject_run, tally_steps, subject_close};
    Job job = {"maze", WORK_MOVE, 1, 1, PATHS, 1};
    Entrant entrants[] = {{.contender = &tessera, .job = &job},
                          {.contender = &LUA_A_STAR, .job = &job}};
    race(entrants, 2, rounds);
    return entrants[1].nanoseconds / entrants[0].nanoseconds;
}

void measure_tilemap(int rounds)
{
    enter_scratch_folder();
    write_tileset();
    write_tmx("small.tmx", SMALL_SIDE);
    write_tmx("large.tmx", LARGE_SIDE);
    write_json("large.tmj", LARGE_SIDE);
    printf("tilemap\n");
    Loading xml = measure_loading("large.tmx", parse_with_expat, rounds);
    Loading json = measure_loading("large.tmj", parse_with_jansson, rounds);
    Play play = large_over_small(rounds);
    figure("3 million cells: time to load over expat's to parse", xml.ratio, AT_MOST, 3);
    figure("3 million cells: time to load over Jansson's to parse", json.ratio, AT_MOST, 3);
    figure("3 million cells: bytes a cell", fmax(xml.bytes_a_cell, json.bytes_a_cell), AT_MOST, 8);
    figure("a map of 100 times the cells: time of a tick", play.tick, AT_MOST, 1.5);
    figure("a map of 100 times the cells: time of a frame", play.frame, AT_MOST, 1.5);
    figure("a map of 100 times the cells: size of a save and a snapshot",
           weigh_state("large.tmx") / weigh_state("small.tmx"), AT_MOST, 1.01);
}

void measure_tilemap_paths(int rounds)
{
    figure("tilemap.path: speed over A* in stock Lua", speed_of_paths(rounds), AT_LEAST, 10);
}
