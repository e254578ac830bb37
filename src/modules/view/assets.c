/* Loads, shares and frees assets, and finds a sheet's frames. */
#include "modules/view/assets.h"

#include "base/hash.h"
#include "modules/view/device.h"
#include "os/path.h"

#include <errno.h>
#include <inttypes.h>

static const char *const KIND_WORDS[] = {"image", "sound", "font", "music"};

static uint64_t key_of(AssetKind kind, const char *name, uint32_t color_key)
{
    return hash_string((uint64_t)color_key << 8 | kind, name) | 1;
}

static Asset *find(const Assets *assets, AssetKind kind, const char *name, uint32_t color_key)
{
    uint32_t position = assets ? idmap_get(&assets->positions, key_of(kind, name, color_key)) : 0;
    Asset *found = position > 0 ? assets->all.items[position - 1] : NULL;
    return found && strcmp(found->name, name) == 0 ? found : NULL;
}

void assets_release(Asset *asset)
{
    if (!asset) {
        return;
    }
    ASSERT(asset->references > 0);
    if (--asset->references == 0) {
        device_free_asset(asset);
        buffer_free(&asset->bytes);
        mem_free(asset);
    }
}

/* Given the outcome of reading its file. Returns why it can't be used, or NULL. */
static const char *decode(Asset *asset, int error)
{
    if (error == ENOENT) {
        return "there is no such file";
    }
    if (error != 0) {
        return strerror(error);
    }
    if (asset->bytes.length == 0) {
        return "the file is empty";
    }
    return device_decode_asset(asset);
}

static Asset *load(Assets *assets, AssetKind kind, const char *name, uint32_t color_key,
                   const char *path)
{
    Memory *memory = assets->context->memory;
    uint64_t fingerprint =
        files_probe(assets->context->definition->files.fs, memory, path, DEPENDENCY_ASSET);
    Asset *asset = find(assets->previous, kind, name, color_key);
    if (asset && asset->fingerprint == fingerprint) {
        asset->references++;
        return asset;
    }
    asset = mem_alloc(memory, sizeof *asset + strlen(name) + 1 + strlen(path) + 1);
    if (!asset) {
        return NULL;
    }
    *asset = (Asset){1, kind, fingerprint, .bytes = {.memory = memory}, .color_key = color_key};
    memcpy(asset->name, name, strlen(name) + 1);
    asset->path = memcpy(asset->name + strlen(name) + 1, path, strlen(path) + 1);
    int error = fs_read(assets->context->definition->files.fs, path, MAX_FILE_BYTES, &asset->bytes);
    const char *problem = decode(asset, error);
    if (!problem) {
        return asset;
    }
    buffer_format(&assets->problem, "can't read the %s '%s': %s", KIND_WORDS[kind], path, problem);
    assets->was_missing = error == ENOENT;
    assets->was_damaged = error == 0;
    if (assets->was_missing) {
        path_suggest(assets->context->definition->files.fs, &assets->problem, path);
    }
    assets_release(asset);
    return NULL;
}

static bool keep(Assets *assets, Asset *asset)
{
    Memory *memory = assets->context->memory;
    uint32_t position = assets->all.count + 1;
    if (!ARRAY_RESERVE(memory, assets->all, position) ||
        !idmap_put(&assets->positions, memory, key_of(asset->kind, asset->name, asset->color_key),
                   position)) {
        assets_release(asset);
        return false;
    }
    assets->all.items[assets->all.count++] = asset;
    return true;
}

Asset *assets_get(Assets *assets, AssetKind kind, const char *name)
{
    return assets_get_keyed(assets, kind, name, 0);
}

Asset *assets_get_keyed(Assets *assets, AssetKind kind, const char *name, uint32_t color_key)
{
    Asset *asset = find(assets, kind, name, color_key);
    if (asset) {
        return asset;
    }
    buffer_clear(&assets->problem);
    assets->was_missing = assets->was_damaged = false;
    /* Like `require`, this adds to the one part of a definition that grows: its list of files. */
    Definition *definition = (Definition *)assets->context->definition;
    Buffer path = {.memory = assets->context->memory};
    path_beside(assets->context->definition->files.fs, &path, definition->path, name);
    if (!path.failed && files_note(&definition->files, buffer_string(&path), DEPENDENCY_ASSET)) {
        asset = load(assets, kind, name, color_key, buffer_string(&path));
    }
    buffer_free(&path);
    if (!asset || !keep(assets, asset)) {
        return NULL;
    }
    return asset;
}

const char *assets_problem(const Assets *assets)
{
    const Buffer *problem = &assets->problem;
    return problem->failed || problem->length == 0 ? "out of memory" : problem->bytes;
}

void assets_free(Assets *assets)
{
    for (uint32_t i = 0; i < assets->all.count; i++) {
        assets_release(assets->all.items[i]);
    }
    mem_free(assets->all.items);
    idmap_free(&assets->positions);
    buffer_free(&assets->problem);
}

bool assets_cut(Assets *assets, Sheet sheet, int64_t frame, SourceRect *out)
{
    const Asset *image = sheet.image;
    *out = (SourceRect){0};
    if (image->width == 0) {
        return true;
    }
    int64_t width = sheet.frame_width != 0 ? sheet.frame_width : image->width;
    int64_t height = sheet.frame_height != 0 ? sheet.frame_height : image->height;
    int64_t columns = width > 0 ? image->width / width : 0;
    int64_t count = height > 0 ? columns * (image->height / height) : 0;
    if (frame >= 0 && frame < count) {
        *out = (SourceRect){(int)(frame % columns * width), (int)(frame / columns * height),
                            (int)width, (int)height};
        return true;
    }
    buffer_clear(&assets->problem);
    buffer_format(&assets->problem,
                  "there is no frame %" PRId64 " in '%s': at %d by %d it holds %" PRId64
                  " of %" PRId64 " by %" PRId64 "%s",
                  frame, image->name, image->width, image->height, count, width, height,
                  count > 0 ? ", numbered from 0" : "");
    return false;
}
