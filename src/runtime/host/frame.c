/* Makes a frame for a host's own renderer and speakers. */
#include "runtime/host/frame.h"

#include "base/hash.h"
#include "modules/audio/playback.h"
#include "modules/audio_fields.h"
#include "runtime/window/frames.h"

#include <string.h>

typedef struct ShownAsset {
    const Asset *asset;
    const tess_asset *shown;
} ShownAsset;

typedef struct FrameCopier {
    Arena *arena;
    ARRAY(ShownAsset) assets;
    ARRAY(const tess_sound *) sounds;
} FrameCopier;

static const tess_draw_kind KINDS[] = {[DRAW_BOX] = TESS_DRAW_BOX,
                                       [DRAW_DISC] = TESS_DRAW_DISC,
                                       [DRAW_IMAGE] = TESS_DRAW_IMAGE,
                                       [DRAW_TEXT] = TESS_DRAW_TEXT,
                                       [DRAW_POLYGON] = TESS_DRAW_POLYGON};

static const tess_asset *copy_asset(FrameCopier *copier, const Asset *asset)
{
    if (!asset) {
        return NULL;
    }
    for (uint32_t i = copier->assets.count; i-- > 0;) {
        if (copier->assets.items[i].asset == asset) {
            return copier->assets.items[i].shown;
        }
    }
    tess_asset *shown = ARENA_NEW(copier->arena, tess_asset, 1);
    shown->id = hash_string(hash_word(asset->fingerprint, asset->color_key), asset->path);
    shown->path = arena_string(copier->arena, asset->path, strlen(asset->path));
    shown->color_key = asset->color_key;
    ARENA_PUSH(copier->arena, copier->assets, (ShownAsset){asset, shown});
    return shown;
}

static void copy_image(const DrawCommand *command, tess_draw_command *out)
{
    out->image.x = command->source_rect.x;
    out->image.y = command->source_rect.y;
    out->image.width = command->source_rect.width;
    out->image.height = command->source_rect.height;
    out->image.flip_x = command->flip;
    out->image.flip_y = command->flip_y;
}

static void copy_text(Arena *arena, const DrawList *list, const DrawCommand *command,
                      tess_draw_command *out)
{
    out->width = 0; /* The list's is only a bound. */
    out->text.string =
        arena_string(arena, list->words.bytes + command->text.start, command->text.length);
    out->text.length = command->text.length;
    out->text.line_height = draw_text_line_height(command->height);
    out->text.anchor = (tess_point){command->text.across, command->text.down};
}

static void copy_polygon(Arena *arena, const DrawList *list, const DrawCommand *command,
                         tess_draw_command *out)
{
    tess_point *corners = ARENA_NEW(arena, tess_point, command->polygon.count);
    for (uint32_t i = 0; i < command->polygon.count; i++) {
        Point corner = list->corners.items[command->polygon.start + i];
        corners[i] = (tess_point){corner.x, corner.y};
    }
    out->polygon.corners = corners;
    out->polygon.count = command->polygon.count;
    out->polygon.outline = command->polygon.outline;
}

static const tess_draw_command *copy_command(FrameCopier *copier, const DrawList *list,
                                             const DrawCommand *command)
{
    tess_draw_command *out = ARENA_NEW(copier->arena, tess_draw_command, 1);
    *out = (tess_draw_command){.kind = KINDS[command->kind],
                               .color = command->color,
                               .entity = {command->owner},
                               .layer = command->layer,
                               .at = {command->at.x, command->at.y},
                               .width = command->width,
                               .height = command->height,
                               .angle = command->angle,
                               .asset = copy_asset(copier, command->asset)};
    if (command->kind == DRAW_IMAGE) {
        copy_image(command, out);
    } else if (command->kind == DRAW_TEXT) {
        copy_text(copier->arena, list, command, out);
    } else if (command->kind == DRAW_POLYGON) {
        copy_polygon(copier->arena, list, command, out);
    }
    return out;
}

static void copy_picture(FrameCopier *copier, const View *view, tess_frame *out)
{
    const DrawList *list = &view->draw_list;
    arena_require(copier->arena, !list->failed);
    const tess_draw_command **commands =
        ARENA_NEW(copier->arena, const tess_draw_command *, list->commands.count);
    for (uint32_t i = 0; i < list->commands.count; i++) {
        commands[i] = copy_command(copier, list, &list->commands.items[i]);
    }
    const char *title = view_title(view);
    *out = (tess_frame){.title = arena_string(copier->arena, title, strlen(title)),
                        .width = list->width,
                        .height = list->height,
                        .background = list->background,
                        .fullscreen = list->fullscreen,
                        .integer_scale = list->integer_scale,
                        .zoom = list->transform.zoom,
                        .shift = {list->transform.shift.x, list->transform.shift.y},
                        .commands = commands,
                        .command_count = list->commands.count};
}

static tess_sound *add_sound(FrameCopier *copier, tess_sound_kind kind, const Asset *asset,
                             StereoLevel level)
{
    tess_sound *sound = ARENA_NEW(copier->arena, tess_sound, 1);
    *sound = (tess_sound){.kind = kind,
                          .asset = copy_asset(copier, asset),
                          .left = level.left,
                          .right = level.right,
                          .loops = kind == TESS_SOUND_LOOP};
    ARENA_PUSH(copier->arena, copier->sounds, sound);
    return sound;
}

