/* The solid parts of maps, as static shapes. The engine is given them a patch at a time, when a
 * moving body first comes near, so a map costs as much as has been visited. */
#ifndef MODULES_PHYSICS_TERRAIN_H
#define MODULES_PHYSICS_TERRAIN_H

#include "modules/physics/simulation.h"

/* Takes in what has changed in the maps. */
void terrain_sync(Physics *physics);

/* Makes sure of all that the body can touch in a step, or that any moving body can. */
void terrain_surround(Physics *physics, EngineBody *body);
void terrain_surround_movers(Physics *physics);

/* Whether the engine's shapes for the entity are a map's. */
bool terrain_has(const Physics *physics, Entity entity);

typedef bool (*TerrainFilter)(void *context, Entity entity);

/* Queries read the maps themselves, and not the engine's part of them. Points are in pixels, and a
 * tag of zero is no hit. */
RayHit terrain_raycast(Physics *physics, const double from[2], const double to[2],
                       TerrainFilter wants, void *context);
void terrain_overlap(Physics *physics, const ShapeGeometry *geometry, TagVisitor visit,
                     void *context);

/* Forgets it all, as when the scale changes. */
void terrain_drop(Simulation *simulation);
void terrain_free(Terrain *terrain);

#endif
