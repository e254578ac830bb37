/* What an entity's formulas were given, and what they gave it. With its blueprint, that is all that
 * the files say of it, so a reload tells edits from play without running the old formulas.
 *
 * A derivation is one block that never changes, so versions of a world and clones share it. An
 * entity that no formula treats differently from its like has none. */
#ifndef INSTANCE_DERIVATION_H
#define INSTANCE_DERIVATION_H

#include "scene/formulas/datum.h"

typedef struct Birth {
    uint64_t luck;
    uint32_t copy;
} Birth;

typedef struct DerivedField {
    uint32_t schema; /* A component's index, or for the scene a resource's. */
    uint32_t field;
    Datum value;
} DerivedField;

typedef struct Derivation {
    uint32_t references;
    uint32_t depth;
    /* One for each of its origin's levels, the outermost first and its own last. Play may move or
     * destroy the parents that it was made with. */
    const Birth *births;
    Datum with; /* What `spawn` gave the outermost. */

    /* The rest follows from those and from the definition. */
    Datum params;
    const DerivedField *fields;
    const uint32_t *child_counts; /* For each child of its blueprint, if the count of any varies. */
    uint32_t field_count;
    uint32_t child_count;
    uint32_t count; /* Of it and its fellow copies. */
    bool disabled;
} Derivation;

/* A copy that owns all that `parts` points to. NULL when memory ran out. */
Derivation *derivation_pack(Memory *memory, const Derivation *parts);

/* The same in two steps, for a block of the caller's. */
size_t derivation_size(const Derivation *parts);
Derivation *derivation_pack_into(void *block, const Derivation *parts);

static inline Derivation *derivation_retain(Derivation *derivation)
{
    derivation->references++;
    return derivation;
}

/* Takes NULL too. */
static inline void derivation_release(Derivation *derivation)
{
    if (derivation && --derivation->references == 0) {
        mem_free(derivation);
    }
}

/* False for NULL. */
bool derivation_has_fields_of(const Derivation *derivation, uint32_t schema);
bool derivation_has_field(const Derivation *derivation, uint32_t schema, uint32_t field);

#endif
