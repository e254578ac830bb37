#include "manifest.h"

#include "folders.h"

#include <zlib.h>

json_t *manifest_read(const char *folder)
{
    Buffer path = folders_buffer();
    json_t *manifest = json_load_file(folders_join(&path, folder, MANIFEST_NAME), 0, NULL);
    buffer_free(&path);
    if (!manifest_text(manifest, "tessera") || !manifest_text(manifest, "name") ||
        !manifest_text(manifest, "id") || !manifest_text(manifest, "scene")) {
        json_decref(manifest);
        return NULL;
    }
    return manifest;
}

json_t *manifest_create(const char *name, const char *id, const char *scene)
{
    return json_pack("{s:s, s:s, s:s, s:s, s:{}}", "tessera", "export", "name", name, "id", id,
                     "scene", scene, "files");
}

const char *manifest_text(const json_t *manifest, const char *key)
{
    return json_string_value(json_object_get(manifest, key));
}

json_t *manifest_files(const json_t *manifest)
{
    return json_object_get(manifest, "files");
}

static json_int_t checksum_of(const Buffer *bytes)
{
    return (json_int_t)crc32_z(0, (const Bytef *)buffer_string(bytes), bytes->length);
}

bool manifest_add_file(json_t *manifest, const char *path, const Buffer *bytes)
{
    return json_object_set_new(manifest_files(manifest), path, json_integer(checksum_of(bytes))) ==
           0;
}

bool manifest_has_file(const json_t *manifest, const char *path, const Buffer *bytes)
{
    const json_t *checksum = json_object_get(manifest_files(manifest), path);
    return checksum && json_integer_value(checksum) == checksum_of(bytes);
}
