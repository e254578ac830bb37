/* Makes entities and components from blueprints. */
#ifndef INSTANCE_SPAWN_H
#define INSTANCE_SPAWN_H

#include "instance/derive.h"

/* Says why the prefab, which may be NULL, can't be spawned now; or returns true. */
bool spawn_is_possible(const Instance *instance, const Prefab *prefab, Buffer *why_not);

typedef struct SpawnOptions {
    const GivenParam *given;
    uint32_t given_count;
    uint32_t parent; /* A slot, or zero. */
} SpawnOptions;

/* An entity of the prefab with its children, or an empty entity for NULL. Zero, leaving nothing
 * behind, when a formula failed, as derive_explain_failure then tells, or memory or slots ran out.
 */
Entity spawn_prefab(Instance *instance, const Prefab *prefab, SpawnOptions options);

/* Gives the slot a component that it lacks, as a script's `add` does: from its body, or else from
 * the defaults. Returns the row, or NOT_FOUND after such a failure. */
uint32_t spawn_component(Instance *instance, uint32_t slot, Pool *pool);

/* The two halves of a spawn, for a reload, which must make all new entities before any link to them
 * is bound. `parent` may be zero. The first returns the slot or zero, and may leave some of the
 * tree behind. It reports formulas that fail. */
uint32_t spawn_create_tree(Instance *instance, SpawnRecord spawned, uint32_t parent,
                           Diagnostics *diagnostics);
bool spawn_link_tree(Instance *instance, uint32_t root);

#endif
