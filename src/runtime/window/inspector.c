/* Lays out the inspector's two panes, and takes the mouse's actions on them. */
#include "runtime/window/inspector.h"

#include <math.h>

enum {
    ROWS_A_NOTCH = 3,
    GAP = 6,
    NOTICE_ROOM = 32, /* So that the line shown while paused moves nothing. */
};

static const double SYSTEMS_SHARE = 0.4; /* Of the height, at most. */
static const double WIDTH_SHARE = 0.6;

void inspector_free(Inspector *inspector)
{
    mem_free(inspector->timings.items);
    text_table_free(&inspector->entity.table);
    text_table_free(&inspector->systems.table);
}

void inspector_toggle(Inspector *inspector)
{
    inspector->is_open = !inspector->is_open;
    inspector->timings.count = 0;
}

void inspector_follow_version(Inspector *inspector, bool is_edit)
{
    inspector->timings.count = 0;
    if (!is_edit) {
        inspector->selection = 0;
        inspector->entity.table.rows.count = 0;
    }
}

void inspector_select(Inspector *inspector, Entity entity)
{
    if (entity != inspector->selection) {
        inspector->entity.scrolled = 0;
    }
    inspector->selection = entity;
}

static Pane *pane_at(Inspector *inspector, Point at)
{
    if (pane_contains(&inspector->systems, at)) {
        return &inspector->systems;
    }
    return pane_contains(&inspector->entity, at) ? &inspector->entity : NULL;
}

bool inspector_click(Inspector *inspector, Point at)
{
    const Pane *pane = pane_at(inspector, at);
    const Row *row = pane ? pane_row_at(pane, at) : NULL;
    if (row && row == pane->table.rows.items) {
        inspector->on_the_left = !inspector->on_the_left;
    } else if (row && row->link != 0) {
        inspector_select(inspector, row->link);
    }
    return pane != NULL;
}

void inspector_scroll(Inspector *inspector, Point at, int notches)
{
    Pane *pane = pane_at(inspector, at);
    if (!pane) {
        pane = &inspector->entity;
    }
    pane->scrolled -= notches * ROWS_A_NOTCH;
}

void inspector_draw(Inspector *inspector, const Instance *instance, DrawList *overlay, double above,
                    double below)
{
    Pane *entity = &inspector->entity;
    Pane *systems = &inspector->systems;
    inspector_list_entity(instance, inspector->selection, &entity->table);
    inspector_list_systems(instance, &inspector->timings, &systems->table);
    Point room = {overlay->width * WIDTH_SHARE,
                  overlay->height - above - fmax(below, NOTICE_ROOM) - 2 * GAP};
    systems->size = pane_measure(systems, (Point){room.x, room.y * SYSTEMS_SHARE});
    entity->size = pane_measure(entity, (Point){room.x, room.y - systems->size.y - GAP});
    double left = inspector->on_the_left ? GAP : overlay->width - GAP - entity->size.x;
    entity->corner = (Point){left, above + GAP};
    systems->corner = (Point){left, above + GAP + room.y - systems->size.y};
    pane_draw(entity, overlay);
    pane_draw(systems, overlay);
}
