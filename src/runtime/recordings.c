/* The public calls that record and replay, and their part in each step. */
#include "runtime/recordings.h"

static void start_recording(tess_world *world, const char *path)
{
    Buffer player = {.memory = &world->memory};
    player_write_all(world, &player);
    if (player.failed) {
        diag_out_of_memory(&world->diagnostics);
    } else {
        world->recorder = recorder_open(path, world->current.instance->ecs.seed,
                                        buffer_string(&player), &world->diagnostics);
    }
    buffer_free(&player);
}

tess_status tess_record(tess_world *world, const char *path)
{
    if (world && !world->busy && path && world->has_stepped) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT,
                            "a recording must start before the world's first step");
    }
    tess_status status = runtime_enter(world, true, path != NULL);
    if (status != TESS_OK) {
        return status;
    }
    recorder_close(world->recorder, &world->diagnostics);
    world->recorder = NULL;
    if (path) {
        start_recording(world, path);
    }
    return runtime_leave(world);
}

tess_status tess_replay(tess_world *world, const char *path, int64_t *steps)
{
    if (world && !world->busy && path && world->current.instance) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT,
                            "tess_replay must come before the world's first tess_load");
    }
    tess_status status = runtime_enter(world, path != NULL, false);
    if (status != TESS_OK) {
        return status;
    }
    Replay *replay = replay_open(path, &world->diagnostics);
    if (replay && !player_start_from(world, path, replay_player(replay))) {
        replay_free(replay);
        replay = NULL;
    }
    if (replay) {
        replay_free(world->replay);
        world->replay = replay;
    }
    if (replay && steps) {
        *steps = replay_length(replay);
    }
    return runtime_leave(world);
}

void recordings_begin_step(tess_world *world)
{
    world->has_stepped = true;
    if (!world->replay && !world->recorder) {
        return;
    }
    Input *input = modules_instance(world->current.modules, &INPUT_MODULE);
    if (world->replay && !replay_begin_step(world->replay, input, &world->diagnostics)) {
        replay_free(world->replay);
        world->replay = NULL;
    }
    if (world->recorder) {
        recorder_begin_step(world->recorder, input);
    }
}

void recordings_end_step(tess_world *world)
{
    if (world->recorder) {
        recorder_end_step(world->recorder, &world->controls, world->current.instance->ecs.seed);
    }
}
