/* The limit: a loop over one array a field, with the entities that move packed at the front. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

typedef struct Arrays {
    const Job *job;
    float *restrict x, *restrict y, *restrict vx, *restrict vy, *restrict life;
    int count;
    int spawned;
} Arrays;

static Particle get(const Arrays *arrays, int i)
{
    return (Particle){arrays->x[i], arrays->y[i], arrays->vx[i], arrays->vy[i], arrays->life[i]};
}

static void put(Arrays *arrays, int i, Particle particle)
{
    arrays->x[i] = particle.x;
    arrays->y[i] = particle.y;
    arrays->vx[i] = particle.vx;
    arrays->vy[i] = particle.vy;
    arrays->life[i] = particle.life;
}

static void *open_arrays(const Job *job)
{
    Arrays *arrays = allocate(1, sizeof *arrays);
    size_t room = (size_t)job->entities + (size_t)job->entities / LIFETIME_TICKS;
    *arrays = (Arrays){job,
                       allocate(room, sizeof(float)),
                       allocate(room, sizeof(float)),
                       allocate(room, sizeof(float)),
                       allocate(room, sizeof(float)),
                       allocate(room, sizeof(float)),
                       job->entities,
                       0};
    int *order = allocate(room, sizeof *order);
    shuffle(order, job->entities);
    bool fragmented = job->work == WORK_FRAGMENTED;
    for (int i = 0; i < job->entities; i++) {
        put(arrays, i, particle_at_start(job, fragmented ? order[i] : i));
        if (fragmented && i >= job->entities / 2) {
            arrays->vx[i] = arrays->vy[i] = 0;
        }
    }
    free(order);
    return arrays;
}

static void move(Arrays a, int count)
{
    for (int i = 0; i < count; i++) {
        a.x[i] += a.vx[i] * (float)DT;
        a.y[i] += a.vy[i] * (float)DT;
    }
}

static void fly(Arrays a)
{
    for (int i = 0; i < a.count; i++) {
        float vx = a.vx[i];
        float vy = a.vy[i] + 9.8F * (float)DT;
        float speed = sqrtf(vx * vx + vy * vy);
        float scale = speed > 8 ? 8 / speed : 1;
        vx *= scale;
        vy *= scale;
        float y = a.y[i] + vy * (float)DT;
        a.x[i] += vx * (float)DT;
        a.y[i] = y > 10 ? 10 : y;
        a.vx[i] = vx;
        a.vy[i] = y > 10 ? -0.8F * vy : vy;
        a.life[i] -= (float)DT;
    }
}

static void expire(Arrays *arrays)
{
    const Job *job = arrays->job;
    for (int i = 0; i < job->entities / LIFETIME_TICKS; i++) {
        put(arrays, arrays->count++, particle_at_start(job, job->entities + arrays->spawned++));
    }
    fly(*arrays);
    for (int i = arrays->count - 1; i >= 0; i--) {
        if (arrays->life[i] <= 0) {
            put(arrays, i, get(arrays, --arrays->count));
        }
    }
}

static double run_arrays(void *state, int ticks)
{
    Arrays *arrays = state;
    Work work = arrays->job->work;
    double started = processor_seconds();
    for (int turn = 0; turn < ticks * arrays->job->systems; turn++) {
        if (work == WORK_EXPIRY) {
            expire(arrays);
        } else if (work == WORK_PARTICLES) {
            fly(*arrays);
        } else {
            move(*arrays, work == WORK_FRAGMENTED ? arrays->count / 2 : arrays->count);
        }
    }
    return processor_seconds() - started;
}

static void tally_arrays(void *state, double *sums)
{
    const Arrays *arrays = state;
    for (int i = 0; i < arrays->count; i++) {
        tally_particle(sums, get(arrays, i));
    }
    sums[SUM_TOUCHED] = arrays->spawned;
}

static void close_arrays(void *state)
{
    Arrays *arrays = state;
    free(arrays->x);
    free(arrays->y);
    free(arrays->vx);
    free(arrays->vy);
    free(arrays->life);
    free(arrays);
}

const Contender PLAIN_C = {"C", open_arrays, run_arrays, tally_arrays, close_arrays};
