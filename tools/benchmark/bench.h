/* The benchmark's parts: contenders that do a job, races between them, and the figures. */
#ifndef BENCHMARK_BENCH_H
#define BENCHMARK_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DT (1.0 / 60)

enum {
    LIFETIME_TICKS = 100, /* In expiry, so that one life in a hundred runs out each tick. */
    MOST_ROUNDS = 99,
};

typedef enum Work {
    WORK_MOVE,
    WORK_PARTICLES,
    WORK_EXPIRY,
    WORK_FRAGMENTED,
    WORK_SPAWN,
    WORK_TOGGLE,
} Work;

typedef struct Job {
    const char *name; /* Of its scene. */
    Work work;
    int entities;
    int systems; /* How many times a tick the work is done. */
    int ticks;   /* In one timed round. */
    int units;   /* What a tick's time is divided by. */
} Job;

/* Sums over a world, which agree between contenders that did the same work. */
typedef enum Sum {
    SUM_ENTITIES,
    SUM_TOUCHED, /* Entities spawned, or components added, since the start. */
    SUM_X,       /* These two are weighted: in plain sums, opposite motions would cancel. */
    SUM_Y,
    SUM_SPEED,
    SUM_LIFE,
    SUM_COUNT,
} Sum;

typedef struct Particle {
    float x, y, vx, vy, life;
} Particle;

typedef struct Contender {
    const char *name;
    void *(*open)(const Job *job);         /* NULL if it isn't installed. */
    double (*run)(void *state, int ticks); /* Returns processor seconds. */
    void (*tally)(void *state, double *sums);
    void (*close)(void *state);
} Contender;

extern const Contender TESSERA, TESSERA_VM, TESSERA_FROM_C, PLAIN_C, C_DOUBLES, LUA_TABLES, LUAJIT,
    ENTT, JOJO, LUA_LIBRARY, LUA_SORT, LUA_A_STAR;

/* The sum of every field's bits, in a state of PLAIN_C or C_DOUBLES. */
uint64_t plain_c_sum_bits(const void *state);

typedef struct Entrant {
    const Contender *contender;
    const Job *job;
    double nanoseconds; /* The median for one unit, or NaN if it isn't installed. */
    void *state;
} Entrant;

/* Times the entrants by turns, checks that those with one job agree, and prints their medians. */
void race(Entrant *entrants, size_t count, int rounds);

/* The set-up that every contender shares. */
Particle particle_at_start(const Job *job, int index);
void shuffle(int *order, int count);
void tally_particle(double *sums, Particle particle);

typedef enum Bound {
    AT_MOST,
    AT_LEAST,
    ABOVE,
} Bound;

/* `measured` is NaN when a baseline that it needs isn't installed. */
void figure(const char *what, double measured, Bound bound, double target);
void print_figures(void);

void measure_memory(int rounds);
void measure_load(int rounds);
void measure_reload(int rounds);
void measure_first_tick(int rounds);
void measure_wine(int rounds);
void measure_latency(int rounds);
void measure_watcher(int rounds);
void measure_saves(int rounds);
void measure_save_speed(int rounds);
void measure_small_edits(int rounds);
void measure_formulas(int rounds);
void measure_find(int rounds);
void measure_maps(int rounds);
void measure_physics(int rounds);
void measure_library(int rounds);
void measure_near(int rounds);
void measure_queries(int rounds);
void measure_frames(int rounds);
void measure_tilemap(int rounds);
void measure_tilemap_paths(int rounds);
void measure_still(int rounds);
void measure_swarm(int rounds);
void measure_history(int rounds);

double processor_seconds(void);
double wall_seconds(void);
double median(double *samples, int count);
void *allocate(size_t count, size_t size);
void die(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

#ifdef __cplusplus
}
#endif

#endif