static void add_loops_and_music(FrameCopier *copier, Audio *audio, Point listener)
{
    double effects = playback_players_level(audio, VOLUME_EFFECTS);
    Loops wanted = {0};
    loops_choose(audio, listener, &wanted);
    for (uint32_t i = 0; i < wanted.count; i++) {
        const Loop *loop = &wanted.playing[i];
        StereoLevel level = {loop->level.left * effects, loop->level.right * effects};
        add_sound(copier, TESS_SOUND_LOOP, loop->sound, level)->entity.bits = loop->entity;
    }
    MusicRequest request = playback_music_request(audio);
    audio_load_track(audio, &request.track);
    double volume = request.volume * request.master;
    tess_sound *music =
        add_sound(copier, TESS_SOUND_MUSIC, request.track, (StereoLevel){volume, volume});
    music->loops = request.loops;
    music->fade = request.fade;
}

static void copy_sounds(FrameCopier *copier, tess_world *world, HostFrame *frame)
{
    Audio *audio = modules_instance(world->current.modules, &AUDIO_MODULE);
    double effects = audio ? playback_players_level(audio, VOLUME_EFFECTS) : 1;
    for (uint32_t i = 0; i < frame->sounds.count; i++) {
        const QueuedSound *queued = &frame->sounds.waiting[i];
        double volume = queued->volume * effects;
        add_sound(copier, TESS_SOUND_ONCE, queued->sound, (StereoLevel){volume, volume});
    }
    if (audio) {
        add_loops_and_music(copier, audio, frames_view(world)->camera);
    }
    frame->shown.sounds = copier->sounds.items;
    frame->shown.sound_count = copier->sounds.count;
}

static bool copy_frame(tess_world *world, HostFrame *frame)
{
    jmp_buf escape;
    frame->arena.escape = &escape;
    if (setjmp(escape)) {
        return diag_out_of_memory(&world->diagnostics);
    }
    FrameCopier copier = {.arena = &frame->arena};
    arena_reset(&frame->arena);
    frame->shown = (tess_frame){.title = "", .zoom = 1};
    if (frames_view(world)) {
        copy_picture(&copier, frames_view(world), &frame->shown);
    }
    copy_sounds(&copier, world, frame);
    sound_queue_clear(&frame->sounds);
    return true;
}

/* Such an image has no area, so it would be left out with no word. */
static void report_unmeasured_image(tess_world *world, const View *view)
{
    for (uint32_t i = 0; i < view->assets.all.count; i++) {
        const Asset *asset = view->assets.all.items[i];
        if (asset->kind == ASSET_IMAGE && asset->width == 0) {
            diag_error(&world->diagnostics, (SourceLoc){0},
                       "can't draw '%s': without SDL, an image must be a PNG, JPEG, GIF or BMP",
                       asset->path);
            return;
        }
    }
}

static void run_draw_phase(tess_world *world, HostFrame *frame, double progress, double dt)
{
    View *view = frames_view(world);
    if (view) {
        view->in_window = true;
        view->sound_queue = &frame->sounds;
        view_begin_frame(view, progress);
    }
    frames_run_draw_systems(world, dt);
    if (view) {
        draw_list_sort(&view->draw_list);
        report_unmeasured_image(world, view);
    }
}

static const tess_frame *make_frame(tess_world *world, double progress, double dt)
{
    HostFrame *frame = world->host_api.frame;
    if (!frame) {
        frame = world->host_api.frame = mem_zeroed(&world->memory, 1, sizeof *frame);
    }
    if (!frame) {
        diag_out_of_memory(&world->diagnostics);
        return NULL;
    }
    frame->arena.memory = &world->memory;
    run_draw_phase(world, frame, progress, dt);
    bool copied = copy_frame(world, frame);
    frame->arena.escape = NULL;
    return copied ? &frame->shown : NULL;
}

tess_status tess_draw(tess_world *world, double progress, double dt, const tess_frame **out)
{
    if (out) {
        *out = NULL;
    }
    if (world && !(progress >= 0 && progress <= 1 && dt >= 0 && isfinite(dt))) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT,
                            "'progress' goes from 0 to 1, and 'dt' is zero or more seconds");
    }
    if (world && world->display) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT,
                            "this world has a window open, so draw with tess_window_draw");
    }
    if (!out) {
        return runtime_enter(world, false, true);
    }
    tess_status status = runtime_enter(world, true, true);
    if (status != TESS_OK) {
        return status;
    }
    *out = make_frame(world, progress, dt);
    return runtime_leave(world);
}

Point host_frame_to_world(const HostFrame *frame, Point in_frame)
{
    if (!frame || !(frame->shown.zoom > 0)) {
        return in_frame;
    }
    const tess_frame *shown = &frame->shown;
    return (Point){(in_frame.x - shown->shift.x) / shown->zoom,
                   (in_frame.y - shown->shift.y) / shown->zoom};
}

void host_frame_free(HostFrame *frame)
{
    if (frame) {
        sound_queue_clear(&frame->sounds);
        arena_free(&frame->arena);
        mem_free(frame);
    }
}
