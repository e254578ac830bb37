/* Calls whose cost must not grow with the world, or no faster than it. Each is timed at two sizes,
 * ten times apart. */
#include "project.h"
#include "subject.h"

#include <stdarg.h>
#include <stdlib.h>
#include <yaml.h>

static void write_text(const char *path, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static void write_text(const char *path, const char *format, ...)
{
    FILE *file = create_file(path);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    close_file(file);
}

static double report(const char *what, int size, double *samples, int rounds)
{
    double milliseconds = median(samples, rounds) * 1e3;
    printf("  %-42s %9d %10.2f\n", what, size, milliseconds);
    return milliseconds;
}

/* The statement must print `expected`, which shows that it did its work. */
static double time_statement(Subject *subject, const char *lua, int expected)
{
    double started = processor_seconds();
    const char *printed = subject_eval(subject, lua);
    double seconds = processor_seconds() - started;
    if (strtol(printed, NULL, 10) != expected) {
        die("%s should print %d, not %s", lua, expected, printed);
    }
    return seconds;
}

static Subject *load_scene(void)
{
    Subject *subject = subject_create(NULL, false);
    subject_check(subject, tess_load(subject->world, "scaling.yaml"));
    return subject;
}

static void write_grid(int columns, int rows, int hp)
{
    FILE *file = create_file("scaling.yaml");
    fprintf(file,
            "use: [transform]\ncomponents: {Health: {hp: int}, Solid: {width: float}}\n"
            "prefabs: {Wall: {Solid: {width: 10}}, Ball: {Health: {hp: %d}}}\n"
            "entities:\n  ball: {prefab: Ball}\n  level:\n    grid:\n      cell: [10, 10]\n"
            "      legend: {x: Wall}\n      rows: |\n",
            hp);
    for (int row = 0; row < rows; row++) {
        fputs("        ", file);
        for (int column = 0; column < columns; column++) {
            fputc('x', file);
        }
        fputc('\n', file);
    }
    close_file(file);
}

/* Each round moves a tile to the end of the list, so the index must follow a change. */
static double time_finds(int rows, int rounds)
{
    static const char FIND[] =
        "local found = 0\n"
        "for _ = 1, 100 do\n"
        "  local tile = level:child('1,1'); tile.parent = nil; tile.parent = level\n"
        "  for i = 1, 500 do\n"
        "    if world:find(paths[i]) == level:child(names[i]) then found = found + 1 end\n"
        "  end\n"
        "end\n"
        "print(found)";
    double samples[MOST_ROUNDS];
    char set_up[256];
    write_grid(500, rows, 1);
    Subject *subject = load_scene();
    snprintf(
        set_up, sizeof set_up,
        "level, names, paths = world:find('level'), {}, {}\n"
        "for i = 1, 500 do\n"
        "  names[i] = i .. ',%d'; paths[i] = 'level/' .. names[i]; assert(world:find(paths[i]))\n"
        "end",
        rows);
    subject_eval(subject, set_up);
    for (int round = 0; round < rounds; round++) {
        samples[round] = time_statement(subject, FIND, 50000);
    }
    subject_close(subject);
    return report("100000 calls, among that many siblings", 500 * rows, samples, rounds);
}

void measure_find(int rounds)
{
    enter_scratch_folder();
    printf("\nworld:find and e:child: ms\n");
    double few = time_finds(50, rounds);
    figure("find: time among ten times the siblings", time_finds(500, rounds) / few, AT_MOST, 1.5);
}

typedef struct MapTimes {
    double fill, empty;
} MapTimes;

static MapTimes time_map(int keys, int rounds)
{
    static const char EMPTY[] = "local map, seen = world.Index.map, 0\n"
                                "for key in pairs(map) do map[key], seen = nil, seen + 1 end\n"
                                "print(next(map) or seen)";
    double fills[MOST_ROUNDS];
    double empties[MOST_ROUNDS];
    char fill[256];
    write_text("scaling.yaml", "resources: {Index: {map: {type: map, of: int}}}\n");
    snprintf(fill, sizeof fill,
             "local map, seen = world.Index.map, 0\n"
             "for i = 1, %d do map['k' .. i * 7919 %% 1000003] = i end\n"
             "for _ in pairs(map) do seen = seen + 1 end\n"
             "print(seen)",
             keys);
    for (int round = 0; round < rounds; round++) {
        Subject *subject = load_scene();
        fills[round] = time_statement(subject, fill, keys);
        empties[round] = time_statement(subject, EMPTY, keys);
        subject_close(subject);
    }
    MapTimes times;
    times.fill = report("fill and walk that many keys", keys, fills, rounds);
    times.empty = report("remove them", keys, empties, rounds);
    return times;
}

void measure_maps(int rounds)
{
    enter_scratch_folder();
    printf("\nmap fields: ms\n");
    MapTimes few = time_map(30000, rounds);
    MapTimes many = time_map(300000, rounds);
    /* n log n is 12.2, the larger one is out of the cache, and the square would be 100. */
    figure("map: time to fill ten times the keys", many.fill / few.fill, AT_MOST, 20);
    figure("map: time to remove ten times the keys", many.empty / few.empty, AT_MOST, 20);
}

static void write_crowd(int entities)
{
    write_text(
        "scaling.yaml",
        "use: [transform]\nsystems: [crowd.lua]\n"
        "components: {Health: {hp: int, name: string}, Bag: {items: {type: list, of: int}}}\n"
        "prefabs:\n"
        "  Orc: {Position: , Velocity: {x: 1}, Health: {name: orc}, Bag: {items: [1]}}\n"
        "entities: {orc: {prefab: Orc, count: %d}}\n",
        entities);
}

static void edit_script(int entities, int value)
{
    if (value == 0) {
        write_crowd(entities);
    }
    write_text("crowd.lua", "return {update = function() world:find('orc').Health.hp = %d end}\n",
               value);
}

static void edit_field(int cells, int value)
{
    write_grid(500, cells / 500, value);
}

typedef struct Edit {
    const char *what;
    void (*write)(int size, int value);
    const char *shows_value;
} Edit;

static double reload_over_load(const Edit *edit, int size, int rounds)
{
    double loads[MOST_ROUNDS];
    double reloads[MOST_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        edit->write(size, 0);
        double started = processor_seconds();
        Subject *subject = load_scene();
        loads[round] = processor_seconds() - started;
        subject_run(subject, 1);
        edit->write(size, round + 1);
        started = processor_seconds();
        subject_check(subject, tess_reload(subject->world));
        reloads[round] = processor_seconds() - started;
        subject_run(subject, 1);
        time_statement(subject, edit->shows_value, round + 1);
        subject_close(subject);
    }
    double load = report("a cold load of that many entities", size, loads, rounds);
    return report(edit->what, size, reloads, rounds) / load;
}

void measure_small_edits(int rounds)
{
    static const Edit script = {"a reload with a script edited", edit_script,
                                "world:find('orc').Health.hp"};
    static const Edit field = {"a reload with one field beside a grid", edit_field,
                               "world:find('ball').Health.hp"};
    enter_scratch_folder();
    printf("\nsmall edits to large worlds: ms\n");
    reload_over_load(&script, 100000, rounds);
    figure("reload a script, a million entities: time over a cold load's",
           reload_over_load(&script, 1000000, rounds), AT_MOST, 0.15);
    reload_over_load(&field, 25000, rounds);
    figure("reload a field, 500 by 500 grid: time over a cold load's",
           reload_over_load(&field, 250000, rounds), AT_MOST, 0.2);
}

/* The baseline: libyaml goes over the file, and nothing is made of what it finds. */
static double time_libyaml(const char *path)
{
    double started = processor_seconds();
    FILE *file = fopen(path, "rb");
    yaml_parser_t parser;
    if (!file || !yaml_parser_initialize(&parser)) {
        die("can't read %s", path);
    }
    yaml_parser_set_input_file(&parser, file);
    for (bool more = true; more;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            die("%s isn't YAML", path);
        }
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    fclose(file);
    return processor_seconds() - started;
}

typedef struct SaveTimes {
    double save, restore, libyaml;
} SaveTimes;

static SaveTimes time_saves(int entities, int rounds)
{
    double saves[MOST_ROUNDS];
    double restores[MOST_ROUNDS];
    double parses[MOST_ROUNDS];
    edit_script(entities, 0);
    Subject *subject = load_scene();
    subject_eval(subject,
                 "for e in world:each{'Position'} do\n"
                 "  e.Position.x, e.Position.y = math.random() * 1e3, math.random() * 1e3\n"
                 "  e.Velocity.y = math.random()\n"
                 "end");
    for (int round = 0; round < rounds; round++) {
        subject_eval(subject, "saved = hash()");
        double started = processor_seconds();
        subject_check(subject, tess_save(subject->world, "save.yaml"));
        saves[round] = processor_seconds() - started;
        subject_run(subject, 1);
        started = processor_seconds();
        subject_check(subject, tess_restore(subject->world, "save.yaml"));
        restores[round] = processor_seconds() - started;
        time_statement(subject, "hash() == saved and 1", 1);
        parses[round] = time_libyaml("save.yaml");
    }
    subject_close(subject);
    SaveTimes times;
    times.save = report("save that many entities", entities, saves, rounds);
    times.restore = report("restore them", entities, restores, rounds);
    times.libyaml = report("libyaml alone parses the save", entities, parses, rounds);
    return times;
}

void measure_save_speed(int rounds)
{
    enter_scratch_folder();
    printf("\nsaves against libyaml: ms\n");
    time_saves(10000, rounds);
    SaveTimes times = time_saves(100000, rounds);
    /* The first release took about 1.4 for each. */
    figure("save: time over libyaml's to parse it", times.save / times.libyaml, AT_MOST, 0.45);
    figure("restore: time over libyaml's to parse it", times.restore / times.libyaml, AT_MOST,
           0.45);
}
