/* What the history costs in the two example games: a snapshot, keeping it, and going back. */
#include "runtime/history/rewind.h"
#include "subject.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SECOND = 60,
    KEPT_TICKS = 30 * SECOND,
    TICKS_A_ROUND = 2 * SECOND,
    TICKS_BETWEEN_SNAPSHOTS = 10,
    SNAPSHOTS_KEPT = 8,
    DISTANCES = 32, /* More than the steps between the swarm's snapshots. */
    SMALL_BUDGET = 32 << 20,
};

typedef struct Game {
    const char *name;
    const char *scene;
    const char *input; /* Lua, for every half second. */
    int warm_up;       /* Ticks. */
    int long_run;      /* Likewise, under a small budget. */
} Game;

static const Game SWARM = {"swarm", BENCHMARK_FOLDER "/scenes/swarm.yaml", "press('fire_right')",
                           7 * SECOND, 30 * SECOND};

static void say_nothing(void *user, const char *text, size_t length)
{
    (void)user;
    (void)text;
    (void)length;
}

static Subject *open_game(const Game *game, double seconds, size_t bytes)
{
    Subject *subject = allocate(1, sizeof *subject);
    tess_world_options options = {.size = sizeof options,
                                  .output = say_nothing,
                                  .history_seconds = seconds,
                                  .history_bytes = bytes};
    subject_check(subject, tess_world_create(&options, &subject->world));
    subject_check(subject, tess_load(subject->world, game->scene));
    return subject;
}

static double play(const Game *game, Subject *subject, int ticks)
{
    double seconds = 0;
    for (int done = 0; done < ticks; done += SECOND / 2) {
        subject_eval(subject, game->input);
        seconds += subject_run(subject, SECOND / 2);
    }
    return seconds;
}

static size_t copy_columns(const Store *store, char *to)
{
    size_t copied = 0;
    for (uint32_t i = 0; i < store->component_count; i++) {
        const Pool *pool = &store->components[i];
        for (uint32_t j = 0; pool->count > 0 && j < pool->column_count; j++) {
            size_t size = (size_t)pool->rows * pool->columns[j].cell_size;
            memcpy(to + copied, pool->columns[j].cells, size);
            copied += size;
        }
    }
    return copied;
}

/* Each comes after some ticks, as in play, and goes to memory that has been used before. */
static void measure_snapshot(Subject *subject, int rounds)
{
    Instance *instance = subject->world->current.instance;
    SnapshotMemory memory = {0};
    Snapshot *kept[SNAPSHOTS_KEPT] = {0};
    size_t room = 2 * snapshot_column_bytes(&instance->ecs.store);
    char *copy = memset(allocate(room, 1), 1, room);
    double snapshots[MOST_ROUNDS];
    double copies[MOST_ROUNDS];
    size_t bytes = 0;
    for (int i = 0; i < 2 * SNAPSHOTS_KEPT + rounds; i++) {
        int round = i < 2 * SNAPSHOTS_KEPT ? 0 : i - 2 * SNAPSHOTS_KEPT;
        snapshot_free(kept[i % SNAPSHOTS_KEPT]);
        subject_run(subject, TICKS_BETWEEN_SNAPSHOTS / 2);
        if (snapshot_column_bytes(&instance->ecs.store) > room) {
            die("the swarm has outgrown the room for its copy");
        }
        double began = processor_seconds();
        bytes = copy_columns(&instance->ecs.store, copy);
        copies[round] = processor_seconds() - began;
        subject_run(subject, TICKS_BETWEEN_SNAPSHOTS / 2);
        began = processor_seconds();
        kept[i % SNAPSHOTS_KEPT] =
            snapshot_take(&memory, instance, kept[(i + SNAPSHOTS_KEPT - 1) % SNAPSHOTS_KEPT]);
        snapshots[round] = processor_seconds() - began;
        if (!kept[i % SNAPSHOTS_KEPT]) {
            die("no memory for a snapshot");
        }
    }
    double snapshot = median(snapshots, rounds);
    double plain = median(copies, rounds);
    printf("  a snapshot takes %.3f ms, and a memcpy of its %.1f MB of columns %.3f ms\n",
           snapshot * 1e3, (double)bytes / 1e6, plain * 1e3);
    figure("a snapshot of the swarm: time over a memcpy's of its columns", snapshot / plain,
           AT_MOST, 2);
    for (int i = 0; i < SNAPSHOTS_KEPT; i++) {
        snapshot_free(kept[i]);
    }
    snapshot_memory_trim(&memory);
    free(copy);
}

/* The figure's text must outlast the run. */
static void game_figure(const Game *game, const char *what, double measured, double target)
{
    static char texts[16][128];
    static size_t used;
    char *text = texts[used++ % COUNT_OF(texts)];
    snprintf(text, sizeof texts[0], "%s: %s", game->name, what);
    figure(text, measured, AT_MOST, target);
}

