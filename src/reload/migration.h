/* The steps of a reload, in their order. A step that runs out of memory takes the scratch arena's
 * escape, holding nothing that the new world doesn't own. */
#ifndef RELOAD_MIGRATION_H
#define RELOAD_MIGRATION_H

#include "reload/reload.h"
#include "reload/report.h"

/* What becomes of an old origin's entities. */
typedef enum OriginChange {
    ORIGIN_UNDECIDED,
    ORIGIN_EDITED,  /* They follow what differs between its old blueprint and its new one. */
    ORIGIN_CARRIED, /* They stay as they are, since there aren't two blueprints to compare. */
    ORIGIN_DROPPED,
} OriginChange;

typedef struct OriginMapping {
    OriginChange change;
    uint32_t origin;    /* In the new world. An orphan if the place is gone. */
    bool untouched;     /* Its blueprint says just what it did, as most do after most edits. */
    bool derives_alike; /* Its formulas, and those of the origins that it is within, give what they
                           did. */
} OriginMapping;

typedef struct Migration {
    Instance *old;
    Instance *next;
    const KeepSet *keep;
    ReloadReason reason;
    Diagnostics *diagnostics;
    Arena scratch;
    jmp_buf escape;
    Report report;
    const Schema **predecessors[SCHEMA_KIND_COUNT]; /* By new index. NULL for a new type. */
    const Schema **successors[SCHEMA_KIND_COUNT];   /* By old index. NULL for a dropped one. */
    OriginMapping *mappings;                        /* By old origin. */
    bool *redeclared[SCHEMA_KIND_COUNT]; /* By old index: its fields or defaults may differ. */
    Bitset affected;       /* The old slots, resources' too, whose origins aren't untouched. */
    IdMap event_numbers;   /* From an old inbox event's address to its place in `events`, from 1. */
    ARRAY(Event *) events; /* The new inboxes own them. */
    ARRAY(uint32_t) underived; /* The slots for which a formula has failed. */
    uint64_t room;             /* For the trees whose sizes vary. */
    bool renames_prefabs;      /* The new files give a former name that the old ones didn't. */
    bool has_invalid_values;
    bool overrules_saved_values; /* Where `keep_saved_values` would have kept them. */
    Buffer text;
} Migration;

static inline void migration_require(const Migration *migration, bool succeeded)
{
    arena_require(&migration->scratch, succeeded);
}

/* Whether an old slot's entity is still in the new world. */
static inline bool migration_keeps(const Migration *migration, uint32_t slot)
{
    return slot == RESOURCE_SLOT || bitset_has(&migration->next->ecs.store.entities.alive, slot);
}

/* Names an old origin as its author would: by the entity's own path, or else by its prefab. */
void migration_write_label(const Migration *migration, uint32_t origin, bool by_path, Buffer *out);

/* Whether two versions of a blueprint differ by just that edit. */
typedef struct EditTest {
    bool (*shows)(const void *edit, const Blueprint *old, const Blueprint *next);
    const void *edit;
} EditTest;

/* The same, unless the origin inherits the edit: then it names the prefab in which that was made.
 */
void migration_write_edit_label(const Migration *migration, uint32_t origin, bool by_path,
                                EditTest test, Buffer *out);

/* One field, before and after. */
typedef struct FieldPair {
    const Schema *old_schema;
    const Schema *schema;
    uint32_t old_field;
    uint32_t field;
} FieldPair;

/* For a value that comes through formulas, + or -: names the edit that changed it for that old
 * origin, such as "base_hp 10 -> 20". False, having written nothing, if it finds none. */
bool migration_write_cause(const Migration *migration, uint32_t origin, FieldPair pair,
                           Buffer *out);

void migrate_pair_schemas(Migration *migration);

/* Carries every pool across. One whose fields are as they were shares the old one's storage. In the
 * others a value that doesn't fit its new type is only flagged, since a later step may replace or
 * remove it. */
void migrate_pools(Migration *migration);

/* Must come before any change to a pool of the new world, or the old world would change too. */
void migration_unshare(const Migration *migration, Pool *pool);

/* store_destroy in the new world, after unsharing the pools that it changes. */
void migration_destroy(const Migration *migration, uint32_t root);

/* Time, the generator, pending events and what each system remembers. */
void migrate_schedule(Migration *migration);

/* Parts of that. A wait keeps its length in seconds when the rate changes. The event is NULL if it
 * goes no further. */
int64_t migration_rescale(const Migration *migration, int64_t ticks);
Event *migration_convert_event(Migration *migration, const Event *old);
void migration_carry_filter(const Migration *migration, const ChangeFilter *old,
                            ChangeFilter *next);

/* For a switch: destroys the entities that aren't kept. */
void migrate_destroy_unkept(Migration *migration);

/* Runs the new formulas for each entity that they may treat differently. A failure is only noted,
 * since the edit may destroy that entity. The second reports those that are left, and is false if
 * there are any. */
void migrate_derivations(Migration *migration);
bool migration_check_derivations(Migration *migration);

/* Destroys and spawns entities, and removes and adds components. False after an error. */
bool migrate_structure(Migration *migration);

/* Brings edited values to the fields that aren't their entities' own. */
void migrate_values(Migration *migration);

void migrate_enabled(Migration *migration);

/* After the values, so that a link which the edit points elsewhere has lost nothing. */
void migrate_links(Migration *migration);

void migrate_tweens(Migration *migration);

/* Warns of each name that has gone where a like one has come, and shows the `was` to write. */
void migrate_suggest_renames(Migration *migration);

void migrate_check_values(Migration *migration);
void migrate_check_prefabs(Migration *migration);

#endif
