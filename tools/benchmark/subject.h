/* A Tessera world under measurement. Any error ends the benchmark. */
#ifndef BENCHMARK_SUBJECT_H
#define BENCHMARK_SUBJECT_H

#include "bench.h"
#include "tessera/tessera.h"

typedef struct Subject {
    tess_world *world;
    char printed[256];
} Subject;

/* With nothing loaded. `patch` may be NULL. */
Subject *subject_create(const char *patch, bool no_kernels);

/* With the job's scene loaded. Its first tick makes the entities. */
Subject *subject_open(const Job *job, bool no_kernels);

void subject_check(const Subject *subject, tess_status status);

/* Returns what the statement printed. */
const char *subject_eval(Subject *subject, const char *lua);

/* The `each` of a C system that does the move. */
const char *move_block(tess_world *world, const tess_block *block);

/* As a Contender's. */
double subject_run(void *state, int ticks);
void subject_tally(void *state, double *sums);
void subject_close(void *state);

#endif
