/* The steps of a reload, in their order. A step that runs out of memory takes the scratch arena's
 * escape, holding nothing that the new world doesn't own. */
#ifndef RELOAD_MIGRATION_H
#define RELOAD_MIGRATION_H

#include "reload/reload.h"
#include "reload/report.h"

/* What becomes of an old origin's entities. */
typedef enum Fate {
    FATE_UNDECIDED,
    FATE_EDITED,  /* They follow what differs between its old blueprint and its new one. */
    FATE_CARRIED, /* They stay as they are, since there aren't two blueprints to compare. */
    FATE_DROPPED,
} Fate;

typedef struct Succession {
    Fate fate;
    uint32_t origin; /* In the new world. An orphan if the place is gone. */
    bool untouched;  /* Its blueprint says just what it did, as most do after most edits. */
} Succession;

typedef struct Migration {
    Live *old;
    Live *next;
    const Luggage *luggage;
    Diagnostics *diagnostics;
    Arena scratch;
    jmp_buf escape;
    Report report;
    const Schema **predecessors[ROLE_COUNT]; /* By new index. NULL for a new type. */
    const Schema **successors[ROLE_COUNT];   /* By old index. NULL for a dropped one. */
    Succession *successions;                 /* By old origin. */
    bool *redeclared[ROLE_COUNT]; /* By old index: its fields or their defaults may differ. */
    Bitset affected; /* The old slots, resources' too, whose origins aren't untouched. */
    bool has_unfit_values;
    Buffer text;
} Migration;

static inline void migration_require(const Migration *migration, bool succeeded)
{
    arena_require(&migration->scratch, succeeded);
}

/* Whether an old slot's entity is still in the new world. */
static inline bool migration_keeps(const Migration *migration, uint32_t slot)
{
    return slot == RESOURCE_SLOT || bitset_has(&migration->next->world.store.entities.alive, slot);
}

/* Names an old origin as its author would: by the entity's own path, or else by its prefab. */
void migration_write_label(const Migration *migration, uint32_t origin, bool by_path, Buffer *out);

void pair_all_schemas(Migration *migration);

/* Copies every pool across. A value that doesn't fit its new
 * type is only marked, since a later step may replace or remove it. */
void migrate_pools(Migration *migration);

/* Time, the generator, pending events and what each system remembers. */
void migrate_schedule(Migration *migration);

/* For a switch: destroys the entities that aren't kept. */
void unpack_luggage(Migration *migration);

/* Destroys and spawns entities, and removes and adds components. */
void migrate_structure(Migration *migration);

/* Brings edited values to the fields that aren't their entities' own. */
void migrate_values(Migration *migration);

void refuse_unfit_values(Migration *migration);
void warn_of_missing_prefabs(Migration *migration);

#endif
