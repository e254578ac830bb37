/* Where a blueprint's values were written. Nothing is recorded while resolving: the bodies are
 * kept, and are gone through again when someone asks. */
#ifndef SCENE_PROVENANCE_H
#define SCENE_PROVENANCE_H

#include "scene/definition.h"

typedef struct Writing {
    Place place;
    const Prefab *prefab; /* NULL for the entity's or the child's own body. */
    uint32_t depth;       /* How many bodies are applied after the one that wrote it. */
    Value value;          /* A template. Only for a field. */
} Writing;

/* Returns false to stop. */
typedef bool (*WritingVisitor)(void *context, const Writing *writing);

/* Visits the bodies that write the field, the one that wins first. With NOT_FOUND for the field,
 * those that name the component. `copy` counts from 1. A blueprint from a save has none. */
void blueprint_each_writing(const Blueprint *blueprint, uint32_t copy, const Schema *schema,
                            uint32_t field, WritingVisitor visit, void *context);

/* The place to blame for a field's value: where it was written, or else where the component was
 * named, or else where the field was declared. */
Place blueprint_place_of(const Blueprint *blueprint, const Schema *schema, uint32_t field);

#endif
