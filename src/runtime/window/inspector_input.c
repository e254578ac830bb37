/* What the mouse and the keys do to the inspector. */
#include "modules/view/picking.h"
#include "runtime/runtime.h"
#include "runtime/window/entity_drag.h"
#include "runtime/window/inspector.h"

#include <math.h>

enum {
    ROWS_A_NOTCH = 3,
    LONGEST_CLICK = 3, /* Pixels that the mouse may slip. */
};

static void focus(Inspector *inspector, const LiveField *field)
{
    field_editor_focus(&inspector->editor, field);
    inspector->shows_focus = true;
}

/* The value of a link is for following it, so it is its name that starts the typing. */
static void press_on_field(Inspector *inspector, tess_world *world, const Row *row, Point at)
{
    bool is_on_value = pane_is_on_value(&inspector->page, row, at);
    if (row->link != 0 && is_on_value) {
        inspector_select(inspector, row->link);
        return;
    }
    focus(inspector, &inspector->fields.items[row->action - 1]);
    if (is_on_value) {
        inspector->press = (Press){.grip = GRIP_VALUE, .at = at};
    } else if (row->link != 0) {
        field_editor_click(&inspector->editor, world);
    }
}

static void press_on_page(Inspector *inspector, tess_world *world, Point at)
{
    const Pane *page = &inspector->page;
    const Row *row = pane_row_at(page, at);
    if (!row) {
        return;
    }
    if (row == page->table.rows.items && inspector->tab == TAB_ENTITIES) {
        inspector_show_tab(inspector, TAB_ENTITIES);
    } else if (row == page->table.rows.items) {
        inspector->on_the_left = !inspector->on_the_left;
    } else if (row->action != 0) {
        press_on_field(inspector, world, row, at);
    } else if (row->link != 0) {
        inspector_select(inspector, row->link);
    } else {
        field_editor_focus(&inspector->editor, NULL);
    }
}

static void press_on_footer(Inspector *inspector, Point at)
{
    const Row *row = pane_row_at(&inspector->footer, at);
    if (row && row == inspector->footer.table.rows.items) {
        inspector->on_the_left = !inspector->on_the_left;
    } else if (row && row->action != 0) {
        inspector->press = (Press){.grip = GRIP_BUTTON, .at = at, .action = row->action};
    }
}

/* What has been typed is entered first, so that Keep takes it. A mistake in it takes the click. */
static void press(Inspector *inspector, tess_world *world, const Window *window, const View *view,
                  Point at)
{
    if (inspector->editor.is_typing && !field_editor_enter(&inspector->editor, world)) {
        return;
    }
    inspector->is_searching = false;
    int tab = tab_bar_tab_at(&inspector->tabs, at);
    if (tab >= 0) {
        inspector_show_tab(inspector, (InspectorTab)tab);
    } else if (pane_contains(&inspector->footer, at)) {
        press_on_footer(inspector, at);
    } else if (pane_contains(&inspector->page, at)) {
        press_on_page(inspector, world, at);
    } else if (view) {
        inspector_select(inspector, picking_entity_at(view, window_to_frame(window, at)));
        inspector->press =
            (Press){.grip = inspector->is_paused ? GRIP_ENTITY : GRIP_NOTHING, .at = at};
    }
}

static bool begin_drag(Inspector *inspector, const tess_world *world)
{
    if (inspector->press.grip == GRIP_VALUE) {
        return field_editor_begin_drag(&inspector->editor, world);
    }
    const Instance *instance = world->current.instance;
    LiveField point;
    if (!store_alive(&instance->ecs.store, inspector->selection) ||
        !entity_drag_find_point(instance, inspector->selection, &point)) {
        return false;
    }
    focus(inspector, &point);
    inspector->press.dragged_from = entity_drag_read(instance, &point);
    return true;
}

