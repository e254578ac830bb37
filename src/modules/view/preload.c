/* Reads a scene's media before its world becomes the current one, so that `check` finds a corrupt
 * file, and a reload that meets one leaves the game with what it had. */
#include "base/lua_text.h"
#include "module/blueprints.h"
#include "modules/view/animation.h"
#include "modules/view/view.h"
#include "modules/view_fields.h"
#include "os/path.h"
#include "scene/provenance.h"

#include <string.h>

typedef struct Preload {
    View *view;
    Diagnostics *diagnostics;
} Preload;

static void report_problem(const Preload *preload, const Blueprint *blueprint, const Pool *pool,
                           uint32_t field)
{
    diag_error(preload->diagnostics, provenance_place_of(blueprint, pool->schema, field), "%s",
               assets_problem(&preload->view->assets));
}

/* The first field doesn't fit the others. If it is inherited, the heir that changed one of those is
 * at fault. */
static void report_misfit(const Preload *preload, const Blueprint *blueprint, const char *name,
                          const FieldName *fields, uint32_t count)
{
    const char *problem = assets_problem(&preload->view->assets);
    FieldName first = fields[0];
    FieldName last = fields[provenance_last_written(blueprint, fields, count)];
    SourceLoc inherited = provenance_place_of(blueprint, first.schema, first.field);
    if (last.schema == first.schema && last.field == first.field) {
        diag_error(preload->diagnostics, inherited, "%s", problem);
        return;
    }
    const Prefab *author = provenance_author_of(blueprint, last);
    const Field *changed = &last.schema->record.fields[last.field];
    diag_error(preload->diagnostics, provenance_place_of(blueprint, last.schema, last.field),
               "%s\n  %s %s %s.%s, and still has the %s.%s of %s:%u", problem,
               author ? author->name : name,
               kind_is_container(changed->type->kind) ? "replaces the whole of" : "changes",
               last.schema->name, changed->name, first.schema->name,
               first.schema->record.fields[first.field].name, inherited.source->path,
               inherited.line);
}

static void report_missing_frame(const Preload *preload, const Blueprint *blueprint,
                                 const char *name, FieldName frame)
{
    const Schema *sprite = preload->view->sprites->schema;
    const FieldName fields[] = {frame,
                                {sprite, SPRITE_FRAME_WIDTH},
                                {sprite, SPRITE_FRAME_HEIGHT},
                                {sprite, SPRITE_IMAGE},
                                {sprite, SPRITE_SHEET}};
    bool is_written = provenance_is_written(blueprint, frame);
    report_misfit(preload, blueprint, name, fields, is_written ? COUNT_OF(fields) : 1);
}

/* Where a sprite's frames come from: an Aseprite sheet, or else a grid. */
typedef struct FrameSource {
    const SpriteSheet *sheet;
    Sheet grid;
} FrameSource;

static bool has_frame(View *view, const FrameSource *source, int64_t frame)
{
    if (source->sheet) {
        return sprite_sheets_frame(&view->sheets, source->sheet, frame) != NULL;
    }
    SourceRect source_rect;
    return assets_cut(&view->assets, source->grid, frame, &source_rect);
}

static bool has_clip_frames(View *view, const FrameSource *source, const Container *clips)
{
    for (uint32_t i = 0; clips && i < clips->count; i++) {
        const Container *frames =
            clips->items[i].container->items[ANIMATION_CLIPS_FRAMES].container;
        for (uint32_t j = 0; frames && j < frames->count; j++) {
            if (!has_frame(view, source, frames->items[j].integer)) {
                return false;
            }
        }
    }
    return true;
}

/* It is all zero if the sprite names no file, or one that has now been reported. */
static FrameSource load_frame_source(const Preload *preload, const Blueprint *blueprint,
                                     const Value *sprite)
{
    View *view = preload->view;
    FrameSource source = {0};
    if (sprite[SPRITE_SHEET].text) {
        const char *name = sprite[SPRITE_SHEET].text->bytes;
        source.sheet = sprite_sheets_find(&view->sheets, name);
        if (!source.sheet) {
            source.sheet = sprite_sheets_get(
                &view->sheets, name,
                provenance_place_of(blueprint, view->sprites->schema, SPRITE_SHEET));
        }
    } else if (sprite[SPRITE_IMAGE].text) {
        source.grid =
            (Sheet){assets_get(&view->assets, ASSET_IMAGE, sprite[SPRITE_IMAGE].text->bytes),
                    sprite[SPRITE_FRAME_WIDTH].integer, sprite[SPRITE_FRAME_HEIGHT].integer};
        if (!source.grid.image) {
            report_problem(preload, blueprint, view->sprites, SPRITE_IMAGE);
        }
    }
    return source;
}

