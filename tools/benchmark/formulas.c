/* What formulas cost at a spawn, at a load and at a reload, each beside the same scene without
 * them.
 */
#include "project.h"
#include "subject.h"

#include <stdlib.h>

enum {
    SPAWNS = 20000,
    PREFABS = 4000,
    INSTANCES = 100000,
};

static const char COMPONENTS[] = "components:\n"
                                 "  Health: {hp: int, regen: float}\n"
                                 "  Mover: {speed: float, turn: float}\n"
                                 "  Attack: {damage: int, range: float}\n";

static double report(const char *what, double *samples, int rounds, double scale)
{
    double scaled = median(samples, rounds) * scale;
    printf("  %-52s %10.2f\n", what, scaled);
    return scaled;
}

static void expect(Subject *subject, const char *expression, long expected)
{
    const char *printed = subject_eval(subject, expression);
    if (strtol(printed, NULL, 10) != expected) {
        die("%s should be %ld, not %s", expression, expected, printed);
    }
}

static Subject *load(const char *path)
{
    Subject *subject = subject_create(NULL, false);
    subject_check(subject, tess_load(subject->world, path));
    return subject;
}

typedef struct Spawner {
    const char *label;
    const char *body;
    const char *arguments;
    long hp;
} Spawner;

static Subject *open_spawner(const Spawner *spawner)
{
    FILE *file = create_file("spawn.yaml");
    fprintf(file,
            "constants: {base_hp: 10, walk: 100}\n%sprefabs:\n  Orc: {%s}\nsystems: [spawn.lua]\n",
            COMPONENTS, spawner->body);
    close_file(file);
    file = create_file("spawn.lua");
    fprintf(file, "return {update = function() for _ = 1, %d do world:spawn(%s) end end}\n", SPAWNS,
            spawner->arguments);
    close_file(file);
    return load("spawn.yaml");
}

/* Each tick takes the slots that the one before has left. */
static double time_spawns(Subject *subject, const Spawner *spawner)
{
    double seconds = subject_run(subject, 1);
    expect(subject, "world:count{'Health'}", SPAWNS);
    expect(subject, "world:first{'Health'}.Health.hp", spawner->hp);
    subject_eval(
        subject,
        "for e in world:each{'Health'} do e:destroy() end world:system('spawn').enabled = false");
    subject_run(subject, 1);
    subject_eval(subject, "world:system('spawn').enabled = true");
    return seconds;
}

static void measure_spawns(int rounds)
{
    static const Spawner spawners[] = {
        {"plain values", "Health: {hp: 25}, Mover: {speed: 100}, Attack: {damage: 5}", "'Orc'", 25},
        {"three formulas of constants",
         "Health: {hp: =base_hp + 15}, Mover: {speed: =walk}, Attack: {damage: =base_hp // 2}",
         "'Orc'", 25},
        {"three formulas with a parameter and draws",
         "params: {level: {type: int, default: 1}}, Health: {hp: =base_hp + 5 * level}, "
         "Mover: {speed: '=walk * random_float(0.9, 1.1)'}, Attack: {damage: '=level + "
         "random_int(1, 6)'}",
         "'Orc', {with = {level = 3}}", 25},
    };
    Subject *subjects[3];
    double samples[3][MOST_ROUNDS];
    double nanoseconds[3];
    for (int i = 0; i < 3; i++) {
        subjects[i] = open_spawner(&spawners[i]);
        time_spawns(subjects[i], &spawners[i]);
    }
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < 3; i++) {
            samples[i][round] = time_spawns(subjects[i], &spawners[i]);
        }
    }
    printf("\nspawning a prefab of three components from Lua: ns\n");
    for (int i = 0; i < 3; i++) {
        nanoseconds[i] = report(spawners[i].label, samples[i], rounds, 1e9 / SPAWNS);
        subject_close(subjects[i]);
    }
    /* The two do the very same work, so the margin is for noise. */
    figure("spawn, formulas of constants: time over plain values'", nanoseconds[1] / nanoseconds[0],
           AT_MOST, 1.1);
    figure("spawn, parameters and draws: time over plain values'", nanoseconds[2] / nanoseconds[0],
           AT_MOST, 5);
}

