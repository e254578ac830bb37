#include "save/emitter.h"

#include "base/base64.h"
#include "base/hash.h"
#include "base/utf8.h"
#include "types/scalar.h"

#include <limits.h>
#include <yaml.h>

static void send(Emitter *emitter, int made, yaml_event_t *event)
{
    if (!made || !yaml_emitter_emit(emitter->yaml, event)) {
        emitter->failed = true;
    }
}

/* Whether there is YAML to write. If it is hashing, `token` goes into the hash instead. */
static bool writes(Emitter *emitter, uint64_t token)
{
    if (!emitter->yaml) {
        emitter->hash = hash_word(emitter->hash, token);
    }
    return emitter->yaml && !emitter->failed;
}

void emitter_open(Emitter *emitter, const Store *store, FILE *file)
{
    *emitter = (Emitter){.store = store, .scratch = {.memory = store->memory}};
    if (!file) {
        return;
    }
    emitter->yaml = mem_alloc(store->memory, sizeof(yaml_emitter_t));
    if (!emitter->yaml || !yaml_emitter_initialize(emitter->yaml)) {
        mem_free(emitter->yaml);
        emitter->yaml = NULL;
        emitter->failed = true;
        return;
    }
    yaml_event_t event;
    yaml_emitter_set_output_file(emitter->yaml, file);
    yaml_emitter_set_unicode(emitter->yaml, 1);
    yaml_emitter_set_width(emitter->yaml, -1);
    send(emitter, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING), &event);
    if (!emitter->failed) {
        send(emitter, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1), &event);
    }
}

bool emitter_close(Emitter *emitter)
{
    yaml_event_t event;
    if (emitter->yaml && !emitter->failed) {
        send(emitter, yaml_document_end_event_initialize(&event, 1), &event);
    }
    if (emitter->yaml) {
        if (!emitter->failed && !yaml_emitter_flush(emitter->yaml)) {
            emitter->failed = true;
        }
        yaml_emitter_delete(emitter->yaml);
    }
    mem_free(emitter->yaml);
    buffer_free(&emitter->scratch);
    return !emitter->failed;
}

void emit_map(Emitter *emitter, EmitStyle style)
{
    yaml_event_t event;
    yaml_mapping_style_t yaml_style =
        style == EMIT_INLINE ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE;
    if (writes(emitter, '{')) {
        send(emitter, yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, yaml_style),
             &event);
    }
}

void emit_map_end(Emitter *emitter)
{
    yaml_event_t event;
    if (writes(emitter, '}')) {
        send(emitter, yaml_mapping_end_event_initialize(&event), &event);
    }
}

void emit_list(Emitter *emitter, EmitStyle style)
{
    yaml_event_t event;
    yaml_sequence_style_t yaml_style =
        style == EMIT_INLINE ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    if (writes(emitter, '[')) {
        send(emitter, yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, yaml_style),
             &event);
    }
}

void emit_list_end(Emitter *emitter)
{
    yaml_event_t event;
    if (writes(emitter, ']')) {
        send(emitter, yaml_sequence_end_event_initialize(&event), &event);
    }
}

static void emit_scalar(Emitter *emitter, const char *tag, const char *text, size_t length,
                        yaml_scalar_style_t style)
{
    yaml_event_t event;
    if (!writes(emitter, emitter->yaml ? 0 : hash_bytes(0, text, length))) {
        return;
    }
    if (length > INT_MAX) {
        emitter->failed = true;
        return;
    }
    int made = yaml_scalar_event_initialize(&event, NULL, (yaml_char_t *)tag, (yaml_char_t *)text,
                                            (int)length, !tag, !tag, style);
    send(emitter, made, &event);
}

void emit_word(Emitter *emitter, const char *word)
{
    emit_scalar(emitter, NULL, word, strlen(word), YAML_PLAIN_SCALAR_STYLE);
}

void emit_bytes(Emitter *emitter, const char *bytes, size_t length)
{
    if (!emitter->yaml || utf8_valid_length(bytes, length) == length) {
        emit_scalar(emitter, NULL, bytes, length, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
        return;
    }
    Buffer encoded = {.memory = emitter->scratch.memory};
    base64_encode(&encoded, bytes, length);
    emitter->failed |= encoded.failed;
    emit_scalar(emitter, "tag:yaml.org,2002:binary", buffer_string(&encoded), encoded.length,
                YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    buffer_free(&encoded);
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
        emit_word(emitter, scalar_format(&(Type){.kind = kind}, value, scratch, &length));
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
    char name[2 * MAX_NAME_BYTES + 2];
    if (!*opened) {
        emit_word(emitter, key);
        emit_list(emitter, EMIT_INLINE);
        *opened = true;
    }
    snprintf(name, sizeof name, "%s%s%s", schema->name, field != NOT_FOUND ? "." : "",
             field != NOT_FOUND ? schema->record.fields[field].name : "");
    emit_word(emitter, name);
}

static void emit_any(Emitter *emitter, const Type *type, Value value, bool is_literal);

static void emit_container(Emitter *emitter, const Type *type, const Container *container,
                           bool is_literal)
{
    if (type->kind == KIND_LIST) {
        emit_list(emitter, EMIT_INLINE);
    } else {
        emit_map(emitter, EMIT_INLINE);
    }
    for (uint32_t i = 0; i < container->count; i++) {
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

static void emit_entity(Emitter *emitter, Value value, bool is_literal)
{
    if (is_literal ? !value.link : !store_alive(emitter->store, value.entity)) {
        emit_word(emitter, "null");
    } else if (is_literal) {
        emit_string(emitter, value.link->path);
    } else {
        emit_integer(emitter, value.integer);
    }
}

static void emit_any(Emitter *emitter, const Type *type, Value value, bool is_literal)
{
    if (kind_is_container(type->kind)) {
        emit_container(emitter, type, value.container, is_literal);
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
