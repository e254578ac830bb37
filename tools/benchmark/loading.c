/* Loads, reloads, saves and restores. These wait for files, so they go by the wall clock. */
#include "child.h"
#include "project.h"
#include "subject.h"

#include <stdlib.h>
#include <time.h>

static const Project SPLIT = {"split", 2000, 10000, 10, 20};
static const Project WHOLE = {"whole", 2000, 10000, 10, 1};

static double report(const char *what, double *samples, int rounds)
{
    double milliseconds = median(samples, rounds) * 1e3;
    printf("  %-52s %10.2f\n", what, milliseconds);
    return milliseconds;
}

static void expect(Subject *subject, const char *expression, int expected)
{
    const char *printed = subject_eval(subject, expression);
    if (strtol(printed, NULL, 10) != expected) {
        die("%s should be %d, not %s", expression, expected, printed);
    }
}

static double time_call(const Subject *subject, tess_status (*call)(tess_world *, const char *),
                        const char *path)
{
    double started = wall_seconds();
    subject_check(subject, call(subject->world, path));
    return wall_seconds() - started;
}

static double time_load(const Project *project)
{
    Subject *subject = subject_create(NULL, false);
    double seconds = time_call(subject, tess_load, project->name);
    expect(subject, "world:count{'Health'}", project->entities * project->copies);
    subject_close(subject);
    return seconds;
}

static double load_scaling(const char *what, const Project *small, const Project *large, int rounds)
{
    const Project *projects[] = {small, large};
    double samples[2][MOST_ROUNDS];
    double milliseconds[2];
    project_write(small);
    project_write(large);
    for (int round = 0; round < rounds; round++) {
        samples[0][round] = time_load(small);
        samples[1][round] = time_load(large);
    }
    printf("\nload, ten times the %s: ms\n", what);
    for (int i = 0; i < 2; i++) {
        char label[64];
        snprintf(label, sizeof label, "%d prefabs, %d written entities, %d live",
                 projects[i]->prefabs, projects[i]->entities,
                 projects[i]->entities * projects[i]->copies);
        milliseconds[i] = report(label, samples[i], rounds);
    }
    return milliseconds[1] / milliseconds[0];
}

void measure_load(int rounds)
{
    figure("load: time for ten times the entities",
           load_scaling("entities", &(Project){"entities", 20, 10000, 10, 1},
                        &(Project){"more_entities", 20, 100000, 10, 1}, rounds),
           AT_MOST, 12);
    figure("load: time for ten times the prefabs",
           load_scaling("prefabs", &(Project){"prefabs", 2000, 20, 1, 1},
                        &(Project){"more_prefabs", 20000, 20, 1, 1}, rounds),
           AT_MOST, 12);
}

static double reload_over_load(const Project *project, int rounds)
{
    double loads[MOST_ROUNDS];
    double reloads[MOST_ROUNDS];
    project_write(project);
    Subject *subject = subject_create(NULL, false);
    time_call(subject, tess_load, project->name);
    for (int round = 0; round < rounds; round++) {
        loads[round] = time_load(project);
        project_edit(project, round + 1);
        double started = wall_seconds();
        subject_check(subject, tess_reload(subject->world));
        reloads[round] = wall_seconds() - started;
        expect(subject, "world:find('unit0').Health.hp", round + 1);
    }
    subject_close(subject);
    printf("\nreload: %d prefabs, %d to a file, %d written entities, %d live, ms\n",
           project->prefabs, project->prefabs / project->files, project->entities,
           project->entities * project->copies);
    double load = report("a cold load", loads, rounds);
    return report("a reload with one prefab field edited", reloads, rounds) / load;
}

void measure_reload(int rounds)
{
    figure("reload, 100 prefabs a file: time over a cold load's", reload_over_load(&SPLIT, rounds),
           AT_MOST, 0.25);
    figure("reload, all prefabs in one file: time over a cold load's",
           reload_over_load(&WHOLE, rounds), AT_MOST, 0.5);
}

/* The scene prints the value each tick, and gives up on an edit that never arrives. */
static double time_edit(const Child *run, int value)
{
    char line[256];
    FILE *file = create_file("watched.yaml");
    fprintf(file,
            "components: {Health: {hp: int}}\nprefabs: {Orc: {Health: {hp: %d}}}\n"
            "entities: {orc: {prefab: Orc}}\nsystems: [show.lua]\n",
            value);
    close_file(file);
    double saved = wall_seconds();
    while (run && !(fgets(line, sizeof line, run->output) && strtol(line, NULL, 10) == value)) {
        if (feof(run->output) || wall_seconds() - saved > 10) {
            die("an edit never showed under --watch");
        }
    }
    return wall_seconds() - saved;
}

void measure_latency(int rounds)
{
    double samples[MOST_ROUNDS];
    enter_scratch_folder();
    FILE *file = create_file("show.lua");
    fputs("return { aspect = { 'Health' }, each = function(e) print(e.Health.hp) end }\n", file);
    close_file(file);
    time_edit(NULL, 1);
    Child run = child_start("exec '" TESSERA_COMMAND "' run watched.yaml --watch 2>/dev/null");
    if (fgetc(run.output) == EOF) {
        die("%s didn't run", TESSERA_COMMAND);
    }
    for (int round = 0; round < rounds; round++) {
        /* So that saves fall at all moments between polls and between ticks. */
        nanosleep(&(struct timespec){.tv_nsec = (100 + round * 7L % 17) * 1000000}, NULL);
        samples[round] = time_edit(&run, round + 2);
    }
    child_end(&run);
    printf("\nlatency: from a save to the output of `tessera run --watch`, ms\n");
    report("median", samples, rounds);
    figure("an edit shows: ms after the save, at worst", report("worst", &samples[rounds - 1], 1),
           AT_MOST, 100);
}

static uint64_t hash_of(const Subject *subject)
{
    uint64_t hash;
    subject_check(subject, tess_hash(subject->world, &hash));
    return hash;
}

void measure_saves(int rounds)
{
    double saves[2][MOST_ROUNDS];
    double restores[2][MOST_ROUNDS];
    Subject *subjects[] = {subject_open(&(Job){.name = "move", .entities = 10000}, false),
                           subject_open(&(Job){.name = "move", .entities = 100000}, false)};
    enter_scratch_folder();
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < 2; i++) {
            subject_run(subjects[i], 1);
            uint64_t saved = hash_of(subjects[i]);
            saves[i][round] = time_call(subjects[i], tess_save, "save.yaml");
            subject_run(subjects[i], 1);
            restores[i][round] = time_call(subjects[i], tess_restore, "save.yaml");
            if (hash_of(subjects[i]) != saved) {
                die("a restore didn't bring back the world that was saved");
            }
        }
    }
    subject_close(subjects[0]);
    subject_close(subjects[1]);
    printf("\nsaves: ms\n");
    double save = report("save 10000 entities", saves[0], rounds);
    figure("save: time for ten times the entities",
           report("save 100000 entities", saves[1], rounds) / save, AT_MOST, 12);
    double restore = report("restore 10000 entities", restores[0], rounds);
    figure("restore: time for ten times the entities",
           report("restore 100000 entities", restores[1], rounds) / restore, AT_MOST, 12);
}
