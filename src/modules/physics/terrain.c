/* The world is cut into square regions. Once a body has been in one, the engine has every patch
 * that meets it. A patch that may have changed is hashed, and made again only if it has, so a
 * reload that leaves the map alone disturbs no body. */
#include "modules/physics/terrain.h"

#include "base/hash.h"
#include "ecs/enabled.h"
#include "modules/physics/colliders.h"
#include "modules/tilemap/sweep.h"
#include "modules/tilemap/tilemap.h"

#include <string.h>

_Static_assert((int)POLYGON_CORNERS <= (int)MAX_CORNERS, "the engine takes any of a map's shapes");

/* In metres. */
static const double REGION_SIDE = 8;
static const double MARGIN = 2.5; /* The engine moves nothing more than 2 in a step. */

typedef struct TerrainPatch {
    SolidPatch patch;
    uint64_t hash;
    bool is_terrain;  /* What its entity was when it was last looked at. */
    EngineBody *body; /* NULL if it has no shapes. */
} TerrainPatch;

struct Terrain {
    ARRAY(TerrainPatch) patches;
    IdMap patch_positions;
    ARRAY(CellIndex) regions;
    IdMap region_positions;
    ShapeSpec style;
    uint64_t structure_seen;
};

typedef struct PatchBuilder {
    Physics *physics;
    TerrainPatch *patch;
    Point origin;
} PatchBuilder;

void terrain_free(Terrain *terrain)
{
    if (terrain) {
        mem_free(terrain->patches.items);
        idmap_free(&terrain->patch_positions);
        mem_free(terrain->regions.items);
        idmap_free(&terrain->region_positions);
        mem_free(terrain);
    }
}

static void remove_body(Simulation *simulation, TerrainPatch *patch)
{
    if (patch->body) {
        engine_body_destroy(simulation->engine, patch->body);
        patch->body = NULL;
    }
}

void terrain_drop(Simulation *simulation)
{
    Terrain *terrain = simulation->terrain;
    for (uint32_t i = 0; terrain && i < terrain->patches.count; i++) {
        remove_body(simulation, &terrain->patches.items[i]);
    }
    terrain_free(terrain);
    simulation->terrain = NULL;
    simulation->terrain_layer = 0;
}

/* An object with a Body or a Collider collides as those say. */
static bool is_terrain(const Physics *physics, Entity entity)
{
    uint32_t slot = entity_slot(entity);
    return !pool_has(physics->pools.collider, slot) && !pool_has(physics->pools.body, slot);
}

bool terrain_has(const Physics *physics, Entity entity)
{
    const Store *store = physics->pools.store;
    return physics->solids && store_alive(store, entity) &&
           !enabled_is_hidden(store, entity_slot(entity)) && is_terrain(physics, entity) &&
           edits_part_of(physics->solids->edits, entity_slot(entity));
}

/* Corners that the engine can't tell apart become one. False if that leaves no shape. */
static bool to_geometry(const Polygon *polygon, Point origin, double scale, ShapeGeometry *out)
{
    const double nearest = SMALLEST / 10;
    *out = (ShapeGeometry){0};
    for (uint32_t i = 0; i < polygon->count; i++) {
        Point at = polygon->corners[i];
        Point next = polygon->corners[(i + 1) % polygon->count];
        if (!(fmax(fabs(at.x), fabs(at.y)) < FARTHEST * scale)) {
            return false;
        }
        if (hypot(next.x - at.x, next.y - at.y) >= nearest * scale) {
            out->corners[out->corner_count++] =
                (Vector){(float)((at.x - origin.x) / scale), (float)((at.y - origin.y) / scale)};
        }
    }
    return out->corner_count >= 3;
}

static void add_shape(void *context, Entity entity, const Polygon *polygon)
{
    PatchBuilder *builder = context;
    Simulation *simulation = builder->physics->simulation;
    TerrainPatch *patch = builder->patch;
    ShapeSpec spec = simulation->terrain->style;
    spec.tag = entity;
    if (!patch->body) {
        builder->origin = polygon->corners[0];
    }
    if (!to_geometry(polygon, builder->origin, simulation->scale, &spec.geometry)) {
        return;
    }
    if (!patch->body) {
        Vector at = simulation_metres(simulation, builder->origin.x, builder->origin.y);
        patch->body = engine_body_create(simulation->engine, &(BodySpec){.type = BODY_STATIC},
                                         (BodyPose){at.x, at.y, 0}, 0);
    }
    if (!patch->body || !engine_shape_create(patch->body, &spec)) {
        builder->physics->out_of_memory = true;
    }
}

static void hash_shape(void *context, Entity entity, const Polygon *polygon)
{
    (void)entity;
    uint64_t *hash = context;
    *hash = hash_bytes(*hash, (const char *)polygon->corners, polygon->count * sizeof(Point));
}

