/* Loads sheets, finds their images and checks that the two agree. */
#include "modules/view/sprite_sheets.h"

#include "base/hash.h"
#include "modules/view_fields.h"
#include "os/path.h"

#include <inttypes.h>
#include <string.h>

static uint64_t key_of(const char *name)
{
    return hash_string(0, name) | 1;
}

const SpriteSheet *sprite_sheets_find(const SpriteSheets *sheets, const char *name)
{
    uint32_t position = idmap_get(&sheets->positions, key_of(name));
    const SpriteSheet *found = position > 0 ? sheets->all.items[position - 1] : NULL;
    return found && strcmp(found->name, name) == 0 ? found : NULL;
}

static const Definition *definition_of(const SpriteSheets *sheets)
{
    return sheets->assets->context->definition;
}

static bool file_exists(const SpriteSheets *sheets, const char *name)
{
    const Definition *definition = definition_of(sheets);
    Buffer path = {.memory = sheets->arena.memory};
    path_beside(definition->files.fs, &path, definition->path, name);
    bool exists = fs_is_file(definition->files.fs, buffer_string(&path));
    buffer_free(&path);
    return exists;
}

/* Writes its name as the scene would. Older exports give the image's folder on the artist's
 * machine, and the image is then looked for beside the sheet. */
static void name_image(const SpriteSheets *sheets, const SpriteSheet *sheet, Buffer *name)
{
    const Definition *definition = definition_of(sheets);
    const char *written = sheet->layout.image;
    Buffer path = {.memory = name->memory};
    path_beside(definition->files.fs, &path, sheet->layout.image_place.source->path, written);
    if (!fs_is_file(definition->files.fs, buffer_string(&path))) {
        for (const char *at = written; *at; at++) {
            written = *at == '/' || *at == '\\' ? at + 1 : written;
        }
    }
    if (path_root_length(written) == 0) {
        buffer_append(name, sheet->name, path_folder_length(sheet->name));
    }
    buffer_add(name, written);
    name->failed |= path.failed;
    buffer_free(&path);
}

static bool load_image(SpriteSheets *sheets, SpriteSheet *sheet)
{
    Diagnostics *diagnostics = sheets->assets->context->diagnostics;
    Buffer name = {.memory = sheets->arena.memory};
    name_image(sheets, sheet, &name);
    if (name.failed) {
        diag_out_of_memory(diagnostics);
    } else {
        sheet->image = assets_get(sheets->assets, ASSET_IMAGE, buffer_string(&name));
        if (!sheet->image) {
            diag_error(diagnostics, sheet->layout.image_place, "%s",
                       assets_problem(sheets->assets));
        }
    }
    buffer_free(&name);
    return sheet->image != NULL;
}

/* A build that can't decode the image takes the frames on trust. */
static bool check_frames_fit(const SpriteSheet *sheet, Diagnostics *diagnostics)
{
    const Asset *image = sheet->image;
    for (uint32_t i = 0; image->width > 0 && i < sheet->layout.frame_count; i++) {
        SourceRect rect = sheet->layout.frames[i].source_rect;
        if (rect.x + rect.width > image->width || rect.y + rect.height > image->height) {
            diag_error(diagnostics, sheet->layout.frames[i].place,
                       "frame %u reaches to %d, %d, and '%s' is %d by %d", i, rect.x + rect.width,
                       rect.y + rect.height, image->name, image->width, image->height);
            return false;
        }
    }
    return true;
}

