/* Applies a definition to a world. The result is a new world, built beside the old one, which is
 * not changed: that is what makes a reload all or nothing. The first load is a reload of nothing.
 */
#ifndef RELOAD_RELOAD_H
#define RELOAD_RELOAD_H

#include "instance/instance.h"

/* What goes on into a new world. */
typedef struct KeepSet {
    ARRAY(Entity) entities; /* With their descendants. */
    Bitset resources;       /* By index in the old catalog. */
    bool forgets;           /* The ids of remembered scenes are no longer held. */
    bool remembers;         /* Then those of the entities that aren't kept are. */
} KeepSet;

/* Marks the slots of the kept entities and their descendants, in an array with one for each slot.
 */
void keep_set_mark(const KeepSet *keep, const Store *store, bool *kept);

/* What a reload took away from the world. */
typedef struct Losses {
    bool values;   /* Its report warns that some were discarded. */
    bool anything; /* Those, or entities, components or events. */
} Losses;

typedef enum ReloadReason {
    REASON_NEW_WORLD, /* A first load, a restart or a switch. */
    REASON_EDIT,
    REASON_RESTORE, /* Of a save, or of a remembered scene. */
    REASON_REWIND,
} ReloadReason;

typedef struct ReloadRequest {
    Instance *old; /* NULL to start from nothing. */
    /* If set, only this much of `old` is kept, and time, events and systems start afresh. */
    const KeepSet *keep;
    const Definition *definition;
    const SpecList *specs;
    int64_t seed;   /* For a new world. */
    Losses *losses; /* Set on success. May be NULL. */
    ReloadReason reason;
} ReloadRequest;

/* The new world shares values with the old, and the storage of each pool that the edit doesn't
 * reach, so one of the two must be freed before either changes. NULL after reporting why it can't
 * be done. On success the diagnostics say what was done. */
Instance *reload_apply(Memory *memory, const ReloadRequest *request, Diagnostics *diagnostics);

/* For a switch to a remembered scene, whose save has been read into `saved`: restores that, and
 * brings in what `request` keeps. The result shares no pool, and `saved` is good only for freeing.
 */
Instance *reload_resume(Memory *memory, const ReloadRequest *request, const RememberedScene *scene,
                        Instance *saved, Diagnostics *diagnostics);

/* Whether a reload would take the field as changed at run time. */
bool reload_field_was_changed(const Instance *instance, const Pool *pool, uint32_t slot,
                              uint32_t field);

#endif
