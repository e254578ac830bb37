#include "modules/tilemap/solids.h"

#include "ecs/enabled.h"
#include "modules/transform_fields.h"

#include <string.h>

enum {
    PATCH_SHIFT = 4,
    PATCH_SIDE = 1 << PATCH_SHIFT,
};

/* What is solid of one cell. */
typedef struct CellShape {
    bool is_full;
    TileRef tile; /* If its own shapes are. */
} CellShape;

static void note_change(Solids *solids, Bounds area)
{
    for (SolidsReader reader = 0; reader < SOLIDS_READERS; reader++) {
        ChangedAreas *changed = &solids->changed[reader];
        if (changed->count < MOST_CHANGED_AREAS) {
            changed->items[changed->count++] = area;
        } else {
            changed->items[changed->count - 1] =
                bounds_union(changed->items[changed->count - 1], area);
        }
    }
}

void solids_init(Solids *solids, const Edits *edits)
{
    const ModuleContext *context = edits->context;
    *solids = (Solids){.edits = edits,
                       .maps = module_pool(context, "Tilemap"),
                       .layers = module_pool(context, "TileLayer"),
                       .objects = module_pool(context, "MapObject"),
                       .positions = module_pool(context, "Position")};
    note_change(solids, BOUNDS_EVERYWHERE);
}

void solids_free(Solids *solids)
{
    mem_free(solids->all.items);
    mem_free(solids->areas.items);
    mem_free(solids->spare.items);
}

/* What a cell's shapes can cover, from its top left. */
static Bounds reach_of(const LiveLayer *live)
{
    return bounds_union(live->map->shape_reach, (Bounds){{0, 0}, live->layer->lattice.cell});
}

static Bounds bounds_of_cells(const LiveLayer *live, CellBox box)
{
    const Lattice *lattice = &live->layer->lattice;
    Bounds reach = reach_of(live);
    Point first = lattice_corner(lattice, box.left, box.top);
    Point last = lattice_corner(lattice, box.right - 1, box.bottom - 1);
    return (Bounds){{first.x + reach.least.x, first.y + reach.least.y},
                    {last.x + reach.most.x, last.y + reach.most.y}};
}

static CellBox cells_reaching(const LiveLayer *live, Bounds area)
{
    const Lattice *lattice = &live->layer->lattice;
    Bounds reach = reach_of(live);
    Bounds wider = {
        {area.least.x - (reach.most.x - lattice->cell.x) - POLYGON_SLACK,
         area.least.y - (reach.most.y - lattice->cell.y) - POLYGON_SLACK},
        {area.most.x - reach.least.x + POLYGON_SLACK, area.most.y - reach.least.y + POLYGON_SLACK}};
    return cell_box_intersection(lattice_cells_in(lattice, wider), live_layer_box(live));
}

static const Store *store_of(const Solids *solids)
{
    return &solids->edits->context->world->store;
}

static bool gather_layers(Solids *solids, SolidList *list)
{
    const Store *store = store_of(solids);
    BITSET_EACH (slot, &solids->layers->present) {
        LiveLayer live = edits_find_layer(solids->edits, store_entity(store, slot));
        if (!live.layer || enabled_is_hidden(store, slot) || !map_layer_may_be_solid(live.layer) ||
            cell_box_is_empty(live_layer_box(&live))) {
            continue;
        }
        Solid solid = {live, .bounds = bounds_of_cells(&live, live_layer_box(&live))};
        if (!ARRAY_PUSH(store->memory, *list, solid)) {
            return false;
        }
    }
    return true;
}

static bool gather_objects(Solids *solids, SolidList *list)
{
    const Store *store = store_of(solids);
    BITSET_EACH (slot, &solids->objects->present) {
        const MapPart *part = edits_part_of(solids->edits, slot);
        if (!part || !part->object || !part->object->is_solid ||
            !enabled_has(store, solids->positions, slot)) {
            continue;
        }
        Value at[POSITION_FIELDS];
        field_layout_read(POSITION_LAYOUT, solids->positions, slot, at);
        double x = at[POSITION_X].real;
        double y = at[POSITION_Y].real;
        double radius = part->object->radius + POLYGON_SLACK;
        Solid solid = {
            {.entity = store_entity(store, slot), .map = part->map, .layer = part->layer},
            part->object,
            {{x, y}, {1, 1}, at[POSITION_ANGLE].real},
            {{x - radius, y - radius}, {x + radius, y + radius}}};
        if (isfinite(x + y + solid.placement.angle) && !ARRAY_PUSH(store->memory, *list, solid)) {
            return false;
        }
    }
    return true;
}

static bool gather_maps(Solids *solids)
{
    const Store *store = store_of(solids);
    solids->areas.count = 0;
    solids->has_other_maps = false;
    BITSET_EACH (slot, &solids->maps->present) {
        const MapPart *part = edits_part_of(solids->edits, slot);
        if (!part || enabled_is_hidden(store, slot)) {
            continue;
        }
        const Map *map = part->map;
        if (map->lattice.orientation != ORIENTATION_ORTHOGONAL) {
            solids->has_other_maps = true;
            continue;
        }
        Solid area = {{store_entity(store, slot), .map = map},
                      .bounds = lattice_bounds(&map->lattice, map->box)};
        if (!ARRAY_PUSH(store->memory, solids->areas, area)) {
            return false;
        }
    }
    return true;
}

