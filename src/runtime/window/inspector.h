/* The window's inspector. It only reads the world. */
#ifndef RUNTIME_WINDOW_INSPECTOR_H
#define RUNTIME_WINDOW_INSPECTOR_H

#include "instance/instance.h"
#include "modules/view/ui/pane.h"
#include "modules/view/view.h"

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

/* `entity` may be zero, or destroyed. */
void inspector_list_entity(const Instance *instance, Entity entity, TextTable *out);
void inspector_list_systems(const Instance *instance, Timings *timings, TextTable *out);

typedef struct Inspector {
    bool is_open;
    bool on_the_left;
    Entity selection;
    Timings timings;
    Pane entity;
    Pane systems;
} Inspector;

void inspector_free(Inspector *inspector);
void inspector_toggle(Inspector *inspector);

/* After any but an edit, the selection's id could name a stranger. */
void inspector_follow_version(Inspector *inspector, bool is_edit);

/* These take a point of the window. The first is false if that isn't on a pane. */
bool inspector_click(Inspector *inspector, Point at);
void inspector_scroll(Inspector *inspector, Point at, int notches);

void inspector_select(Inspector *inspector, Entity entity);

/* It keeps clear of that much of the overlay's top and bottom. */
void inspector_draw(Inspector *inspector, const Instance *instance, DrawList *overlay, double above,
                    double below);

#endif