static void refresh(Physics *physics, const Solids *solids, TerrainPatch *patch)
{
    uint64_t hash = 0;
    solids_each_in_patch(solids, &patch->patch, hash_shape, &hash);
    patch->is_terrain = is_terrain(physics, patch->patch.entity);
    if (!patch->is_terrain) {
        hash = 0;
    }
    if (hash == patch->hash) {
        return;
    }
    remove_body(physics->simulation, patch);
    patch->hash = hash;
    if (hash != 0) {
        solids_each_in_patch(solids, &patch->patch, add_shape,
                             &(PatchBuilder){.physics = physics, .patch = patch});
    }
}

static uint64_t key_of(uint64_t seed, CellIndex index)
{
    return hash_word(hash_word(0, seed),
                     (uint64_t)(uint32_t)index.column << 32 | (uint32_t)index.row) |
           1;
}

static void take_patch(void *instance, const SolidPatch *found)
{
    Physics *physics = instance;
    Terrain *terrain = physics->simulation->terrain;
    Memory *memory = physics->context->memory;
    uint64_t key = key_of(found->entity, found->index);
    uint32_t position = idmap_get(&terrain->patch_positions, key);
    if (position == 0) {
        position = terrain->patches.count + 1;
        if (!ARRAY_RESERVE(memory, terrain->patches, position) ||
            !idmap_put(&terrain->patch_positions, memory, key, position)) {
            physics->out_of_memory = true;
            return;
        }
        terrain->patches.items[terrain->patches.count++] = (TerrainPatch){.patch = *found};
        terrain->patches.items[position - 1].patch.bounds = BOUNDS_EMPTY;
    }
    /* One that has bounds is kept up to date through those. */
    TerrainPatch *patch = &terrain->patches.items[position - 1];
    if (patch->patch.bounds.least.x > patch->patch.bounds.most.x) {
        refresh(physics, physics->solids, patch);
    }
}

static Bounds bounds_of_region(const Simulation *simulation, CellIndex region)
{
    double side = REGION_SIDE * simulation->scale;
    return (Bounds){{region.column * side, region.row * side},
                    {(region.column + 1) * side, (region.row + 1) * side}};
}

static bool meets_any(const ChangedAreas *changed, Bounds bounds)
{
    for (uint32_t i = 0; i < changed->count; i++) {
        if (bounds_meet(changed->items[i], bounds)) {
            return true;
        }
    }
    return false;
}

static void take_changes(Physics *physics, const ChangedAreas *changed)
{
    Terrain *terrain = physics->simulation->terrain;
    for (uint32_t i = 0; i < terrain->patches.count; i++) {
        if (meets_any(changed, terrain->patches.items[i].patch.bounds)) {
            refresh(physics, physics->solids, &terrain->patches.items[i]);
        }
    }
    for (uint32_t i = 0; i < terrain->regions.count; i++) {
        Bounds region = bounds_of_region(physics->simulation, terrain->regions.items[i]);
        if (meets_any(changed, region)) {
            solids_each_patch(physics->solids, region, take_patch, physics);
        }
    }
}

static void look_for_new_colliders(Physics *physics)
{
    Terrain *terrain = physics->simulation->terrain;
    uint64_t structure = physics->pools.store->structure_version;
    if (!physics->solids->has_solid_objects || terrain->structure_seen == structure) {
        return;
    }
    for (uint32_t i = 0; i < terrain->patches.count; i++) {
        TerrainPatch *patch = &terrain->patches.items[i];
        if (patch->is_terrain != is_terrain(physics, patch->patch.entity)) {
            refresh(physics, physics->solids, patch);
        }
    }
    terrain->structure_seen = structure;
}

/* A map's shapes are like a Collider with every default. */
static bool create_terrain(Physics *physics)
{
    Simulation *simulation = physics->simulation;
    const Value *defaults = physics->pools.collider->schema->defaults;
    simulation->terrain = mem_zeroed(physics->context->memory, 1, sizeof(Terrain));
    if (!simulation->terrain) {
        return false;
    }
    simulation->terrain_layer = colliders_layer_bit(simulation, defaults[COLLIDER_LAYER].text);
    simulation->terrain->style = (ShapeSpec){.friction = (float)defaults[COLLIDER_FRICTION].real,
                                             .is_terrain = true,
                                             .layer = simulation->terrain_layer,
                                             .mask = UINT64_MAX};
    return true;
}

void terrain_sync(Physics *physics)
{
    Simulation *simulation = physics->simulation;
    if (!physics->solids || simulation->scale == 0) {
        terrain_drop(simulation);
        return;
    }
    if (!solids_update(physics->solids) || (!simulation->terrain && !create_terrain(physics))) {
        physics->out_of_memory = true;
        return;
    }
    ChangedAreas *changed = &physics->solids->changed[SOLIDS_FOR_PHYSICS];
    if (changed->count > 0) {
        take_changes(physics, changed);
        changed->count = 0;
    }
    look_for_new_colliders(physics);
}