static void check_frames(const Preload *preload, const Blueprint *blueprint, const char *name,
                         const FrameSource *source, int64_t frame, const Container *clips)
{
    View *view = preload->view;
    if (!has_frame(view, source, frame)) {
        report_missing_frame(preload, blueprint, name,
                             (FieldName){view->sprites->schema, SPRITE_FRAME});
    } else if (!has_clip_frames(view, source, clips)) {
        report_missing_frame(preload, blueprint, name,
                             (FieldName){view->animations->schema, ANIMATION_CLIPS});
    }
}

static void load_sprite(const Preload *preload, const Blueprint *blueprint, const char *name)
{
    View *view = preload->view;
    const ComponentInit *sprite = blueprint_find_component(blueprint, view->sprites->schema);
    const ComponentInit *animation = blueprint_find_component(blueprint, view->animations->schema);
    const Container *clips = animation ? animation->values[ANIMATION_CLIPS].container : NULL;
    const String *current = animation ? animation->values[ANIMATION_CURRENT].text : NULL;
    FrameSource source = {0};
    if (sprite) {
        source = load_frame_source(preload, blueprint, sprite->values);
        if (source.sheet || source.grid.image) {
            check_frames(preload, blueprint, name, &source, sprite->values[SPRITE_FRAME].integer,
                         clips);
        } else if (sprite->values[SPRITE_SHEET].text) {
            return; /* Its tags aren't known. */
        }
    }
    Clip clip;
    if (current &&
        !animation_find_clip(clips, source.sheet, current, &clip, &view->assets.problem)) {
        const FieldName fields[] = {{animation->schema, ANIMATION_CURRENT},
                                    {animation->schema, ANIMATION_CLIPS},
                                    {view->sprites->schema, SPRITE_SHEET}};
        report_misfit(preload, blueprint, name, fields, COUNT_OF(fields));
    }
}

static void load_text_font(const Preload *preload, const Blueprint *blueprint)
{
    View *view = preload->view;
    const ComponentInit *text = blueprint_find_component(blueprint, view->texts->schema);
    const String *font = text ? text->values[TEXT_FONT].text : NULL;
    if (font && !assets_get(&view->assets, ASSET_FONT, font->bytes)) {
        report_problem(preload, blueprint, view->texts, TEXT_FONT);
    }
}

static const struct {
    const char *extension;
    AssetKind kind;
} MEDIA[] = {
    {".png", ASSET_IMAGE},  {".jpg", ASSET_IMAGE}, {".jpeg", ASSET_IMAGE}, {".bmp", ASSET_IMAGE},
    {".gif", ASSET_IMAGE},  {".tga", ASSET_IMAGE}, {".wav", ASSET_SOUND},  {".ogg", ASSET_SOUND},
    {".flac", ASSET_SOUND}, {".mp3", ASSET_SOUND}, {".ttf", ASSET_FONT},   {".otf", ASSET_FONT},
};

/* Only its extension says what an author's own `asset` field is for. */
static bool holds_damaged_media(Assets *assets, const Type *type, Value value)
{
    for (size_t i = 0; type->kind == KIND_ASSET && i < COUNT_OF(MEDIA); i++) {
        const char *name = string_bytes(value.text);
        if (path_has_extension(name, MEDIA[i].extension)) {
            return !assets_get(assets, MEDIA[i].kind, name) && assets->was_damaged;
        }
    }
    const Container *container = kind_is_container(type->kind) ? value.container : NULL;
    for (uint32_t i = 0; container && i < container->count; i++) {
        if (holds_damaged_media(assets, type_of_item(type_of_value(type, value), i),
                                container->items[i])) {
            return true;
        }
    }
    return false;
}

static void load_asset_fields(const Preload *preload, const Blueprint *blueprint,
                              const ComponentInit *component)
{
    View *view = preload->view;
    const Schema *schema = component->schema;
    /* A module knows what its own files are for, and loads them itself. */
    if (schema->place.source->built_in) {
        return;
    }
    for (uint32_t i = 0; i < schema->record.count; i++) {
        if (holds_damaged_media(&view->assets, schema->record.fields[i].type,
                                component->values[i])) {
            diag_error(preload->diagnostics, provenance_place_of(blueprint, schema, i), "%s",
                       assets_problem(&view->assets));
        }
    }
}

static void load_blueprint(void *context, const Blueprint *blueprint, const char *name)
{
    const Preload *preload = context;
    load_sprite(preload, blueprint, name);
    load_text_font(preload, blueprint);
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        load_asset_fields(preload, blueprint, &blueprint->components[i]);
    }
}

