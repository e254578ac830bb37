/* The window's inspector: tabs over a page, and below those either the systems or the value that is
 * being edited. Its lists are made again for each frame, and a click goes by the last frame's. */
#ifndef RUNTIME_WINDOW_INSPECTOR_H
#define RUNTIME_WINDOW_INSPECTOR_H

#include "modules/view/ui/pane.h"
#include "modules/view/ui/tab_bar.h"
#include "modules/view/view.h"
#include "runtime/window/field_editor.h"

/* Sums in which each turn counts for less than the one after it. */
typedef struct Timing {
    SystemProfile last; /* When the sums were last brought up to date. */
    double seconds;
    double turns;
    double visits;
    double kernel_lanes;
    double bailed_lanes;
} Timing;

/* One for each system, as listed. Empty it when the schedule is another, or wasn't being timed. */
typedef ARRAY(Timing) Timings;

/* Those of a list's rows. A row's action is its field's number, from 1. */
typedef ARRAY(LiveField) LiveFields;

/* `entity` may be zero, or destroyed. */
void inspector_list_entity(const Instance *instance, Entity entity, LiveFields *fields,
                           TextTable *out);
void inspector_list_resources(const Instance *instance, LiveFields *fields, TextTable *out);
void inspector_list_constants(const Instance *instance, TextTable *out);
void inspector_list_systems(const Instance *instance, Timings *timings, TextTable *out);

/* Those with each word of the search in their path, a prefab's name or a component's. */
void inspector_list_entities(const Instance *instance, const char *search, TextTable *out);

typedef enum InspectorTab {
    TAB_SELECTION,
    TAB_ENTITIES,
    TAB_RESOURCES,
    TAB_CONSTANTS,
    TAB_COUNT,
} InspectorTab;

/* What the left button went down on. */
typedef enum Grip {
    GRIP_NOTHING,
    GRIP_VALUE,
    GRIP_ENTITY,
    GRIP_BUTTON,
} Grip;

typedef struct Press {
    Grip grip;
    bool drags; /* It has moved too far to be a click. */
    Point at;
    Point dragged_from; /* An entity's. */
    uint32_t action;    /* A button's. */
} Press;

typedef struct Inspector {
    bool is_open;
    bool on_the_left;
    bool is_searching;
    bool shows_focus;  /* The next frame scrolls to it. */
    bool has_reloaded; /* By Keep. Whoever tells the host clears this. */
    bool is_paused;    /* The last frame showed the world standing still. */
    int64_t tick;      /* That frame's. */
    InspectorTab tab;
    Entity selection;
    Timings timings;
    LiveFields fields;
    FieldEditor editor;
    TextField search;
    double next_search; /* Until then the list of entities stands, since it may be costly. */
    Press press;
    TabBar tabs;
    Pane page;
    Pane footer;
} Inspector;

void inspector_free(Inspector *inspector);
void inspector_toggle(Inspector *inspector);

/* After any but an edit, the selection's id could name a stranger. */
void inspector_follow_version(Inspector *inspector, bool is_edit);

/* In place of that, for a rewind after which ids mean the same. The value in hand stays so. */
void inspector_follow_rewind(Inspector *inspector, const Instance *from, const Instance *to);

void inspector_show_tab(Inspector *inspector, InspectorTab tab);
void inspector_select(Inspector *inspector, Entity entity);

static inline bool inspector_is_typing(const Inspector *inspector)
{
    return inspector->is_searching || inspector->editor.is_typing;
}

/* Whether a value is about to be changed or kept. */
static inline bool inspector_is_editing(const Inspector *inspector)
{
    return inspector->editor.is_typing || inspector->press.grip == GRIP_VALUE ||
           inspector->press.grip == GRIP_BUTTON;
}

/* For an open inspector, within a public call. True if the event is no longer the game's. `view`
 * may be NULL. */
bool inspector_take_event(Inspector *inspector, tess_world *world, const Window *window,
                          const View *view, const WindowEvent *event);

/* It keeps clear of that much of the overlay's top and bottom. `progress` is the frame's. */
void inspector_draw(Inspector *inspector, const Instance *instance, DrawList *overlay, double above,
                    double below, double progress);

#endif
