/* The built-in step that plays clips. All of its state is in the component, so it is saved and
 * hashed, and is the same with a window and without. */
#include "modules/view/animation.h"

#include "modules/view/view.h"
#include "modules/view_fields.h"

#include <math.h>

/* Time is summed tick by tick, and so may fall just short of a frame's exact start. */
static const double SLACK_FRAMES = 1e-6;

static void explain_missing_clip(const Container *clips, const SpriteSheet *sheet, const char *name,
                                 Buffer *problem)
{
    if (clips) {
        container_sort(clips);
    }
    Suggestion suggestion = suggestion_for(name);
    for (uint32_t i = 0; clips && i < clips->count; i++) {
        suggestion_offer(&suggestion, string_bytes(clips->keys[i]));
    }
    for (uint32_t i = 0; sheet && i < sheet->layout.tag_count; i++) {
        suggestion_offer(&suggestion, sheet->layout.tags[i].name);
    }
    buffer_clear(problem);
    if (sheet) {
        buffer_format(problem, "'%s' is neither a tag of '%s' nor in Animation.clips", name,
                      sheet->name);
    } else {
        buffer_format(problem, "Animation.clips has no clip '%s'", name);
    }
    buffer_add(problem, suggestion_hint(&suggestion));
}

bool animation_find_clip(const Container *clips, const SpriteSheet *sheet, const String *name,
                         Clip *clip, Buffer *problem)
{
    uint32_t at;
    *clip = (Clip){0};
    if (clips && container_find_key(clips, string_bytes(name), string_length(name), &at)) {
        clip->fields = clips->items[at].container->items;
        return true;
    }
    if (sheet) {
        clip->tag = aseprite_find_tag(&sheet->layout, string_bytes(name));
    }
    if (!clip->tag) {
        explain_missing_clip(clips, sheet, string_bytes(name), problem);
    }
    return clip->tag != NULL;
}

static bool start_clip(const View *view, uint32_t slot, String *from, String *to)
{
    World *world = view->context->world;
    Container *payload =
        container_create(view->context->memory, KIND_RECORD, ANIMATION_CHANGED_FIELDS);
    if (!payload) {
        return false;
    }
    payload->items[ANIMATION_CHANGED_FROM].text = string_retain(from);
    payload->items[ANIMATION_CHANGED_TO].text = string_retain(to);
    payload->count = ANIMATION_CHANGED_FIELDS;
    if (!world_emit(world, view->animation_changed, store_entity(&world->store, slot),
                    (Value){.container = payload}, 0)) {
        return false;
    }
    store_write(&world->store, view->animations, ANIMATION_PLAYING, slot,
                pool_row(view->animations, slot), (Value){.text = string_retain(to)});
    store_write_real(&world->store, view->animations, ANIMATION_ELAPSED, slot, 0);
    return true;
}

static void set_frame(const View *view, uint32_t slot, Value frame)
{
    store_write(&view->context->world->store, view->sprites, SPRITE_FRAME, slot,
                pool_row(view->sprites, slot), frame);
}

static void show_clip(const View *view, uint32_t slot, const Value *clip, double elapsed)
{
    const Container *frames = clip[ANIMATION_CLIPS_FRAMES].container;
    if (!frames || frames->count == 0) {
        return;
    }
    double passed = floor(elapsed * clip[ANIMATION_CLIPS_FPS].real + SLACK_FRAMES);
    passed = isfinite(passed) && passed > 0 ? passed : 0;
    double index = clip[ANIMATION_CLIPS_LOOP].integer ? fmod(passed, frames->count)
                                                      : fmin(passed, frames->count - 1);
    set_frame(view, slot, frames->items[(uint32_t)index]);
}

static void advance(const View *view, uint32_t slot, const SpriteSheet *sheet, Clip clip, double dt)
{
    double elapsed = pool_get(view->animations, slot, ANIMATION_ELAPSED).real;
    store_write_real(&view->context->world->store, view->animations, ANIMATION_ELAPSED, slot,
                     elapsed + dt);
    if (clip.tag) {
        set_frame(view, slot,
                  (Value){.integer = aseprite_frame_at(&sheet->layout, clip.tag, elapsed)});
    } else {
        show_clip(view, slot, clip.fields, elapsed);
    }
}

static bool animate(View *view, uint32_t slot, double dt)
{
    const Pool *animations = view->animations;
    const Container *clips = pool_get(animations, slot, ANIMATION_CLIPS).container;
    String *current = pool_get(animations, slot, ANIMATION_CURRENT).text;
    String *playing = pool_get(animations, slot, ANIMATION_PLAYING).text;
    const SpriteSheet *sheet = NULL;
    if (current && pool_get(view->sprites, slot, SPRITE_SHEET).text) {
        sheet = sprite_sheets_get_for(&view->sheets, view->sprites, slot);
        if (!sheet) {
            return false;
        }
    }
    Clip clip = {0};
    if (current && !animation_find_clip(clips, sheet, current, &clip, &view->assets.problem)) {
        module_report(view->context, slot, animations->schema, ANIMATION_CLIPS, "%s",
                      assets_problem(&view->assets));
        return false;
    }
    if (string_compare(current, playing) != 0 && !start_clip(view, slot, playing, current)) {
        return diag_out_of_memory(view->context->diagnostics);
    }
    if (current) {
        advance(view, slot, sheet, clip, dt);
    }
    return true;
}

bool animation_step(void *instance, Turn *turn)
{
    View *view = instance;
    if (!turn_begin_each(turn)) {
        return diag_out_of_memory(view->context->diagnostics);
    }
    bool succeeded = true;
    for (uint32_t slot; (slot = cursor_next(&turn->cursor)) != 0;) {
        succeeded &= animate(view, slot, turn->dt);
    }
    return succeeded;
}
