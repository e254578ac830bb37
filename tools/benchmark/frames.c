/* The view's share of a frame, up to where a device would paint it: the note of where things were
 * before the tick, and the sorted draw list. The camera follows a ball over tiles that keep still.
 */
#include "project.h"
#include "subject.h"

#include "runtime/window/frames.h"

enum {
    SMALL_SIDE = 158, /* A tenth of the tiles. */
    LARGE_SIDE = 500,
    CELL = 32,
    FRAMES = 32,
    MOVERS = 20000,
};

static const char HEAD[] =
    "use: [view]\n"
    "prefabs: {Tile: {Position: , Shape: }}\n"
    "entities:\n"
    "  ball: {Position: {x: 900, y: 900}, Velocity: {x: 30, y: 20}, Shape: , Camera: }\n";

static Subject *load_scene(FILE *file)
{
    close_file(file);
    Subject *subject = subject_create(NULL, false);
    subject_check(subject, tess_load(subject->world, "frames.yaml"));
    return subject;
}

static FILE *begin_scene(void)
{
    FILE *file = create_file("frames.yaml");
    fputs(HEAD, file);
    return file;
}

static Subject *open_grid(int side)
{
    FILE *file = begin_scene();
    fprintf(file,
            "  level:\n    grid:\n      cell: [%d, %d]\n      legend: {x: Tile}\n      rows: |\n",
            CELL, CELL);
    for (int row = 0; row < side; row++) {
        fputs("        ", file);
        for (int column = 0; column < side; column++) {
            fputc('x', file);
        }
        fputc('\n', file);
    }
    return load_scene(file);
}

/* The order of spawning says nothing here of where a tile is. */
static Subject *open_scattered(int side)
{
    char lua[160];
    Subject *subject = load_scene(begin_scene());
    snprintf(lua, sizeof lua,
             "for _ = 1, %d do world:spawn('Tile', {Position = {x = math.random(%d), y = "
             "math.random(%d)}}) end",
             side * side, side * CELL, side * CELL);
    subject_eval(subject, lua);
    return subject;
}

static Subject *open_moving(void)
{
    FILE *file = begin_scene();
    fprintf(file, "  crowd: {count: %d, Position: {x: 900, y: 900}, Velocity: {x: 20}, Shape: }\n",
            MOVERS);
    return load_scene(file);
}

/* In milliseconds. The view is told of each tick here, so that the tick itself isn't timed. */
static double time_frame(Subject *subject)
{
    View *view = frames_view(subject->world);
    double seconds = 0;
    for (int i = 0; i < FRAMES; i++) {
        double started = processor_seconds();
        interpolation_remember(&view->interpolation);
        seconds += processor_seconds() - started;
        subject_check(subject, tess_step(subject->world));
        started = processor_seconds();
        view_begin_frame(view, 0.5);
        draw_list_sort(&view->draw_list);
        seconds += processor_seconds() - started;
    }
    uint32_t tiles_in_sight =
        (uint32_t)(view->draw_list.width * view->draw_list.height / (CELL * CELL));
    if (view->draw_list.commands.count < tiles_in_sight) {
        die("a frame has only %u commands", view->draw_list.commands.count);
    }
    return seconds * 1e3 / FRAMES;
}

static double measure(const char *what, int entities, Subject *subject, int rounds)
{
    double samples[MOST_ROUNDS];
    time_frame(subject); /* The first frame files every tile. */
    for (int i = 0; i < rounds; i++) {
        samples[i] = time_frame(subject);
    }
    subject_close(subject);
    double milliseconds = median(samples, rounds);
    printf("  %-10s %7d entities %8.3f ms a frame\n", what, entities, milliseconds);
    return milliseconds;
}

void measure_frames(int rounds)
{
    const int few = SMALL_SIDE * SMALL_SIDE;
    const int many = LARGE_SIDE * LARGE_SIDE;
    enter_scratch_folder();
    printf("frames\n");
    double small = measure("grid", few, open_grid(SMALL_SIDE), rounds);
    double large = measure("grid", many, open_grid(LARGE_SIDE), rounds);
    measure("scattered", few, open_scattered(SMALL_SIDE), rounds);
    double scattered = measure("scattered", many, open_scattered(LARGE_SIDE), rounds);
    measure("moving", MOVERS, open_moving(), rounds);
    figure("frames: ms on a 500 by 500 grid", large, AT_MOST, 1);
    figure("frames: ms among as many scattered tiles", scattered, AT_MOST, 1);
    figure("frames: time for ten times the tiles out of sight", large / small, AT_MOST, 3);
}