static void enter_region(Physics *physics, CellIndex region)
{
    Terrain *terrain = physics->simulation->terrain;
    Memory *memory = physics->context->memory;
    uint64_t key = key_of(0, region);
    if (idmap_get(&terrain->region_positions, key)) {
        return;
    }
    solids_each_patch(physics->solids, bounds_of_region(physics->simulation, region), take_patch,
                      physics);
    if (!ARRAY_RESERVE(memory, terrain->regions, (size_t)terrain->regions.count + 1) ||
        !idmap_put(&terrain->region_positions, memory, key, 1)) {
        physics->out_of_memory = true;
        return;
    }
    terrain->regions.items[terrain->regions.count++] = region;
}

/* A body that is far from every map enters no region, so one that falls for ever costs nothing. */
static void surround_box(Physics *physics, Vector least, Vector most)
{
    const Solids *solids = physics->solids;
    double scale = physics->simulation->scale;
    const Lattice regions = {.cell = {REGION_SIDE * scale, REGION_SIDE * scale}};
    Bounds area = {{(least.x - MARGIN) * scale, (least.y - MARGIN) * scale},
                   {(most.x + MARGIN) * scale, (most.y + MARGIN) * scale}};
    if (!bounds_meet(area, solids->bounds)) {
        return;
    }
    CellBox box = cell_box_intersection(lattice_cells_in(&regions, area),
                                        lattice_cells_in(&regions, solids->bounds));
    for (int32_t row = box.top; row < box.bottom; row++) {
        for (int32_t column = box.left; column < box.right; column++) {
            enter_region(physics, (CellIndex){column, row});
        }
    }
}

void terrain_surround(Physics *physics, EngineBody *body)
{
    Vector least;
    Vector most;
    if (physics->simulation->terrain && !physics->out_of_memory &&
        engine_body_box(body, &least, &most)) {
        surround_box(physics, least, most);
    }
}

void terrain_surround_movers(Physics *physics)
{
    Simulation *simulation = physics->simulation;
    if (!simulation->terrain) {
        return;
    }
    SLOT_SET_EACH (slot, &simulation->moving) {
        const BodyRecord *body = records_find(&simulation->bodies, slot);
        if (body->handle) {
            terrain_surround(physics, body->handle);
        }
    }
}

typedef struct Query {
    Physics *physics;
    TerrainFilter wants;
    const ShapeGeometry *geometry;
    TagVisitor visit;
    void *context;
} Query;

static bool begin_query(Physics *physics)
{
    bool is_ready = physics->solids && solids_update(physics->solids);
    physics->out_of_memory |= physics->solids && !is_ready;
    return is_ready;
}

static bool is_wanted(void *context, Entity entity)
{
    const Query *query = context;
    return is_terrain(query->physics, entity) && query->wants(query->context, entity);
}

RayHit terrain_raycast(Physics *physics, const double from[2], const double to[2],
                       TerrainFilter wants, void *context)
{
    if (!begin_query(physics)) {
        return (RayHit){0};
    }
    Query query = {physics, wants, .context = context};
    SolidHit hit = sweep_line(physics->solids, (Point){from[0], from[1]}, (Point){to[0], to[1]},
                              (Passable){0}, (SolidFilter){is_wanted, &query});
    return (RayHit){hit.entity,
                    {(float)hit.crossing.normal.x, (float)hit.crossing.normal.y},
                    (float)hit.crossing.fraction};
}

static void test_overlap(void *context, Entity entity, const Polygon *polygon)
{
    const Query *query = context;
    ShapeGeometry shape;
    if (is_terrain(query->physics, entity) &&
        to_geometry(polygon, (Point){0}, query->physics->simulation->scale, &shape) &&
        engine_geometries_overlap(query->geometry, &shape)) {
        query->visit(query->context, entity);
    }
}

void terrain_overlap(Physics *physics, const ShapeGeometry *geometry, TagVisitor visit,
                     void *context)
{
    if (!begin_query(physics)) {
        return;
    }
    double scale = physics->simulation->scale;
    Point reach = {geometry->radius, geometry->radius};
    for (uint32_t i = 0; i < geometry->corner_count; i++) {
        reach = (Point){fmax(reach.x, fabsf(geometry->corners[i].x)),
                        fmax(reach.y, fabsf(geometry->corners[i].y))};
    }
    Point centre = {geometry->centre.x, geometry->centre.y};
    Bounds area = {{(centre.x - reach.x) * scale, (centre.y - reach.y) * scale},
                   {(centre.x + reach.x) * scale, (centre.y + reach.y) * scale}};
    solids_each(physics->solids, area, (Passable){0}, test_overlap,
                &(Query){physics, NULL, geometry, visit, context});
}
