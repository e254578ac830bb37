/* What is solid in all of a world's orthogonal maps. Nothing is built ahead: shapes are read from
 * the cells when they are asked for, so a map's size costs nothing. */
#ifndef MODULES_TILEMAP_SOLIDS_H
#define MODULES_TILEMAP_SOLIDS_H

#include "modules/tilemap/edits.h"

enum {
    MOST_CHANGED_AREAS = 32
};

/* Those who keep something that was made from the shapes. */
typedef enum SolidsReader {
    SOLIDS_FOR_PHYSICS,
    SOLIDS_FOR_PATHS,
    SOLIDS_READERS,
} SolidsReader;

/* They cover every shape that has come or gone. Their reader sets `count` to zero. */
typedef struct ChangedAreas {
    Bounds items[MOST_CHANGED_AREAS];
    uint32_t count;
} ChangedAreas;

/* A layer that may have solid tiles, a solid object, or a map. */
typedef struct Solid {
    LiveLayer live; /* For an object, its own entity with its layer. */
    const MapObject *object;
    Placement placement; /* An object's. */
    Bounds bounds;
} Solid;

typedef ARRAY(Solid) SolidList;

typedef struct Solids {
    const Edits *edits;
    const Pool *maps, *layers, *objects, *positions;
    bool has_solid_objects; /* Some map of the definition does. */
    SolidList all;          /* Those that are enabled: the layers, then the objects, by slot. */
    SolidList areas;        /* The orthogonal maps that are enabled. */
    SolidList spare;
    Bounds bounds; /* Around `all`. */
    bool has_other_maps;
    bool is_current;
    uint64_t turn, structure; /* When it was last brought up to date. */
    ChangedAreas changed[SOLIDS_READERS];
} Solids;

/* Classes and layers that don't count as solid. */
typedef struct Passable {
    const Variant *names;
    uint32_t count;
} Passable;

/* A square of a layer's cells, or one object: what the physics engine takes in at a time. */
typedef struct SolidPatch {
    Entity entity;
    CellIndex index;
    Bounds bounds;
} SolidPatch;

typedef struct SolidHit {
    Entity entity; /* Zero for no hit. */
    Crossing crossing;
} SolidHit;

typedef void (*SolidVisitor)(void *context, Entity entity, const Polygon *polygon);
typedef void (*PatchVisitor)(void *context, const SolidPatch *patch);

void solids_init(Solids *solids, const Edits *edits);
void solids_free(Solids *solids);

/* Call it before any of those below. As for world:near, objects count as being where they were at
 * the turn's first call. False when memory ran out. */
bool solids_update(Solids *solids);

/* Play has just set the cell. */
void solids_note_cell(Solids *solids, const LiveLayer *live, CellIndex at);

/* Visits each shape that touches the area, and perhaps some that are near it. */
void solids_each(const Solids *solids, Bounds area, Passable passable, SolidVisitor visit,
                 void *context);

void solids_each_patch(const Solids *solids, Bounds area, PatchVisitor visit, void *context);

/* Full cells are joined into boxes. It sets the patch's bounds, and visits nothing if its entity is
 * no longer solid. */
void solids_each_in_patch(const Solids *solids, SolidPatch *patch, SolidVisitor visit,
                          void *context);

#endif
