/* Writes the files for editors. Those in .tessera/ are ours, and are replaced. The editors'
 * settings are the author's: our keys are added to them, and all else is kept. */
#include "base/bytes.h"
#include "os/atomic_file.h"
#include "os/disk.h"
#include "os/path.h"
#include "runtime/editor/editor.h"
#include "runtime/runtime.h"

#include <string.h>

extern const char DEFINITIONS_LUA[];

typedef struct Writer {
    tess_world *world;
    const Definition *definition;
    bool creates;
    JsonMaker maker;
    Buffer schema_name; /* As seen from the scene's folder. */
    Buffer path;
    Buffer text;
} Writer;

static const char *aim_at(Writer *writer, const char *name)
{
    buffer_clear(&writer->path);
    buffer_clear(&writer->text);
    path_beside(&DISK_FS, &writer->path, writer->definition->path, name);
    writer->maker.failed |= writer->path.failed;
    return buffer_string(&writer->path);
}

static bool holds_already(const Writer *writer)
{
    Buffer old = {.memory = writer->text.memory};
    bool same = fs_read(&DISK_FS, writer->path.bytes, writer->text.length, &old) == 0 &&
                bytes_compare(buffer_string(&old), old.length, buffer_string(&writer->text),
                              writer->text.length) == 0;
    buffer_free(&old);
    return same;
}

/* An unchanged file is left alone, so that editors don't read it again at every reload. */
static void write_text(Writer *writer)
{
    Diagnostics *diagnostics = &writer->world->diagnostics;
    writer->maker.failed |= writer->text.failed;
    if (writer->maker.failed || holds_already(writer)) {
        return;
    }
    int error = disk_create_folders_for(writer->text.memory, writer->path.bytes);
    if (error == 0) {
        error = atomic_file_write(writer->path.bytes, &writer->text);
    }
    if (error != 0) {
        diag_error(diagnostics, (SourceLoc){0}, "can't write '%s': %s", writer->path.bytes,
                   strerror(error));
    } else if (writer->creates) {
        diag_info(diagnostics, "wrote %s", writer->path.bytes);
    }
}

/* The next number in valid JSON, or else its end. */
static const char *find_number(const char *at, size_t *length)
{
    while (*at && !strchr("-0123456789", *at)) {
        if (*at == '"') {
            for (at++; *at != '"'; at++) {
                at += *at == '\\';
            }
        }
        at++;
    }
    *length = strspn(at, "+-.0123456789eE");
    return at;
}

/* Jansson prints all reals with one count of digits, and no count suits both 1.4 and
 * 0.30000000000000004. We add no number and move none, so each is spelt as in `original`. */
static void copy_with_numbers_of(const char *original, const char *json, Buffer *out)
{
    while (*json) {
        size_t length;
        size_t original_length;
        const char *number = find_number(json, &length);
        original = find_number(original, &original_length);
        buffer_append(out, json, (size_t)(number - json));
        buffer_append(out, *original ? original : number, *original ? original_length : length);
        json = number + length;
        original += original_length;
    }
}

/* `original` is the text that it was read from, or empty. */
static void write_json(Writer *writer, const json_t *json, const char *original)
{
    Buffer text = {.memory = writer->text.memory};
    json_append_text(&writer->maker, json, JSON_INDENT(2), &text);
    if (!writer->maker.failed) {
        copy_with_numbers_of(original, buffer_string(&text), &writer->text);
    }
    buffer_free(&text);
    buffer_add(&writer->text, "\n");
    write_text(writer);
}

/* The object under that key, made if there is none. */
static json_t *branch(Writer *writer, json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key)) {
        json_put(&writer->maker, object, key, make());
    }
    return json_object_get(object, key);
}

/* False if the author has put something of another shape there. */
static bool add_to_list(Writer *writer, json_t *list, const char *item)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *present = json_string_value(json_array_get(list, i));
        if (present && strcmp(present, item) == 0) {
            return true;
        }
    }
    if (json_is_array(list)) {
        json_push(&writer->maker, list, json_of_bytes(&writer->maker, item, strlen(item)));
    }
    return json_is_array(list);
}

/* The server takes each of these spellings, and with two of them it would drop one. */
static json_t *find_library(const json_t *settings)
{
    json_t *const spellings[] = {
        json_object_get(json_object_get(settings, "workspace"), "library"),
        json_object_get(settings, "Lua.workspace.library"),
        json_object_get(json_object_get(json_object_get(settings, "Lua"), "workspace"), "library"),
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (spellings[i]) {
            return spellings[i];
        }
    }
    return NULL;
}

static bool amend_lua_settings(Writer *writer, json_t *settings)
{
    bool is_new = json_object_size(settings) == 0;
    if (is_new) {
        /* An absent component is nil, and an aspect has mostly ruled that out already. */
        writer->maker.failed |=
            json_object_update_new(
                settings, json_pack("{s:s, s:{s:s, s:s, s:s, s:s}, s:b, s:[s]}", "runtime.version",
                                    "Lua 5.4", "runtime.builtin", "io", "disable", "os", "disable",
                                    "debug", "disable", "coroutine", "disable", "type.weakNilCheck",
                                    true, "diagnostics.disable", "need-check-nil")) != 0;
    }
    json_t *library = find_library(settings);
    if (!library) {
        library = branch(writer, settings, "workspace.library", json_array);
    }
    return add_to_list(writer, library, ".tessera");
}

