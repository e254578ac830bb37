#include "save/emitter.h"

#include "base/hash.h"
#include "types/scalar.h"
#include "yaml/writer.h"

#include <string.h>

/* Whether there is YAML to write. If it is hashing, `token` goes into the hash instead. */
static bool writes(Emitter *emitter, uint64_t token)
{
    if (!emitter->yaml) {
        emitter->hash = hash_word(emitter->hash, token);
        return false;
    }
    emitter->failed |= emitter->yaml->out.failed;
    return !emitter->failed;
}

void emitter_open(Emitter *emitter, const Store *store, FILE *file, Buffer *text)
{
    *emitter = (Emitter){.store = store, .scratch = {.memory = store->memory}};
    if (!file && !text) {
        return;
    }
    emitter->yaml = mem_zeroed(store->memory, 1, sizeof *emitter->yaml);
    if (!emitter->yaml) {
        emitter->failed = true;
        return;
    }
    emitter->yaml->file = file;
    emitter->yaml->text = text;
    emitter->yaml->out.memory = store->memory;
}

bool emitter_close(Emitter *emitter)
{
    if (emitter->yaml && !yaml_write_finish(emitter->yaml)) {
        emitter->failed = true;
    }
    mem_free(emitter->yaml);
    buffer_free(&emitter->scratch);
    return !emitter->failed;
}

void emit_map(Emitter *emitter, EmitStyle style)
{
    if (writes(emitter, '{')) {
        yaml_write_begin(emitter->yaml, NODE_MAP, style == EMIT_INLINE);
    }
}

void emit_map_end(Emitter *emitter)
{
    if (writes(emitter, '}')) {
        yaml_write_end(emitter->yaml);
    }
}

void emit_list(Emitter *emitter, EmitStyle style)
{
    if (writes(emitter, '[')) {
        yaml_write_begin(emitter->yaml, NODE_LIST, style == EMIT_INLINE);
    }
}

void emit_list_end(Emitter *emitter)
{
    if (writes(emitter, ']')) {
        yaml_write_end(emitter->yaml);
    }
}

static bool writes_text(Emitter *emitter, const char *text, size_t length)
{
    return writes(emitter, emitter->yaml ? 0 : hash_bytes(0, text, length));
}

void emit_word(Emitter *emitter, const char *word)
{
    size_t length = strlen(word);
    if (writes_text(emitter, word, length)) {
        yaml_write_word(emitter->yaml, word, length);
    }
}

void emit_bytes(Emitter *emitter, const char *bytes, size_t length)
{
    if (writes_text(emitter, bytes, length)) {
        yaml_write_text(emitter->yaml, bytes, length);
    }
}

void emit_string(Emitter *emitter, const char *string)
{
    emit_bytes(emitter, string, strlen(string));
}

static void emit_plain(Emitter *emitter, TypeKind kind, Value value)
{
    char scratch[SCALAR_TEXT_SIZE];
    size_t length;
    if (writes(emitter, (uint64_t)value.integer)) {
        const char *text = scalar_format(&(Type){.kind = kind}, value, scratch, &length);
        yaml_write_word(emitter->yaml, text, length);
    }
}

void emit_integer(Emitter *emitter, int64_t integer)
{
    emit_plain(emitter, KIND_INT, (Value){.integer = integer});
}

void emit_word_at(Emitter *emitter, const char *key, const char *word)
{
    emit_word(emitter, key);
    emit_word(emitter, word);
}

void emit_string_at(Emitter *emitter, const char *key, const char *string)
{
    emit_word(emitter, key);
    emit_string(emitter, string);
}

void emit_integer_at(Emitter *emitter, const char *key, int64_t integer)
{
    emit_word(emitter, key);
    emit_integer(emitter, integer);
}

void emit_real_at(Emitter *emitter, const char *key, double real)
{
    emit_word(emitter, key);
    emit_plain(emitter, KIND_FLOAT, (Value){.real = real});
}

void emit_bool_at(Emitter *emitter, const char *key, bool value)
{
    emit_word_at(emitter, key, value ? "true" : "false");
}

void emit_field_in_list(Emitter *emitter, const char *key, bool *opened, const Schema *schema,
                        uint32_t field)
{
    if (!*opened) {
        emit_word(emitter, key);
        emit_list(emitter, EMIT_INLINE);
        *opened = true;
    }
    emit_field_name(emitter, schema, field);
}

void emit_field_name(Emitter *emitter, const Schema *schema, uint32_t field)
{
    Buffer *name = &emitter->scratch;
    buffer_clear(name);
    buffer_add(name, schema->name);
    if (field != NOT_FOUND) {
        buffer_add(name, ".");
        buffer_add(name, schema->record.fields[field].name);
    }
    emitter->failed |= name->failed;
    emit_word(emitter, buffer_string(name));
}

static void emit_any(Emitter *emitter, const Type *type, Value value, bool is_literal);

/* A variant's record starts at 1, since its `kind` is the key that holds it. */
static void emit_container(Emitter *emitter, const Type *type, const Container *container,
                           uint32_t first, bool is_literal)
{
    if (type->kind == KIND_LIST) {
        emit_list(emitter, EMIT_INLINE);
    } else {
        emit_map(emitter, EMIT_INLINE);
    }
    container_sort(container);
    for (uint32_t i = first; i < container->count; i++) {
        if (type->kind == KIND_MAP) {
            emit_bytes(emitter, string_bytes(container->keys[i]),
                       string_length(container->keys[i]));
        } else if (type->kind == KIND_RECORD) {
            emit_word(emitter, type->fields[i].name);
        }
        emit_any(emitter, type_of_item(type, i), container->items[i], is_literal);
    }
    if (type->kind == KIND_LIST) {
        emit_list_end(emitter);
    } else {
        emit_map_end(emitter);
    }
}

static void emit_variant(Emitter *emitter, const Type *type, Value value, bool is_literal)
{
    if (value_is_nil_variant(type, value)) {
        emit_word(emitter, "null");
        return;
    }
    const Field *kind = &type->fields[value.container->variant_kind];
    emit_map(emitter, EMIT_INLINE);
    emit_word(emitter, kind->name);
    emit_container(emitter, kind->type, value.container, 1, is_literal);
    emit_map_end(emitter);
}

static void emit_entity(Emitter *emitter, Value value, bool is_literal)
{
    if (is_literal ? !value.link
                   : !store_alive(emitter->store, value.entity) &&
                         !entities_is_away(&emitter->store->entities, value.entity)) {
        emit_word(emitter, "null");
    } else if (is_literal) {
        emit_string(emitter, value.link->path);
    } else {
        emit_integer(emitter, value.integer);
    }
}

static void emit_any(Emitter *emitter, const Type *type, Value value, bool is_literal)
{
    if (type->kind == KIND_VARIANT) {
        emit_variant(emitter, type, value, is_literal);
    } else if (kind_is_container(type->kind)) {
        emit_container(emitter, type, value.container, 0, is_literal);
    } else if (type->kind == KIND_ENTITY) {
        emit_entity(emitter, value, is_literal);
    } else if (type->kind < KIND_COLOR) {
        emit_plain(emitter, type->kind, value);
    } else {
        char scratch[SCALAR_TEXT_SIZE];
        size_t length;
        const char *text = scalar_format(type, value, scratch, &length);
        emit_bytes(emitter, text, length);
    }
}

void emit_value(Emitter *emitter, const Type *type, Value value)
{
    emit_any(emitter, type, value, false);
}

void emit_literal(Emitter *emitter, const Type *type, Value literal)
{
    emit_any(emitter, type, literal, true);
}
