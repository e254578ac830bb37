/* Maps from Tiled and LDtk. A map's file is read with the scene's (import/), and becomes bodies
 * (bodies.h) and a Map that their blueprints point to. The instance adds what play has changed. */
#ifndef MODULES_TILEMAP_TILEMAP_H
#define MODULES_TILEMAP_TILEMAP_H

#include "modules/tilemap/draw.h"
#include "modules/tilemap/paths.h"

typedef struct Tilemaps {
    Edits edits; /* First, for EDITS_TABLE. */
    Solids solids;
    Paths paths;
    MapPainter painter;
    ARRAY(const Map *) maps; /* All of the definition's. */
    IdMap checked_names;     /* Hashes of what `through` has been given. */
} Tilemaps;

extern const Module TILEMAP_MODULE;
extern const ModuleFunction TILEMAP_FUNCTIONS[];

/* For another module. NULL in a scene that doesn't use this one. */
Solids *tilemap_solids(const ModuleContext *context);

#endif