static const SceneFile *read_text(const SpriteSheets *sheets, const char *name, SourceLoc named_at)
{
    Diagnostics *diagnostics = sheets->assets->context->diagnostics;
    if (path_has_extension(name, ".aseprite") || path_has_extension(name, ".ase") ||
        path_has_extension(name, ".png")) {
        diag_error(diagnostics, named_at,
                   "Sprite.sheet takes the JSON file that Aseprite's Export Sprite Sheet writes, "
                   "not '%s'",
                   name);
        return NULL;
    }
    /* Like `require`, this adds to the one part of a definition that grows: its list of files. */
    Definition *definition = (Definition *)definition_of(sheets);
    const SceneFile *file = NULL;
    Buffer path = {.memory = sheets->arena.memory};
    path_beside(definition->files.fs, &path, definition->path, name);
    if (path.failed) {
        diag_out_of_memory(diagnostics);
    } else {
        file = files_read(&definition->files, path.bytes, named_at, diagnostics);
    }
    buffer_free(&path);
    return file;
}

static const SpriteSheet *load(SpriteSheets *sheets, const char *name, SourceLoc named_at)
{
    Diagnostics *diagnostics = sheets->assets->context->diagnostics;
    const SceneFile *file = read_text(sheets, name, named_at);
    if (!file) {
        return NULL;
    }
    SpriteSheet *sheet = ARENA_NEW(&sheets->arena, SpriteSheet, 1);
    sheet->name = arena_string(&sheets->arena, name, strlen(name));
    if (!aseprite_read(&file->source, &sheets->arena, &sheets->scratch, diagnostics,
                       &sheet->layout) ||
        !load_image(sheets, sheet) || !check_frames_fit(sheet, diagnostics)) {
        return NULL;
    }
    ARENA_PUSH(&sheets->arena, sheets->all, sheet);
    arena_require(&sheets->arena, idmap_put(&sheets->positions, sheets->arena.memory, key_of(name),
                                            sheets->all.count));
    return sheet;
}

static const SpriteSheet *load_or_escape(SpriteSheets *sheets, const char *name, SourceLoc named_at)
{
    jmp_buf escape;
    sheets->arena.escape = sheets->scratch.escape = &escape;
    if (setjmp(escape)) {
        diag_out_of_memory(sheets->assets->context->diagnostics);
        return NULL;
    }
    return load(sheets, name, named_at);
}

const SpriteSheet *sprite_sheets_get(SpriteSheets *sheets, const char *name, SourceLoc named_at)
{
    const SpriteSheet *sheet = sprite_sheets_find(sheets, name);
    if (!sheet) {
        sheet = load_or_escape(sheets, name, named_at);
        sheets->arena.escape = sheets->scratch.escape = NULL;
        arena_free(&sheets->scratch);
    }
    return sheet;
}

const SpriteSheet *sprite_sheets_get_for(SpriteSheets *sheets, const Pool *sprites, uint32_t slot)
{
    const String *name = pool_get(sprites, slot, SPRITE_SHEET).text;
    ASSERT(name);
    const SpriteSheet *sheet = sprite_sheets_find(sheets, name->bytes);
    if (sheet) {
        return sheet;
    }
    return sprite_sheets_get(
        sheets, name->bytes,
        module_place_of(sheets->assets->context, slot, sprites->schema, SPRITE_SHEET));
}

void sprite_sheets_load_again(SpriteSheets *sheets, const SpriteSheets *previous)
{
    for (uint32_t i = 0; i < previous->all.count; i++) {
        if (file_exists(sheets, previous->all.items[i]->name)) {
            sprite_sheets_get(sheets, previous->all.items[i]->name, (SourceLoc){0});
        }
    }
}

const AsepriteFrame *sprite_sheets_frame(SpriteSheets *sheets, const SpriteSheet *sheet,
                                         int64_t frame)
{
    if (frame >= 0 && frame < sheet->layout.frame_count) {
        return &sheet->layout.frames[frame];
    }
    buffer_clear(&sheets->assets->problem);
    buffer_format(&sheets->assets->problem,
                  "there is no frame %" PRId64 " in '%s': it has %u, numbered from 0", frame,
                  sheet->name, sheet->layout.frame_count);
    return NULL;
}

void sprite_sheets_free(SpriteSheets *sheets)
{
    arena_free(&sheets->arena);
    idmap_free(&sheets->positions);
}
