/* Draws the physics module's colliders, and what is solid in maps, into the view's draw list. */
#include "modules/physics/physics.h"
#include "modules/tilemap/tilemap.h"
#include "runtime/window/frames.h"

static const uint32_t MOVING_COLOR = 0x00ff00ff;
static const uint32_t STATIC_COLOR = 0x00ffffff;
static const uint32_t SENSOR_COLOR = 0xffff00ff;
static const double THICKNESS = 2; /* On the screen, whatever the zoom. */

static Point corner_of(const Outline *outline, uint32_t index)
{
    const double *corner = outline->corners[index % outline->corner_count];
    return (Point){corner[0], corner[1]};
}

static uint32_t color_of(const Outline *outline)
{
    if (outline->sensor) {
        return SENSOR_COLOR;
    }
    return outline->is_static ? STATIC_COLOR : MOVING_COLOR;
}

static void add_outline(void *context, const Outline *outline)
{
    DrawList *draw_list = context;
    double thickness = THICKNESS / draw_list->transform.zoom;
    DrawCommand style = {
        .color = color_of(outline), .layer = INT64_MAX, .at = {outline->x, outline->y}};
    if (outline->corner_count == 0) {
        draw_list_add_ring(draw_list, style, outline->radius, thickness);
    }
    for (uint32_t i = 0; i < outline->corner_count; i++) {
        draw_list_add_line(draw_list, style, corner_of(outline, i), corner_of(outline, i + 1),
                           thickness);
    }
}

static void add_polygon(void *draw_list, Entity entity, const Polygon *polygon)
{
    (void)entity;
    Outline outline = {.corner_count = polygon->count, .is_static = true};
    for (uint32_t i = 0; i < polygon->count; i++) {
        outline.corners[i][0] = polygon->corners[i].x;
        outline.corners[i][1] = polygon->corners[i].y;
    }
    add_outline(draw_list, &outline);
}

static void add_maps(View *view)
{
    DrawList *draw_list = &view->draw_list;
    Solids *solids = tilemap_solids(view->context);
    if (solids && solids_update(solids)) {
        solids_each(solids, draw_area_seen(draw_list), (Passable){0}, add_polygon, draw_list);
    }
}

void frames_draw_colliders(View *view)
{
    add_maps(view);
    physics_each_outline(view->context, add_outline, &view->draw_list);
}
