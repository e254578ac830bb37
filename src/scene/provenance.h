/* Where a blueprint's values were written. Nothing is recorded while resolving: the bodies are
 * kept, and are gone through again when someone asks. */
#ifndef SCENE_PROVENANCE_H
#define SCENE_PROVENANCE_H

#include "scene/definition.h"

typedef struct FieldSource {
    SourceLoc place;
    const Prefab *prefab; /* NULL for the entity's or the child's own body. */
    uint32_t depth;       /* How many bodies are applied after the one that wrote it. */
    Value value;          /* A literal. Only for a field. */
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

#endif
