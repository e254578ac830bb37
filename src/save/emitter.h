/* Writes a tree of maps, lists and values, either as YAML or into a hash. Saving and hashing share
 * one walk of the world through this, so a hash covers all that a save does. A failure is
 * remembered, and later calls do nothing. */
#ifndef SAVE_EMITTER_H
#define SAVE_EMITTER_H

#include "ecs/store.h"

#include <stdio.h>

typedef struct Emitter {
    struct YamlWriter *yaml; /* NULL when hashing. */
    const Store *store;      /* To tell which entities are alive. */
    uint64_t hash;
    Buffer scratch;
    uint32_t format; /* The lowest that can hold what has been written. */
    bool failed;
} Emitter;

typedef enum EmitStyle {
    EMIT_LINES,
    EMIT_INLINE,
} EmitStyle;

/* It writes to the file or appends to the text. With neither, it hashes. */
void emitter_open(Emitter *emitter, const Store *store, FILE *file, Buffer *text);

/* Whoever writes what format 1 lacks calls this. */
static inline void emitter_needs_format(Emitter *emitter, uint32_t format)
{
    emitter->format = format > emitter->format ? format : emitter->format;
}

/* Whether everything was written. */
bool emitter_close(Emitter *emitter);

void emit_map(Emitter *emitter, EmitStyle style);
void emit_map_end(Emitter *emitter);
void emit_list(Emitter *emitter, EmitStyle style);
void emit_list_end(Emitter *emitter);

/* A keyword or an identifier. */
void emit_word(Emitter *emitter, const char *word);
void emit_bytes(Emitter *emitter, const char *bytes, size_t length);
void emit_string(Emitter *emitter, const char *string);
void emit_integer(Emitter *emitter, int64_t integer);

/* These write a key and its value. */
void emit_word_at(Emitter *emitter, const char *key, const char *word);
void emit_string_at(Emitter *emitter, const char *key, const char *string);
void emit_integer_at(Emitter *emitter, const char *key, int64_t integer);
void emit_real_at(Emitter *emitter, const char *key, double real);
void emit_bool_at(Emitter *emitter, const char *key, bool value);

/* Health.hp, or Health alone if `field` is NOT_FOUND. */
void emit_field_name(Emitter *emitter, const Schema *schema, uint32_t field);

/* For a list that is left out when it has no items: opens it under `key` unless *opened, and adds
 * that name. */
void emit_field_in_list(Emitter *emitter, const char *key, bool *opened, const Schema *schema,
                        uint32_t field);

void emit_value(Emitter *emitter, const Type *type, Value value);
void emit_literal(Emitter *emitter, const Type *type, Value literal);

#endif
