#include "runtime/keep/value_text.h"

#include "base/bytes.h"
#include "base/utf8.h"
#include "instance/entity_paths.h"
#include "os/disk.h"
#include "os/path.h"
#include "yaml/characters.h"
#include "yaml/writer.h"

#include <string.h>

#define GUARD "=\"="

static bool is_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/* Our reader types a scalar by its field, but an editor's goes by its looks. */
static bool needs_no_quotes(const char *text, size_t length)
{
    static const char *const reserved[] = {"null", "true", "false", "yes", "no", "on", "off"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (bytes_spell_in_any_case(text, length, reserved[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < length; i++) {
        if (!yaml_is_word_byte(text[i]) && text[i] != '/' && text[i] != ' ') {
            return false;
        }
    }
    return length > 0 && is_letter(text[0]) && text[length - 1] != ' ';
}

void value_text_write_word(const ValueSite *site, const char *text, size_t length, Buffer *out)
{
    if (needs_no_quotes(text, length) && !path_has_extension(site->file->path, ".json")) {
        buffer_append(out, text, length);
    } else {
        yaml_quote(out, text, length);
    }
}

/* From format 2 on, quotes don't stop a leading = from making a formula. So that formula is a Lua
 * string of the text. */
static void add_guarded(const ValueSite *site, const char *text, size_t length, Buffer *out)
{
    if (text[0] != '=' || site->file->format < 2) {
        buffer_append(out, text, length);
        return;
    }
    bool is_utf8 = utf8_valid_length(text, length) == length;
    buffer_add(out, GUARD);
    for (size_t i = 1; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte == '"' || byte == '\\' || byte == '\n') {
            buffer_format(out, "\\%c", byte == '\n' ? 'n' : byte);
        } else if (byte < ' ' || (byte > '~' && !is_utf8)) {
            buffer_format(out, "\\%03u", byte);
        } else {
            buffer_append(out, text + i, 1);
        }
    }
    buffer_add(out, "\"");
}

bool value_text_is_guard(const char *formula)
{
    if (strncmp(formula, GUARD, strlen(GUARD)) != 0) {
        return false;
    }
    const char *at = formula + strlen(GUARD);
    while (*at != '\0' && *at != '"') {
        at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
    }
    return strcmp(at, "\"") == 0;
}

/* The shortest end of its path that leads to it, so that a sibling is each instance's own. */
static void write_link(ValueSite *site, Entity entity, Buffer *out)
{
    Buffer path = {.memory = out->memory};
    entity_path_write(site->instance, entity_slot(entity), &path);
    const char *found = NULL;
    for (const char *end = buffer_string(&path); *end != '\0';) {
        if (entity_path_resolve(site->instance, site->slot, end) == entity_slot(entity)) {
            found = end;
        }
        end += strcspn(end, "/");
        end += *end == '/';
    }
    if (found) {
        buffer_add(out, found);
    } else {
        site->nameless = entity;
    }
    out->failed |= path.failed;
    buffer_free(&path);
}

/* With the real path of its folder. The name itself may still be a link. */
static bool write_real_path(const char *path, Buffer *out)
{
    Buffer folder = {.memory = out->memory};
    path_beside(&DISK_FS, &folder, path, ".");
    bool found = !folder.failed && disk_real_path(folder.bytes, out) == 0;
    if (found) {
        buffer_format(out, "%s%s", path_is_separator(out->bytes[out->length - 1]) ? "" : "/",
                      path + path_folder_length(path));
    }
    buffer_free(&folder);
    return found && !out->failed;
}

/* Their spelling alone doesn't give the way from `file` if that lies beyond a ".." or a link. */
static void write_way_to(const Fs *fs, const char *file, const char *path, Buffer *out)
{
    Buffer way = {.memory = out->memory};
    Buffer reached = {.memory = out->memory};
    Buffer real_file = {.memory = out->memory};
    Buffer real_path = {.memory = out->memory};
    path_relative_to(&way, file, path);
    path_beside(fs, &reached, file, buffer_string(&way));
    if (fs->is_on_disk && !fs_same_file(fs, buffer_string(&reached), path) &&
        write_real_path(file, &real_file) && write_real_path(path, &real_path)) {
        path_relative_to(out, real_file.bytes, real_path.bytes);
    } else {
        buffer_add(out, buffer_string(&way));
    }
    out->failed |= way.failed || reached.failed || real_file.failed || real_path.failed;
    buffer_free(&way);
    buffer_free(&reached);
    buffer_free(&real_file);
    buffer_free(&real_path);
}

/* The world's is relative to the scene's main file. */
static void write_asset(const ValueSite *site, const char *asset, Buffer *out)
{
    const Definition *definition = site->instance->definition;
    Buffer path = {.memory = out->memory};
    path_beside(definition->files.fs, &path, definition->path, asset);
    write_way_to(definition->files.fs, site->file->path, buffer_string(&path), out);
    out->failed |= path.failed;
    buffer_free(&path);
}

static bool is_none(const ValueSite *site, TypedValue live)
{
    if (live.type->kind == KIND_ENTITY) {
        return !store_alive(&site->instance->ecs.store, live.value.entity);
    }
    return (live.type->kind == KIND_PREFAB && !live.value.text) ||
           value_is_nil_variant(live.type, live.value);
}

bool value_text_of_scalar(ValueSite *site, TypedValue live, Buffer *out)
{
    if (kind_is_container(live.type->kind) || is_none(site, live)) {
        return false;
    }
    Buffer text = {.memory = out->memory};
    if (live.type->kind == KIND_ENTITY) {
        write_link(site, live.value.entity, &text);
    } else if (live.type->kind == KIND_ASSET && string_length(live.value.text) > 0) {
        write_asset(site, string_bytes(live.value.text), &text);
    } else {
        char scratch[SCALAR_TEXT_SIZE];
        size_t length;
        const char *bytes = scalar_format(live.type, live.value, scratch, &length);
        buffer_append(&text, bytes, length);
    }
    add_guarded(site, buffer_string(&text), text.length, out);
    out->failed |= text.failed;
    buffer_free(&text);
    return true;
}

static void write_key(const ValueSite *site, const char *key, size_t length, Buffer *out)
{
    value_text_write_word(site, key, length, out);
    buffer_add(out, ": ");
}

static void write_items(ValueSite *site, const Type *type, const Container *container, Buffer *out)
{
    uint32_t first = type->kind == KIND_RECORD && type->count > 0 && type->fields[0].type->is_kind;
    container_sort(container);
    buffer_add(out, type->kind == KIND_LIST ? "[" : "{");
    for (uint32_t i = first; i < container->count; i++) {
        buffer_add(out, i > first ? ", " : "");
        if (type->kind == KIND_MAP) {
            write_key(site, string_bytes(container->keys[i]), string_length(container->keys[i]),
                      out);
        } else if (type->kind == KIND_RECORD) {
            write_key(site, type->fields[i].name, strlen(type->fields[i].name), out);
        }
        value_text_write(site, (TypedValue){type_of_item(type, i), container->items[i]}, out);
    }
    buffer_add(out, type->kind == KIND_LIST ? "]" : "}");
}

void value_text_write(ValueSite *site, TypedValue live, Buffer *out)
{
    TypeKind kind = live.type->kind;
    if (is_none(site, live)) {
        buffer_add(out, "null");
    } else if (kind == KIND_VARIANT) {
        const Field *chosen = &live.type->fields[live.value.container->variant_kind];
        buffer_add(out, "{");
        write_key(site, chosen->name, strlen(chosen->name), out);
        write_items(site, chosen->type, live.value.container, out);
        buffer_add(out, "}");
    } else if (kind_is_container(kind)) {
        write_items(site, live.type, live.value.container, out);
    } else if (kind == KIND_BOOL || kind_is_integer(kind) || kind_is_real(kind)) {
        value_text_of_scalar(site, live, out);
    } else {
        Buffer text = {.memory = out->memory};
        value_text_of_scalar(site, live, &text);
        value_text_write_word(site, buffer_string(&text), text.length, out);
        out->failed |= text.failed;
        buffer_free(&text);
    }
}