static bool amend_yaml_settings(Writer *writer, json_t *settings)
{
    json_t *schemas = branch(writer, settings, "yaml.schemas", json_object);
    json_t *files = json_array();
    const FileSet *set = &writer->definition->files;
    Buffer name = {.memory = writer->text.memory};
    for (uint32_t i = 0; i < set->dependencies.count; i++) {
        const Dependency *dependency = &set->dependencies.items[i];
        if (dependency->file && dependency->file->parsed) {
            buffer_clear(&name);
            path_relative_to(&name, writer->definition->path, dependency->path);
            if (name.failed || !add_to_list(writer, files, buffer_string(&name))) {
                writer->maker.failed = true;
            }
        }
    }
    buffer_free(&name);
    /* Ours is a list of names. Anything else there is the author's. */
    const json_t *present = json_object_get(schemas, buffer_string(&writer->schema_name));
    if (json_is_number(present) || json_is_object(present)) {
        json_decref(files);
        return false;
    }
    return json_object_set_new(schemas, buffer_string(&writer->schema_name), files) == 0;
}

static void amend_settings(Writer *writer, const char *name, bool (*amend)(Writer *, json_t *),
                           const char *advice)
{
    const char *path = aim_at(writer, name);
    bool exists = fs_is_file(&DISK_FS, path);
    if (!exists && !writer->creates) {
        return;
    }
    Buffer original = {.memory = writer->text.memory};
    json_t *settings = NULL;
    if (!exists) {
        settings = json_object();
    } else if (fs_read(&DISK_FS, path, MAX_FILE_BYTES, &original) == 0) {
        settings =
            json_loadb(buffer_string(&original), original.length, JSON_REJECT_DUPLICATES, NULL);
    }
    json_t *before = json_deep_copy(settings);
    bool amended = false;
    if (json_is_object(settings)) {
        amended = amend(writer, settings);
    }
    if (amended && !json_equal(before, settings)) {
        write_json(writer, settings, buffer_string(&original));
    } else if (!amended && writer->creates) {
        diag_warning(
            &writer->world->diagnostics, (SourceLoc){0},
            "%s was left as it is, since it has comments or isn't laid out as expected; %s", path,
            advice);
    }
    json_decref(before);
    json_decref(settings);
    buffer_free(&original);
}

/* The language server reads only the first of these that it finds. */
static const char *lua_settings_name(Writer *writer)
{
    if (!fs_is_file(&DISK_FS, aim_at(writer, ".luarc.json")) &&
        fs_is_file(&DISK_FS, aim_at(writer, ".luarc.jsonc"))) {
        return ".luarc.jsonc";
    }
    return ".luarc.json";
}

static void write_all(Writer *writer)
{
    const char *file = writer->definition->path + path_folder_length(writer->definition->path);
    const char *dot = strrchr(file, '.');
    int stem = (int)(dot && dot > file ? (size_t)(dot - file) : strlen(file));
    buffer_format(&writer->schema_name, "./.tessera/%.*s.schema.json", stem, file);
    if (!fs_is_file(&DISK_FS, aim_at(writer, buffer_string(&writer->schema_name))) &&
        !writer->creates) {
        return;
    }
    json_t *schema = editor_schema(&writer->maker, writer->definition);
    write_json(writer, schema, "");
    json_decref(schema);
    aim_at(writer, ".tessera/");
    buffer_format(&writer->path, "%.*s.names.lua", stem, file);
    writer->maker.failed |= writer->path.failed || writer->schema_name.failed;
    editor_annotations(writer->definition, &writer->text);
    write_text(writer);
    /* In a file of their own, which the command leaves alone since it knows of none. */
    aim_at(writer, ".tessera/host.lua");
    if (editor_host_annotations(writer->world->vm_config.modules, &writer->text)) {
        write_text(writer);
    }
    aim_at(writer, ".tessera/tessera.lua");
    buffer_add(&writer->text, DEFINITIONS_LUA);
    write_text(writer);
    amend_settings(writer, lua_settings_name(writer), amend_lua_settings,
                   "add \".tessera\" to its workspace.library");
    amend_settings(writer, ".vscode/settings.json", amend_yaml_settings,
                   "map the schema in .tessera/ to the scene's files under its yaml.schemas");
}

tess_status tess_write_editor_files(tess_world *world, bool create)
{
    tess_status status = runtime_enter(world, true, true);
    if (status != TESS_OK) {
        return status;
    }
    const Buffer empty = {.memory = &world->memory};
    Writer writer = {world, world->current.definition, create, {.scratch = empty}, empty, empty,
                     empty};
    write_all(&writer);
    if (writer.maker.failed) {
        diag_out_of_memory(&world->diagnostics);
    }
    buffer_free(&writer.maker.scratch);
    buffer_free(&writer.schema_name);
    buffer_free(&writer.path);
    buffer_free(&writer.text);
    return runtime_leave(world);
}
