#include "runtime/window/trail.h"

#include "runtime/history/edits.h"

static const uint32_t NOW_COLOR = 0xff7a00ff;
static const uint32_t BEFORE_COLOR = 0x6e6e6eff;
static const double THICKNESS = 4; /* On the screen. */

/* Of the view's width. More than that in one step is a teleport, which gets no line. */
static const double LONGEST_STRIDE = 1.0 / 8;

void trail_free(Trail *trail)
{
    mem_free(trail->points.items);
    *trail = (Trail){0};
}

/* With no schema if the definition has no such number. */
static FieldRef find_coordinate(const Definition *definition, const char *name)
{
    const Schema *schema =
        catalog_find(&definition->catalog, SCHEMA_COMPONENT, "Position", strlen("Position"));
    uint32_t field = schema ? type_find_field(&schema->record, name, strlen(name)) : NOT_FOUND;
    if (field == NOT_FOUND || !kind_is_real(schema->record.fields[field].type->kind)) {
        return (FieldRef){0};
    }
    return (FieldRef){schema, field};
}

static bool peek_position(const Snapshot *snapshot, Entity entity, Point *out)
{
    FieldRef across = find_coordinate(snapshot_definition(snapshot), "x");
    FieldRef down = find_coordinate(snapshot_definition(snapshot), "y");
    Value x;
    Value y;
    if (!across.schema || !down.schema || !snapshot_peek(snapshot, entity, across, &x) ||
        !snapshot_peek(snapshot, entity, down, &y)) {
        return false;
    }
    *out = (Point){x.real, y.real};
    return true;
}

static void fill_from_snapshots(Trail *trail, const tess_world *world)
{
    const Keyframes *keyframes = &world->history.keyframes;
    const Definition *judged = NULL;
    bool is_earlier = false;
    for (const Keyframe *keyframe = keyframes_next_live(keyframes, trail->first - 1); keyframe;
         keyframe = keyframes_next_live(keyframes, keyframe->place)) {
        Point at;
        if (keyframe->era != trail->era || !peek_position(keyframe->snapshot, trail->entity, &at)) {
            continue;
        }
        if (snapshot_definition(keyframe->snapshot) != judged) {
            judged = snapshot_definition(keyframe->snapshot);
            is_earlier = edits_between(judged, world->current.definition);
        }
        trail->points.items[keyframe->place - trail->first] =
            (TrailPoint){at, at, .has_now = !is_earlier, .has_before = is_earlier};
        trail->is_whole = !is_earlier;
    }
}

void trail_follow(Trail *trail, tess_world *world, Entity entity)
{
    const History *history = &world->history;
    int64_t end = history_end(history);
    if (entity == trail->entity && trail->first + trail->points.count == end + 1) {
        return;
    }
    trail_free(trail);
    int64_t first = history->keyframes.first;
    if (entity == 0 || !ARRAY_RESERVE(&world->memory, trail->points, (size_t)(end + 1 - first))) {
        return;
    }
    trail->entity = entity;
    trail->era = history->era;
    trail->first = first;
    trail->points.count = (uint32_t)(end + 1 - first);
    fill_from_snapshots(trail, world);
    trail_record(trail, world);
}

void trail_record(Trail *trail, const tess_world *world)
{
    int64_t index = world->history.place - trail->first;
    if (index < 0 || index >= trail->points.count) {
        return;
    }
    const Store *store = runtime_store(world);
    FieldRef across = find_coordinate(world->current.definition, "x");
    FieldRef down = find_coordinate(world->current.definition, "y");
    const Pool *pool = across.schema && down.schema ? store_pool(store, across.schema) : NULL;
    uint32_t slot = entity_slot(trail->entity);
    TrailPoint *point = &trail->points.items[index];
    point->has_now = pool && world->history.era == trail->era &&
                     store_alive(store, trail->entity) && pool_has(pool, slot);
    if (point->has_now) {
        point->now =
            (Point){pool_get(pool, slot, across.field).real, pool_get(pool, slot, down.field).real};
    }
    trail->is_whole |= index + 1 == trail->points.count;
}

void trail_note_edit(Trail *trail)
{
    for (uint32_t i = 0; i < trail->points.count; i++) {
        TrailPoint *point = &trail->points.items[i];
        if (trail->is_whole) {
            point->before = point->now;
            point->has_before = point->has_now;
        }
        point->has_now = false;
    }
    trail->is_whole = false;
}

static void draw_path(const Trail *trail, uint32_t first, bool is_earlier, DrawList *draw_list)
{
    DrawCommand style = {.color = is_earlier ? BEFORE_COLOR : NOW_COLOR};
    double zoom = draw_list->transform.zoom;
    uint32_t last = NOT_FOUND;
    Point from = {0};
    for (uint32_t i = first; i < trail->points.count; i++) {
        const TrailPoint *point = &trail->points.items[i];
        if (!(is_earlier ? point->has_before : point->has_now)) {
            continue;
        }
        Point to = is_earlier ? point->before : point->now;
        double length = hypot(to.x - from.x, to.y - from.y) * zoom;
        if (last != NOT_FOUND && length > 0 &&
            length <= LONGEST_STRIDE * draw_list->width * (i - last)) {
            draw_list_add_line(draw_list, style, from, to, THICKNESS / zoom);
        }
        from = to;
        last = i;
    }
}

void trail_draw(const Trail *trail, int64_t from, DrawList *draw_list)
{
    uint32_t first = from > trail->first ? (uint32_t)(from - trail->first) : 0;
    if (draw_list->transform.zoom > 0) {
        draw_path(trail, first, true, draw_list);
        draw_path(trail, first, false, draw_list);
    }
}