static void drag_entity(Inspector *inspector, tess_world *world, const Window *window, double zoom,
                        Point at)
{
    if (zoom <= 0 || !field_editor_may_write(&inspector->editor, world)) {
        return;
    }
    Point from = window_to_frame(window, inspector->press.at);
    Point to = window_to_frame(window, at);
    /* Whole numbers, unless one of those is many pixels long. */
    double fineness = pow(10, fmax(ceil(log10(zoom / 4)), 0));
    entity_drag_move(world->current.instance, &inspector->editor.field,
                     inspector->press.dragged_from,
                     (Point){(to.x - from.x) / zoom, (to.y - from.y) / zoom}, fineness);
    field_editor_note_write(world);
}

static void move(Inspector *inspector, tess_world *world, const Window *window, const View *view,
                 Point at)
{
    Press *held = &inspector->press;
    if (held->grip == GRIP_BUTTON) {
        return;
    }
    if (!held->drags && hypot(at.x - held->at.x, at.y - held->at.y) > LONGEST_CLICK) {
        held->drags = begin_drag(inspector, world);
    }
    if (held->drags && held->grip == GRIP_VALUE) {
        field_editor_drag(&inspector->editor, world, at.x - held->at.x);
    } else if (held->drags) {
        drag_entity(inspector, world, window, view->draw_list.transform.zoom, at);
    }
}

static void release(Inspector *inspector, tess_world *world, Point at)
{
    const Press *held = &inspector->press;
    if (held->grip == GRIP_VALUE && !held->drags) {
        field_editor_click(&inspector->editor, world);
    } else if (held->grip == GRIP_BUTTON && pane_contains(&inspector->footer, at)) {
        inspector->has_reloaded |= field_editor_keep(&inspector->editor, world, held->action);
    }
    inspector->press.grip = GRIP_NOTHING;
}

static bool type_value(Inspector *inspector, tess_world *world, const WindowEvent *event)
{
    FieldEditor *editor = &inspector->editor;
    Typing typing = text_field_take(&editor->typed, event);
    if (typing == TYPING_ENTERED) {
        field_editor_enter(editor, world);
    } else if (typing == TYPING_CANCELLED) {
        field_editor_focus(editor, &editor->field);
    }
    return typing != TYPING_NOT_MINE;
}

static bool type_search(Inspector *inspector, tess_world *world, const WindowEvent *event)
{
    TextTable *table = &inspector->page.table;
    inspector->search.text.memory = &world->memory;
    Typing typing = text_field_take(&inspector->search, event);
    if (typing == TYPING_GOES_ON) {
        inspector->next_search = 0;
        inspector->page.scrolled = 0;
    } else if (typing == TYPING_CANCELLED) {
        inspector->is_searching = false;
    } else if (typing == TYPING_ENTERED) {
        inspector_list_entities(world->current.instance, buffer_string(&inspector->search.text),
                                table);
        if (table->rows.count > 1 && table->rows.items[1].link != 0) {
            inspector_select(inspector, table->rows.items[1].link);
        }
    }
    return typing != TYPING_NOT_MINE;
}

/* A release stays the game's, which may have had the press. */
bool inspector_take_event(Inspector *inspector, tess_world *world, const Window *window,
                          const View *view, const WindowEvent *event)
{
    bool is_left_button = event->count > 0 && event->control == CONTROL_MOUSE;
    if (is_left_button && event->strengths[0] > 0) {
        inspector->press.grip = GRIP_NOTHING;
        press(inspector, world, window, view, event->at);
        return true;
    }
    if (is_left_button) {
        release(inspector, world, event->at);
    } else if (event->moves && inspector->press.grip != GRIP_NOTHING) {
        move(inspector, world, window, view, event->at);
    } else if (event->notches != 0) {
        bool is_on_footer = pane_contains(&inspector->footer, event->at);
        Pane *pane = is_on_footer ? &inspector->footer : &inspector->page;
        pane->scrolled -= event->notches * ROWS_A_NOTCH;
    } else if (inspector->editor.is_typing) {
        return type_value(inspector, world, event);
    } else if (inspector->is_searching) {
        return type_search(inspector, world, event);
    }
    return false;
}