/* No two formulas have the same text. */
static void write_prefabs(const char *path, bool with_formulas)
{
    static const char *const fields[] = {
        "",         ", regen: ", "}\n    Mover: {speed: ", ", turn: ", "}\n    Attack: {damage: ",
        ", range: "};
    static const char *const before[] = {"=base + ",     "=tile * ",     "=walk * 2 + ",
                                         "=tile / 4 + ", "=base * 3 - ", "=tile + walk / "};
    FILE *file = create_file(path);
    fprintf(file, "constants: {base: 0, tile: 48, walk: 2.5}\n%sprefabs:\n", COMPONENTS);
    for (int i = 1; i <= PREFABS; i++) {
        fprintf(file, "  Kind%d:\n    Health: {hp: ", i);
        for (int field = 0; field < 6; field++) {
            fprintf(file, "%s%s%d", fields[field], with_formulas ? before[field] : "", i);
        }
        fputs("}\n", file);
    }
    close_file(file);
}

static void measure_loads(int rounds)
{
    static const char *const paths[] = {"plain.yaml", "formulas.yaml"};
    double samples[2][MOST_ROUNDS];
    write_prefabs(paths[0], false);
    write_prefabs(paths[1], true);
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < 2; i++) {
            double started = processor_seconds();
            Subject *subject = load(paths[i]);
            samples[i][round] = processor_seconds() - started;
            expect(subject, "world:prefab('Kind77').Health.hp", 77);
            subject_close(subject);
        }
    }
    printf("\nloading %d prefabs of six fields: ms\n", PREFABS);
    double plain = report("plain values", samples[0], rounds, 1e3);
    figure("load, a formula in every field: time over plain values'",
           report("a different formula in every field", samples[1], rounds, 1e3) / plain, AT_MOST,
           2);
}

typedef struct Edit {
    const char *label;
    const char *hp; /* NULL for the edited number itself. */
} Edit;

static void write_crowd(const Edit *edit, int value)
{
    FILE *file = create_file("crowd.yaml");
    fprintf(file,
            "constants: {base_hp: %d}\n%sprefabs:\n  Orc:\n    Mover:\n    Health:\n      hp: ",
            edit->hp ? value : 0, COMPONENTS);
    if (edit->hp) {
        fputs(edit->hp, file);
    } else {
        fprintf(file, "%d", value);
    }
    fprintf(file, "\nentities: {orc: {prefab: Orc, count: %d}}\n", INSTANCES);
    close_file(file);
}

static double time_edit(const Edit *edit, int value)
{
    write_crowd(edit, 0);
    Subject *subject = load("crowd.yaml");
    write_crowd(edit, value);
    double started = processor_seconds();
    subject_check(subject, tess_reload(subject->world));
    double seconds = processor_seconds() - started;
    expect(subject, "world:find('orc#99999').Health.hp // 100", value / 100);
    subject_close(subject);
    return seconds;
}

static void measure_edits(int rounds)
{
    static const Edit edits[] = {
        {"their prefab's field", NULL},
        {"a constant in its formula", "=base_hp + 5"},
        {"a constant in a formula that also draws", "=base_hp + random_int(0, 9)"}};
    double samples[3][MOST_ROUNDS];
    double milliseconds[3];
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < 3; i++) {
            samples[i][round] = time_edit(&edits[i], 100 * (round + 1));
        }
    }
    printf("\nan edit that reaches %d instances: ms\n", INSTANCES);
    for (int i = 0; i < 3; i++) {
        milliseconds[i] = report(edits[i].label, samples[i], rounds, 1e3);
    }
    figure("reload a constant: time over its prefab's field's", milliseconds[1] / milliseconds[0],
           AT_MOST, 1.5);
}

void measure_formulas(int rounds)
{
    enter_scratch_folder();
    measure_spawns(rounds);
    measure_loads(rounds);
    measure_edits(rounds);
}