static void measure_keeping(const Game *game, Subject *with, Subject *without, int rounds)
{
    double costs[MOST_ROUNDS];
    for (int i = 0; i < rounds; i++) {
        costs[i] = 0;
        for (int done = 0; done < TICKS_A_ROUND; done += SECOND / 2) {
            costs[i] += play(game, with, SECOND / 2) - play(game, without, SECOND / 2);
        }
    }
    const Keyframes *keyframes = &with->world->history.keyframes;
    double cost = median(costs, rounds) / TICKS_A_ROUND;
    printf("  keeping it adds %.3f ms to a tick; %u steps and %u snapshots hold %.1f MiB\n",
           cost * 1e3, keyframes->steps.count, keyframes->list.count,
           (double)keyframes->memory.memory.used / (1 << 20));
    game_figure(game, "keeping history, % of a 60 Hz frame", 100 * cost / DT, 5);
}

static double time_rewind(Subject *subject, int64_t place, int rounds)
{
    double samples[MOST_ROUNDS];
    for (int i = 0; i < rounds; i++) {
        subject_check(subject, runtime_enter(subject->world, true, true));
        double began = processor_seconds();
        rewind_to(subject->world, place);
        samples[i] = processor_seconds() - began;
        subject_check(subject, runtime_leave(subject->world));
        if (subject->world->history.place != place) {
            die("a rewind ended in the wrong place");
        }
    }
    return median(samples, rounds);
}

/* Runs of consecutive places, at both ends of the history, meet every distance from a snapshot. */
static void measure_rewinds(const Game *game, Subject *subject, int rounds)
{
    int64_t start = history_start(subject->world);
    int64_t end = history_end(&subject->world->history);
    double times[2 * DISTANCES];
    double worst = 0;
    for (int i = 0; i < 2 * DISTANCES; i++) {
        int64_t place = i < DISTANCES ? end - 1 - i : start + i - DISTANCES;
        times[i] = time_rewind(subject, place, rounds < 3 ? rounds : 3);
        worst = fmax(worst, times[i]);
    }
    double usual = median(times, 2 * DISTANCES);
    printf("  a rewind takes %.1f ms, and at worst %.1f ms\n", usual * 1e3, worst * 1e3);
    game_figure(game, "the slowest rewind, 60 Hz frames", worst / DT, 6);
    if (game != &SWARM) {
        game_figure(game, "a scrub step, 60 Hz frames", usual / DT, 1);
    }
}

/* Asked to keep it all, so that only the budget can end the history. */
static void measure_budget(const Game *game)
{
    Subject *subject = open_game(game, game->long_run * DT, SMALL_BUDGET);
    const Keyframes *keyframes = &subject->world->history.keyframes;
    size_t most = 0;
    for (int done = 0; done < game->long_run; done += SECOND / 2) {
        play(game, subject, SECOND / 2);
        most = keyframes->memory.memory.used > most ? keyframes->memory.memory.used : most;
    }
    printf("  after %d ticks within %d MiB, it keeps the last %u\n", game->long_run,
           SMALL_BUDGET >> 20, keyframes->steps.count);
    if (keyframes->steps.count < SECOND || keyframes->first == 0) {
        die("the budget was to shorten the history, and not to end it");
    }
    game_figure(game, "the most memory held, over --history-mib", (double)most / SMALL_BUDGET, 1);
    subject_close(subject);
}

static void measure_game(const Game *game, int rounds)
{
    printf("\nhistory: %s\n", game->name);
    Subject *with = open_game(game, KEPT_TICKS * DT, 0);
    Subject *without = open_game(game, 0, 0);
    play(game, with, game->warm_up);
    play(game, without, game->warm_up);
    measure_keeping(game, with, without, rounds);
    measure_rewinds(game, with, rounds);
    subject_close(with);
    if (game == &SWARM) {
        measure_snapshot(without, rounds);
    }
    subject_close(without);
    measure_budget(game);
}

void measure_history(int rounds)
{
    measure_game(&SWARM, rounds);
#ifdef HAVE_BOX2D
    /* He runs to and fro, and jumps. */
    static const Game platformer = {
        "platformer", BENCHMARK_FOLDER "/../../scenes/platformer",
        "n = (n or 0) + 1; (n % 2 == 0 and press or release)('jump');"
        "press(n % 8 < 4 and 'right' or 'left'); release(n % 8 < 4 and 'left' or 'right')",
        KEPT_TICKS, 3600 * SECOND};
    measure_game(&platformer, rounds);
#else
    printf("\nhistory: the platformer needs Box2D, which this build lacks\n");
#endif
}
