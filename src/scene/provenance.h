/* Where a blueprint's values were written. Nothing is recorded while resolving: the bodies are
 * kept, and are gone through again when someone asks. */
#ifndef SCENE_PROVENANCE_H
#define SCENE_PROVENANCE_H

#include "scene/definition.h"

typedef struct FieldSource {
    SourceLoc place;
    const Prefab *prefab;           /* NULL for the entity's or the child's own body. */
    uint32_t depth;                 /* How many bodies are applied after the one that wrote it. */
    Value value;                    /* A literal. Only for a field. */
    const struct FieldWrite *write; /* Likewise. It says whether `value` is the whole story. */
} FieldSource;

/* Returns false to stop. */
typedef bool (*FieldSourceVisitor)(void *context, const FieldSource *source);

/* Visits the bodies that write the field, the one that wins first. With NOT_FOUND for the field,
 * those that name the component. `copy` counts from 1. A blueprint from a save has none. */
void provenance_each_source(const Blueprint *blueprint, uint32_t copy, const Schema *schema,
                            uint32_t field, FieldSourceVisitor visit, void *context);

/* The place to blame for a field's value: where it was written, or else where the component was
 * named, or else where the field was declared. */
SourceLoc provenance_place_of(const Blueprint *blueprint, const Schema *schema, uint32_t field);

typedef struct FieldName {
    const Schema *schema;
    uint32_t field;
} FieldName;

/* False if it has its default because no body gives it. */
bool provenance_is_written(const Blueprint *blueprint, FieldName field);

/* The prefab whose body gives the field its value. NULL for the blueprint's own body, or none. */
const Prefab *provenance_author_of(const Blueprint *blueprint, FieldName field);

/* Of fields whose values don't go together, the index of the one to blame: that whose body was
 * applied last, since all was well before it. The first wins a tie. */
uint32_t provenance_last_written(const Blueprint *blueprint, const FieldName *fields,
                                 uint32_t count);

#endif
