/* Scenes of any size, written to a temporary folder that goes when the program ends. */
#ifndef BENCHMARK_PROJECT_H
#define BENCHMARK_PROJECT_H

#include <stdio.h>

typedef struct Project {
    const char *name; /* Of its folder, which holds a scene.yaml. */
    int prefabs;
    int entities; /* As written. */
    int copies;   /* The `count` of each. */
    int files;    /* Of prefabs, and as many of entities. */
} Project;

/* Makes the temporary folder the working directory. */
void enter_scratch_folder(void);

FILE *create_file(const char *path);
void close_file(FILE *file);

void project_write(const Project *project);

/* Saves the first file of prefabs again, with this as the Health.hp of Kind0, which unit0 is. */
void project_edit(const Project *project, int hp);

#endif
