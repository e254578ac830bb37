/* A type or a field as it is declared: `int`, or a map such as {type: int, min: 0}. */
#ifndef SCENE_READ_TYPE_SPEC_H
#define SCENE_READ_TYPE_SPEC_H

#include "scene/read/reader.h"

typedef enum SpecKey {
    SPEC_TYPE,
    SPEC_MIN,
    SPEC_MAX,
    SPEC_VALUES,
    SPEC_WAS_VALUES,
    SPEC_OF,
    SPEC_KEYS,
    SPEC_FIELDS,
    SPEC_HAS,
    SPEC_DOC,
    SPEC_DEFAULT, /* From here on, not for the items of a list or a map. */
    SPEC_WAS,     /* Nor for a named type. */
    SPEC_RELOAD,  /* Nor for a parameter. */
    SPEC_ON_TARGET_DESTROYED,
    SPEC_KEY_COUNT,
} SpecKey;

/* The value of each key, or NULL. */
typedef struct TypeSpec {
    const Node *at[SPEC_KEY_COUNT];
} TypeSpec;

/* It may have the keys before `end`. False after a mistake. */
bool type_spec_gather(Reader *reader, const Node *node, SpecKey end, TypeSpec *spec);

/* For a spec that names no declared type. NOT_FOUND after a mistake. */
uint32_t type_spec_read_kind(Reader *reader, const TypeSpec *spec);

/* For one that does: reports the keys that only that declaration may have. */
void type_spec_check_named(Reader *reader, const TypeSpec *spec);

/* `node` may be NULL. */
const char *type_spec_read_doc(Reader *reader, const Node *node, const char *key);

#endif