/* Where it is in the order of `all`. */
static uint64_t rank_of(Entity entity, bool is_object)
{
    return (uint64_t)is_object << 32 | entity_slot(entity);
}

static uint64_t rank_at(const SolidList *list, uint32_t index)
{
    if (index >= list->count) {
        return UINT64_MAX;
    }
    return rank_of(list->items[index].live.entity, list->items[index].object != NULL);
}

static bool is_unmoved(const Solid *old, const Solid *next)
{
    const Placement *a = &old->placement;
    const Placement *b = &next->placement;
    return old->live.entity == next->live.entity && a->at.x == b->at.x && a->at.y == b->at.y &&
           a->angle == b->angle;
}

static void note_differences(Solids *solids, const SolidList *old, const SolidList *next)
{
    for (uint32_t i = 0, j = 0; i < old->count || j < next->count;) {
        bool takes_old = rank_at(old, i) <= rank_at(next, j);
        bool takes_next = rank_at(next, j) <= rank_at(old, i);
        bool is_same = takes_old && takes_next && is_unmoved(&old->items[i], &next->items[j]);
        if (takes_old && !is_same) {
            note_change(solids, old->items[i].bounds);
        }
        if (takes_next && !is_same) {
            note_change(solids, next->items[j].bounds);
        }
        i += takes_old;
        j += takes_next;
    }
}

bool solids_update(Solids *solids)
{
    const World *world = solids->edits->context->world;
    if (solids->is_current && solids->structure == world->store.structure_version &&
        (solids->turn == world->turn_number || !solids->has_solid_objects)) {
        return true;
    }
    SolidList next = solids->spare;
    next.count = 0;
    solids->is_current = gather_maps(solids) && gather_layers(solids, &next) &&
                         (!solids->has_solid_objects || gather_objects(solids, &next));
    solids->spare = next;
    if (!solids->is_current) {
        return false;
    }
    note_differences(solids, &solids->all, &next);
    solids->spare = solids->all;
    solids->all = next;
    solids->bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < next.count; i++) {
        solids->bounds = bounds_union(solids->bounds, next.items[i].bounds);
    }
    solids->turn = world->turn_number;
    solids->structure = world->store.structure_version;
    return true;
}

void solids_note_cell(Solids *solids, const LiveLayer *live, CellIndex at)
{
    if (!map_layer_may_be_solid(live->layer)) {
        return;
    }
    note_change(solids,
                bounds_of_cells(live, (CellBox){at.column, at.row, at.column + 1, at.row + 1}));
    /* The layer has its first change, or may have grown. */
    solids->is_current &= live->edits && !live->layer->is_infinite;
}

