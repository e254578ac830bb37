/* The limit: loops over arrays, in f32 arithmetic or in Lua's. */
#include "plain_c.h"

#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef void Loop(Columns columns, int count);

typedef struct Arrays {
    const Job *job;
    Loop *move, *fly;
    Columns columns;
    int count;
    int spawned;
} Arrays;

static Particle get(const Arrays *arrays, int i)
{
    return (Particle){arrays->columns.x[i], arrays->columns.y[i], arrays->columns.vx[i],
                      arrays->columns.vy[i], arrays->columns.life[i]};
}

static void put(Arrays *arrays, int i, Particle particle)
{
    arrays->columns.x[i] = particle.x;
    arrays->columns.y[i] = particle.y;
    arrays->columns.vx[i] = particle.vx;
    arrays->columns.vy[i] = particle.vy;
    arrays->columns.life[i] = particle.life;
}

static void *open_arrays(const Job *job, Loop *move, Loop *fly)
{
    Arrays *arrays = allocate(1, sizeof *arrays);
    size_t room = (size_t)job->entities + (size_t)job->entities / LIFETIME_TICKS;
    Columns columns = {allocate(room, sizeof(float)), allocate(room, sizeof(float)),
                       allocate(room, sizeof(float)), allocate(room, sizeof(float)),
                       allocate(room, sizeof(float))};
    *arrays = (Arrays){job, move, fly, columns, job->entities, 0};
    int *order = allocate(room, sizeof *order);
    shuffle(order, job->entities);
    bool fragmented = job->work == WORK_FRAGMENTED;
    for (int i = 0; i < job->entities; i++) {
        put(arrays, i, particle_at_start(job, fragmented ? order[i] : i));
        if (fragmented && i >= job->entities / 2) {
            arrays->columns.vx[i] = arrays->columns.vy[i] = 0;
        }
    }
    free(order);
    return arrays;
}

static void move_in_floats(Columns a, int count)
{
    for (int i = 0; i < count; i++) {
        a.x[i] += a.vx[i] * (float)DT;
        a.y[i] += a.vy[i] * (float)DT;
    }
}

static void fly_in_floats(Columns a, int count)
{
    for (int i = 0; i < count; i++) {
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
    arrays->fly(arrays->columns, arrays->count);
    for (int i = arrays->count - 1; i >= 0; i--) {
        if (arrays->columns.life[i] <= 0) {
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
            arrays->fly(arrays->columns, arrays->count);
        } else {
            arrays->move(arrays->columns,
                         work == WORK_FRAGMENTED ? arrays->count / 2 : arrays->count);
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
    free(arrays->columns.x);
    free(arrays->columns.y);
    free(arrays->columns.vx);
    free(arrays->columns.vy);
    free(arrays->columns.life);
    free(arrays);
}

static void *open_floats(const Job *job)
{
    return open_arrays(job, move_in_floats, fly_in_floats);
}

static void *open_doubles(const Job *job)
{
    return open_arrays(job, move_in_doubles, fly_in_doubles);
}

const Contender PLAIN_C = {"C", open_floats, run_arrays, tally_arrays, close_arrays};
const Contender C_DOUBLES = {"C, in doubles", open_doubles, run_arrays, tally_arrays, close_arrays};

uint64_t plain_c_sum_bits(const void *state)
{
    const Arrays *arrays = state;
    uint64_t sum = 0;
    for (int i = 0; i < arrays->count; i++) {
        Particle particle = get(arrays, i);
        uint32_t fields[sizeof particle / sizeof(float)];
        memcpy(fields, &particle, sizeof fields);
        for (size_t field = 0; field < sizeof fields / sizeof *fields; field++) {
            sum += fields[field];
        }
    }
    return sum;
}
