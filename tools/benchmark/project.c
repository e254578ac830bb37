#include "project.h"

#include "bench.h"

#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FAMILY_SIZE = 10, /* Prefabs: one, and those that extend it. */
    OPEN_FOLDERS = 8,
};

static char scratch[4096];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void enter_scratch_folder(void)
{
    if (scratch[0] != '\0') {
        return;
    }
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/tessera-bench-XXXXXX",
             parent && parent[0] == '/' ? parent : "/tmp");
    if (!mkdtemp(scratch) || atexit(remove_scratch_folder) != 0 || chdir(scratch) != 0) {
        die("can't make %s", scratch);
    }
}

FILE *create_file(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file) {
        die("can't write %s", path);
    }
    return file;
}

void close_file(FILE *file)
{
    if (fclose(file) != 0) {
        die("can't write in %s", scratch);
    }
}

static FILE *create_part(const Project *project, const char *section, int number)
{
    char path[128];
    snprintf(path, sizeof path, "%s/%s%02d.yaml", project->name, section, number);
    FILE *file = create_file(path);
    fprintf(file, "%s:\n", section);
    return file;
}

static void write_prefabs(const Project *project, int number, int first_hp)
{
    FILE *file = create_part(project, "prefabs", number);
    int each = project->prefabs / project->files;
    for (int i = number * each; i < (number + 1) * each; i++) {
        if (i % FAMILY_SIZE == 0) {
            fprintf(file, "  Kind%d:\n    Position:\n    Life: {t: 100.5}\n    Health: {hp: %d}\n",
                    i, i == 0 ? first_hp : i);
        } else {
            fprintf(file, "  Kind%d:\n    extends: Kind%d\n", i, i - i % FAMILY_SIZE);
        }
        fprintf(file, "    Velocity: {x: %g, y: %g}\n", i % 13 - 6.5, i % 7 - 3.5);
    }
    close_file(file);
}

static void write_entities(const Project *project, int number)
{
    FILE *file = create_part(project, "entities", number);
    int each = project->entities / project->files;
    for (int i = number * each; i < (number + 1) * each; i++) {
        fprintf(file, "  unit%d: {prefab: Kind%d, count: %d, Position: {x: %g, y: %g}}\n", i,
                i % project->prefabs, project->copies, i * 0.5, i % 10 + 0.5);
    }
    close_file(file);
}

void project_write(const Project *project)
{
    char path[128];
    enter_scratch_folder();
    mkdir(project->name, S_IRWXU);
    snprintf(path, sizeof path, "%s/scene.yaml", project->name);
    FILE *file = create_file(path);
    fputs("components:\n  Position: {x: f32, y: f32}\n  Velocity: {x: f32, y: f32}\n"
          "  Life: {t: f32}\n  Health: {hp: int}\ninclude:\n",
          file);
    for (int i = 0; i < project->files; i++) {
        fprintf(file, "  - prefabs%02d.yaml\n  - entities%02d.yaml\n", i, i);
        write_prefabs(project, i, 0);
        write_entities(project, i);
    }
    close_file(file);
}

void project_edit(const Project *project, int hp)
{
    write_prefabs(project, 0, hp);
}
