/* Fills the inspector's panes and lays them out. */
#include "runtime/window/inspector.h"

#include "modules/view/ui/theme.h"
#include "os/clock.h"

#include <math.h>

enum {
    GAP = 6,
    NOTICE_ROOM = 32, /* So that the line shown while paused moves nothing. */
    SEARCH_REST = 20, /* Times as long as the last search took. */
};

static const double SYSTEMS_SHARE = 0.4; /* Of the height, at most. */
static const double EDITOR_SHARE = 0.6;
static const double WIDTH_SHARE = 0.6;

static const char *const TAB_LABELS[TAB_COUNT] = {"Selection", "Entities", "Resources",
                                                  "Constants"};

void inspector_free(Inspector *inspector)
{
    mem_free(inspector->timings.items);
    mem_free(inspector->fields.items);
    field_editor_free(&inspector->editor);
    buffer_free(&inspector->search.text);
    text_table_free(&inspector->page.table);
    text_table_free(&inspector->footer.table);
}

/* The rows name fields that may be gone, so they take no click before the next frame. */
static void forget_rows(Inspector *inspector)
{
    inspector->page.table.rows.count = 0;
    inspector->footer.table.rows.count = 0;
    inspector->fields.count = 0;
    inspector->next_search = 0;
}

static void let_go(Inspector *inspector)
{
    field_editor_focus(&inspector->editor, NULL);
    inspector->press.grip = GRIP_NOTHING;
    forget_rows(inspector);
}

void inspector_toggle(Inspector *inspector)
{
    inspector->is_open = !inspector->is_open;
    inspector->is_searching = false;
    inspector->timings.count = 0;
    let_go(inspector);
}

void inspector_follow_version(Inspector *inspector, bool is_edit)
{
    inspector->timings.count = 0;
    let_go(inspector);
    if (!is_edit) {
        inspector->selection = 0;
    }
}

void inspector_follow_rewind(Inspector *inspector, const Instance *from, const Instance *to)
{
    FieldEditor *editor = &inspector->editor;
    inspector->timings.count = 0;
    forget_rows(inspector);
    if (field_editor_has_field(editor) && !live_field_carry(&editor->field, from, to)) {
        let_go(inspector);
    }
    if (inspector->press.grip == GRIP_ENTITY) {
        inspector->press.grip = GRIP_NOTHING;
    }
}

void inspector_show_tab(Inspector *inspector, InspectorTab tab)
{
    if (tab != inspector->tab) {
        inspector->page.scrolled = 0;
    }
    inspector->tab = tab;
    inspector->is_searching = tab == TAB_ENTITIES;
    text_field_begin(&inspector->search);
    let_go(inspector);
}

void inspector_select(Inspector *inspector, Entity entity)
{
    if (entity != inspector->selection) {
        inspector->page.scrolled = 0;
    }
    inspector->selection = entity;
    inspector_show_tab(inspector, TAB_SELECTION);
}

static void search(Inspector *inspector, const Instance *instance)
{
    double began = os_clock_seconds();
    if (began >= inspector->next_search) {
        inspector_list_entities(instance, buffer_string(&inspector->search.text),
                                &inspector->page.table);
        inspector->next_search = began + (os_clock_seconds() - began) * SEARCH_REST;
    }
}

static void fill_page(Inspector *inspector, const Instance *instance)
{
    Pane *page = &inspector->page;
    const FieldEditor *editor = &inspector->editor;
    if (inspector->tab == TAB_SELECTION) {
        inspector_list_entity(instance, inspector->selection, &inspector->fields, &page->table);
    } else if (inspector->tab == TAB_RESOURCES) {
        inspector_list_resources(instance, &inspector->fields, &page->table);
    } else if (inspector->tab == TAB_CONSTANTS) {
        inspector_list_constants(instance, &page->table);
    } else {
        search(inspector, instance);
    }
    page->focus = inspector->is_searching;
    page->typed = inspector->is_searching ? &inspector->search : NULL;
    for (uint32_t i = 0; field_editor_has_field(editor) && i < inspector->fields.count; i++) {
        if (live_field_equal(&inspector->fields.items[i], &editor->field)) {
            page->focus = i + 1;
            page->typed = editor->is_typing ? &editor->typed : NULL;
        }
    }
}

/* Returns the share of the height that it may take. */
static double fill_footer(Inspector *inspector, const Instance *instance, double width)
{
    TextTable *table = &inspector->footer.table;
    field_editor_list(&inspector->editor, instance, pane_columns(width), table);
    if (table->rows.count > 0) {
        return EDITOR_SHARE;
    }
    inspector_list_systems(instance, &inspector->timings, table);
    return SYSTEMS_SHARE;
}

void inspector_draw(Inspector *inspector, const Instance *instance, DrawList *overlay, double above,
                    double below, double progress)
{
    const Clock *clock = &instance->ecs.clock;
    inspector->is_paused = clock->paused || (progress >= 1 && clock->tick == inspector->tick);
    inspector->tick = clock->tick;
    /* Typing into what is gone would keep the keys from the game. */
    if (inspector->editor.is_typing && !live_field_get(instance, &inspector->editor.field).type) {
        field_editor_focus(&inspector->editor, NULL);
    }
    Pane *page = &inspector->page;
    Pane *footer = &inspector->footer;
    double top = above + GAP + THEME_TITLE_HEIGHT;
    Point room = {floor(overlay->width * WIDTH_SHARE),
                  overlay->height - top - fmax(below, NOTICE_ROOM) - GAP};
    fill_page(inspector, instance);
    double share = fill_footer(inspector, instance, pane_measure(page, room).x);
    footer->size = pane_measure(footer, (Point){room.x, room.y * share});
    page->size = pane_measure(page, (Point){room.x, room.y - footer->size.y - GAP});
    double left = inspector->on_the_left ? GAP : overlay->width - GAP - page->size.x;
    inspector->tabs =
        (TabBar){TAB_LABELS, TAB_COUNT, {left, above + GAP}, {page->size.x, THEME_TITLE_HEIGHT}};
    page->corner = (Point){left, top};
    footer->corner = (Point){left, top + room.y - footer->size.y};
    if (inspector->shows_focus) {
        pane_scroll_to_focus(page);
        inspector->shows_focus = false;
    }
    tab_bar_draw(&inspector->tabs, (int)inspector->tab, overlay);
    pane_draw(page, overlay);
    pane_draw(footer, overlay);
}