static bool names(Passable passable, const char *name)
{
    for (uint32_t i = 0; *name && i < passable.count; i++) {
        if (strcmp(passable.names[i].string, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool passes_over(Passable passable, const Solid *solid)
{
    for (const MapLayer *layer = solid->live.layer; layer; layer = layer->group) {
        if (names(passable, layer->name) || names(passable, layer->class)) {
            return true;
        }
    }
    return solid->object && names(passable, solid->object->class);
}

static CellShape shape_of(const MapLayer *layer, uint32_t cell, Passable passable)
{
    TileRef tile = cell != 0 ? map_find_tile(layer->tilesets, cell) : (TileRef){0};
    const Tile *details = tile.tileset ? map_tile_details(tile) : NULL;
    if (!details || names(passable, details->class)) {
        return (CellShape){0};
    }
    if (details->shapes.count > 0) {
        return (CellShape){.tile = tile};
    }
    return (CellShape){.is_full =
                           map_layer_makes_solid(layer, details->class, cell & CELL_TILE_MASK)};
}

static void visit_placed(const Solid *solid, const PolygonList *shapes, const Placement *placement,
                         SolidVisitor visit, void *context)
{
    for (uint32_t i = 0; i < shapes->count; i++) {
        Polygon placed = polygon_placed(&shapes->items[i], placement);
        visit(context, solid->live.entity, &placed);
    }
}

static void visit_box(const Solid *solid, CellBox box, SolidVisitor visit, void *context)
{
    Polygon polygon = polygon_of_bounds(lattice_bounds(&solid->live.layer->lattice, box));
    visit(context, solid->live.entity, &polygon);
}

/* Visits the shapes of the cell's tile. True if the cell is full instead. */
static bool visit_cell(const Solid *solid, CellIndex at, Passable passable, SolidVisitor visit,
                       void *context)
{
    const MapLayer *layer = solid->live.layer;
    uint32_t cell = live_layer_get(&solid->live, at.column, at.row);
    CellShape shape = shape_of(layer, cell, passable);
    if (shape.tile.tileset) {
        Placement placement =
            map_place_tile(&layer->lattice, lattice_corner(&layer->lattice, at.column, at.row),
                           shape.tile.tileset, map_tile_picture(shape.tile).source_rect, cell);
        visit_placed(solid, &map_tile_details(shape.tile)->shapes, &placement, visit, context);
    }
    return shape.is_full;
}

void solids_each(const Solids *solids, Bounds area, Passable passable, SolidVisitor visit,
                 void *context)
{
    for (uint32_t i = 0; i < solids->all.count; i++) {
        const Solid *solid = &solids->all.items[i];
        if (!bounds_meet(solid->bounds, area) || passes_over(passable, solid)) {
            continue;
        }
        if (solid->object) {
            visit_placed(solid, &solid->object->shapes, &solid->placement, visit, context);
            continue;
        }
        CellBox box = cells_reaching(&solid->live, area);
        for (int32_t row = box.top; row < box.bottom; row++) {
            for (int32_t column = box.left; column < box.right; column++) {
                if (visit_cell(solid, (CellIndex){column, row}, passable, visit, context)) {
                    visit_box(solid, (CellBox){column, row, column + 1, row + 1}, visit, context);
                }
            }
        }
    }
}

static int32_t patch_of(int32_t cell)
{
    return (cell - (int32_t)((uint32_t)cell % PATCH_SIDE)) / PATCH_SIDE;
}

static CellBox cells_of_patch(CellIndex index)
{
    return (CellBox){index.column * PATCH_SIDE, index.row * PATCH_SIDE,
                     (index.column + 1) * PATCH_SIDE, (index.row + 1) * PATCH_SIDE};
}

void solids_each_patch(const Solids *solids, Bounds area, PatchVisitor visit, void *context)
{
    for (uint32_t i = 0; i < solids->all.count; i++) {
        const Solid *solid = &solids->all.items[i];
        if (!bounds_meet(solid->bounds, area)) {
            continue;
        }
        CellBox box = solid->object ? (CellBox){0, 0, 1, 1} : cells_reaching(&solid->live, area);
        for (int32_t row = patch_of(box.top); row <= patch_of(box.bottom - 1); row++) {
            for (int32_t x = patch_of(box.left); x <= patch_of(box.right - 1); x++) {
                visit(context, &(SolidPatch){.entity = solid->live.entity, .index = {x, row}});
            }
        }
    }
}

static const Solid *find_solid(const Solids *solids, Entity entity)
{
    for (int is_object = 0; is_object < 2; is_object++) {
        uint32_t low = 0;
        for (uint32_t high = solids->all.count; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (rank_at(&solids->all, middle) < rank_of(entity, is_object)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (low < solids->all.count && solids->all.items[low].live.entity == entity) {
            return &solids->all.items[low];
        }
    }
    return NULL;
}

/* `rows` has a bit for each full cell. Each run grows down through the rows that have the same
 * run, so a floor's top has no seam that the patch doesn't force. */
static void visit_boxes(const Solid *solid, CellBox patch, uint32_t *rows, SolidVisitor visit,
                        void *context)
{
    for (int32_t top = 0; top < PATCH_SIDE; top++) {
        while (rows[top] != 0) {
            uint32_t left = ctz64(rows[top]);
            uint32_t width = ctz64(~(uint64_t)(rows[top] >> left));
            uint32_t run = ((1U << width) - 1) << left;
            uint32_t with_ends = run | run << 1 | run >> 1;
            int32_t bottom = top;
            for (; bottom < PATCH_SIDE && (rows[bottom] & with_ends) == run; bottom++) {
                rows[bottom] &= ~run;
            }
            visit_box(solid,
                      (CellBox){patch.left + (int32_t)left, patch.top + top,
                                patch.left + (int32_t)(left + width), patch.top + bottom},
                      visit, context);
        }
    }
}

void solids_each_in_patch(const Solids *solids, SolidPatch *patch, SolidVisitor visit,
                          void *context)
{
    const Solid *solid = find_solid(solids, patch->entity);
    if (!solid) {
        patch->bounds = BOUNDS_EMPTY;
        return;
    }
    if (solid->object) {
        patch->bounds = solid->bounds;
        visit_placed(solid, &solid->object->shapes, &solid->placement, visit, context);
        return;
    }
    CellBox whole = cells_of_patch(patch->index);
    CellBox box = cell_box_intersection(whole, live_layer_box(&solid->live));
    uint32_t rows[PATCH_SIDE] = {0};
    patch->bounds = bounds_of_cells(&solid->live, whole);
    for (int32_t row = box.top; row < box.bottom; row++) {
        for (int32_t column = box.left; column < box.right; column++) {
            bool is_full =
                visit_cell(solid, (CellIndex){column, row}, (Passable){0}, visit, context);
            rows[row - whole.top] |= (uint32_t)is_full << (column - whole.left);
        }
    }
    visit_boxes(solid, whole, rows, visit, context);
}
