/* Runs an entity's formulas, and keeps what they gave as its derivation. */
#ifndef INSTANCE_DERIVE_H
#define INSTANCE_DERIVE_H

#include "instance/instance.h"

typedef struct GivenParam {
    uint32_t index; /* Among its blueprint's. */
    Value value;    /* Borrowed. */
} GivenParam;

typedef struct DeriveRequest {
    uint32_t slot;
    const Instance
        *earlier;  /* Whose derivations hold the luck and what was given. NULL: its own. */
    bool is_spawn; /* It is the root that a script's or a host's spawn is making. */
    const GivenParam *given; /* For a spawn. */
    uint32_t given_count;
    const Schema *adding;     /* A component that it is about to get, or NULL. */
    uint64_t *room;           /* If set, the root of a tree must fit in it, and is taken off it. */
    Diagnostics *diagnostics; /* NULL keeps mistakes for derive_explain_failure. */
    bool is_quiet;            /* Or nobody is told. */
} DeriveRequest;

typedef enum DeriveResult {
    DERIVED,
    DERIVE_FAILED, /* It has a derivation all the same, in which something harmless stands in. */
    DERIVE_OUT_OF_MEMORY,
} DeriveResult;

DeriveResult derive(Instance *instance, const DeriveRequest *request);

/* Gives it what the original has, so that formulas treat the two alike from now on. */
bool derive_as_clone(Instance *instance, uint32_t slot, uint32_t original);

/* Takes the reference over, even if memory runs out. */
bool derive_set(Instance *instance, uint32_t slot, Derivation *derivation);

/* Appends the last mistake that was kept, with its place, and forgets it. False if there is none.
 */
bool derive_explain_failure(const Instance *instance, Buffer *out);

/* For derive_body_values. */
const Value *derive_own_values(const Instance *instance, const Derivation *derivation,
                               const Schema *schema, const Value *shared);

/* What the files say of each field of the slot's component: its body's literal, or else the
 * default. They last until the next call of anything here for that instance. NULL when memory ran
 * out. */
static inline const Value *derive_body_values(const Instance *instance, uint32_t slot,
                                              const Schema *schema, const ComponentInit *init)
{
    const Value *shared =
        init ? component_init_values(init, instance->spawn_records[slot].copy) : schema->defaults;
    const Derivation *derivation = instance_derivation(instance, slot);
    return derivation ? derive_own_values(instance, derivation, schema, shared) : shared;
}

/* How many copies of its blueprint's child the slot's files give it. */
uint32_t derive_child_count(const Instance *instance, uint32_t slot, const ChildInit *child);

/* What its files say of `enabled`. It must have a blueprint. */
bool derive_is_disabled(const Instance *instance, uint32_t slot);

void deriver_free(Deriver *deriver);

#endif
