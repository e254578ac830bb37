/* Writes a recording as it goes, so that a run that crashes still leaves one. */
#include "modules/input/recorder.h"

#include "modules/input/state.h"
#include "os/atomic_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct Track {
    char *action;
    double strength; /* As a replay of the file so far would have it. */
} Track;

struct Recorder {
    FILE *file;
    char *path;
    ARRAY(Track) tracks;
    Mouse mouse;
    int64_t seed;
    int64_t step;
    int error; /* The first errno. */
};

static void report(Diagnostics *diagnostics, const char *path, int error)
{
    diag_error(diagnostics, (SourceLoc){0}, "can't write '%s': %s", path, strerror(error));
}

static void note_error(Recorder *recorder, bool succeeded)
{
    if (!succeeded && recorder->error == 0) {
        recorder->error = errno;
    }
}

Recorder *recorder_open(const char *path, int64_t seed, const char *player,
                        Diagnostics *diagnostics)
{
    Recorder *recorder = mem_alloc(diagnostics->memory, sizeof *recorder);
    char *copy = mem_string(diagnostics->memory, path);
    FILE *file = NULL;
    int error = ENOMEM;
    if (recorder && copy) {
        file = atomic_file_open_in_place(path);
        error = errno;
    }
    if (!file) {
        report(diagnostics, path, error);
        mem_free(recorder);
        mem_free(copy);
        return NULL;
    }
    *recorder = (Recorder){.file = file, .path = copy, .seed = seed};
    fprintf(file, "format: %d\nseed: %" PRId64 "\n", RECORDING_FORMAT, seed);
    fputs(*player ? "player: |\n" : "", file);
    for (const char *end; (end = strchr(player, '\n')); player = end + 1) {
        fputs("  ", file);
        fwrite(player, 1, (size_t)(end - player) + 1, file);
    }
    fputs("changes:\n", file);
    return recorder;
}

static void begin_change(const Recorder *recorder, const char *key)
{
    fprintf(recorder->file, "  - {step: %" PRId64 ", %s: ", recorder->step, key);
}

static void write_real(const Recorder *recorder, const char *before, double real)
{
    fprintf(recorder->file, "%s%.*g", before, scalar_exact_digits(real), real);
}

static void write_strength(const Recorder *recorder, Track *track, double strength)
{
    if (track->strength == strength) {
        return;
    }
    track->strength = strength;
    begin_change(recorder, strength > 0 ? "down" : "up");
    fputs(track->action, recorder->file);
    if (strength > 0 && strength < 1) {
        write_real(recorder, ", strength: ", strength);
    }
    fputs("}\n", recorder->file);
}

/* The fewest changes that give the state. With both a press and a release, the action goes away
 * from where it was and comes back, and then to where it ends. */
static void write_state(const Recorder *recorder, Track *track, ActionState state)
{
    double down = state.strength > 0 ? state.strength : 1;
    if (state.pressed && state.released) {
        bool was_down = track->strength > 0;
        write_strength(recorder, track, was_down ? 0 : down);
        write_strength(recorder, track, was_down ? down : 0);
    }
    write_strength(recorder, track, state.strength);
}

/* NULL when memory ran out. */
static Track *track_of(Recorder *recorder, const char *action)
{
    for (uint32_t i = 0; i < recorder->tracks.count; i++) {
        if (strcmp(recorder->tracks.items[i].action, action) == 0) {
            return &recorder->tracks.items[i];
        }
    }
    Memory *memory = mem_owner(recorder);
    char *copy = mem_string(memory, action);
    if (!copy || !ARRAY_PUSH(memory, recorder->tracks, (Track){copy, 0})) {
        mem_free(copy);
        recorder->error = ENOMEM;
        return NULL;
    }
    return &recorder->tracks.items[recorder->tracks.count - 1];
}

static void write_mouse(Recorder *recorder, Mouse mouse)
{
    Mouse was = recorder->mouse;
    if (mouse.x == was.x && mouse.y == was.y && mouse.screen_x == was.screen_x &&
        mouse.screen_y == was.screen_y) {
        return;
    }
    recorder->mouse = mouse;
    begin_change(recorder, "mouse");
    write_real(recorder, "[", mouse.x);
    write_real(recorder, ", ", mouse.y);
    write_real(recorder, ", ", mouse.screen_x);
    write_real(recorder, ", ", mouse.screen_y);
    fputs("]}\n", recorder->file);
}

void recorder_begin_step(Recorder *recorder, const Input *input)
{
    recorder->step++;
    /* An action that the scene has lost goes up, to start afresh in a later scene that has it. */
    for (uint32_t i = 0; i < recorder->tracks.count; i++) {
        Track *track = &recorder->tracks.items[i];
        if (!input ||
            bindings_find(input->bindings, track->action, strlen(track->action)) == NOT_FOUND) {
            write_strength(recorder, track, 0);
        }
    }
    for (uint32_t i = 0; input && i < input->bindings->list.count; i++) {
        Track *track = track_of(recorder, input->bindings->list.items[i]->action);
        if (track) {
            write_state(recorder, track, input->actions[i].next);
        }
    }
    if (input) {
        write_mouse(recorder, input->next_mouse);
    }
    note_error(recorder, fflush(recorder->file) == 0);
}

void recorder_end_step(Recorder *recorder, Controls *controls, int64_t seed)
{
    if (controls->key_was_read && controls->seen_key != 0) {
        begin_change(recorder, "key");
        fprintf(recorder->file, "%s}\n", CONTROL_NAMES[controls->seen_key]);
    }
    controls->key_was_read = false;
    if (seed != recorder->seed) {
        recorder->seed = seed;
        begin_change(recorder, "seed");
        fprintf(recorder->file, "%" PRId64 "}\n", seed);
    }
}

void recorder_close(Recorder *recorder, Diagnostics *diagnostics)
{
    if (!recorder) {
        return;
    }
    fprintf(recorder->file, "steps: %" PRId64 "\n", recorder->step);
    note_error(recorder, fclose(recorder->file) == 0);
    if (recorder->error != 0) {
        report(diagnostics, recorder->path, recorder->error);
    }
    for (uint32_t i = 0; i < recorder->tracks.count; i++) {
        mem_free(recorder->tracks.items[i].action);
    }
    mem_free(recorder->tracks.items);
    mem_free(recorder->path);
    mem_free(recorder);
}