/* The first place in the scene's files where the name follows one of those characters. */
static SourceLoc find_mention(const FileSet *files, const char *name, const char *after)
{
    for (uint32_t i = 0; i < files->dependencies.count; i++) {
        const SceneFile *file = files->dependencies.items[i].file;
        /* A module reports what its own files name. */
        const char *text = file && !file->imported ? file->source.text : "";
        for (const char *at = strstr(text, name); file && at; at = strstr(at + 1, name)) {
            if (at > text && strchr(after, at[-1])) {
                return source_place_at(&file->source, (size_t)(at - text));
            }
        }
    }
    return (SourceLoc){0};
}

/* A name that a script computed is known only from the world before. A file that has gone is no
 * mistake unless a script still names it. */
static void load_again(const Preload *preload, const Asset *old)
{
    Assets *assets = &preload->view->assets;
    const FileSet *files = &assets->context->definition->files;
    if (assets_get_keyed(assets, old->kind, old->name, old->color_key)) {
        return;
    }
    SourceLoc place = assets->was_missing
                          ? find_mention(files, old->name, "\"'")
                          : find_mention(files, old->name + path_folder_length(old->name), "\"'/ ");
    if (place.source) {
        diag_error(preload->diagnostics, place, "%s", assets_problem(assets));
    }
}

/* A missing file is no error, since the call may never be reached, or may be within a `pcall`. */
static void load_argument(const Preload *preload, const Source *script, const char *call_end,
                          AssetKind kind)
{
    Assets *assets = &preload->view->assets;
    size_t length;
    const char *argument = lua_text_first_string(call_end, &length);
    if (!argument) {
        return;
    }
    Buffer name = {.memory = assets->context->memory};
    buffer_append(&name, argument, length);
    if (name.failed) {
        diag_out_of_memory(preload->diagnostics);
    } else if (!assets_get(assets, kind, name.bytes)) {
        SourceLoc place = source_place_at(script, (size_t)(argument - script->text));
        if (assets->was_missing) {
            diag_warning(preload->diagnostics, place, "%s", assets_problem(assets));
        } else {
            diag_error(preload->diagnostics, place, "%s", assets_problem(assets));
        }
    }
    buffer_free(&name);
}

static void load_what_script_names(const Preload *preload, const Source *script)
{
    static const char play[] = "sound.play";
    static const char draw[] = "draw.image";
    if (!strstr(script->text, play) && !strstr(script->text, draw)) {
        return;
    }
    for (const char *at = script->text; *at; at = lua_text_skip_token(at)) {
        if (strncmp(at, play, strlen(play)) == 0) {
            load_argument(preload, script, at + strlen(play), ASSET_SOUND);
        } else if (strncmp(at, draw, strlen(draw)) == 0) {
            load_argument(preload, script, at + strlen(draw), ASSET_IMAGE);
        }
    }
}

static void load_what_scripts_name(const Preload *preload, const FileSet *files)
{
    /* The list grows by each file that is loaded. */
    for (uint32_t i = 0; i < files->dependencies.count; i++) {
        const SceneFile *file = files->dependencies.items[i].file;
        if (file && path_has_extension(file->source.path, ".lua")) {
            load_what_script_names(preload, &file->source);
        }
    }
}

void view_preload(View *view, const View *previous)
{
    const Definition *definition = view->context->definition;
    Preload preload = {.view = view, .diagnostics = view->context->diagnostics};
    uint32_t errors_before = preload.diagnostics->error_count;
    view->assets.previous = previous ? &previous->assets : NULL;
    blueprints_visit(view->context, load_blueprint, &preload);
    const String *font = pool_get(view->window, RESOURCE_SLOT, WINDOW_FONT).text;
    if (font && !assets_get(&view->assets, ASSET_FONT, font->bytes)) {
        report_problem(&preload, definition->scene, view->window, WINDOW_FONT);
    }
    /* Otherwise a file that was just reported would be reported again. */
    if (previous && preload.diagnostics->error_count == errors_before) {
        for (uint32_t i = 0; i < previous->assets.all.count; i++) {
            load_again(&preload, previous->assets.all.items[i]);
        }
    }
    if (previous && preload.diagnostics->error_count == errors_before) {
        sprite_sheets_load_again(&view->sheets, &previous->sheets);
    }
    if (preload.diagnostics->error_count == errors_before) {
        load_what_scripts_name(&preload, &definition->files);
    }
    view->assets.previous = NULL;
}
