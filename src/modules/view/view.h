/* What a world looks and sounds like. A frame is made in three steps: view_begin_frame gathers the
 * components into a draw list, the draw systems add to it, and a device paints it. */
#ifndef MODULES_VIEW_VIEW_H
#define MODULES_VIEW_VIEW_H

#include "modules/view/culling.h"
#include "modules/view/interpolation.h"
#include "modules/view/sound_queue.h"
#include "modules/view/sprite_sheets.h"
#include "modules/view/text_layout.h"

#define WHITE 0xffffffffU

/* What another module draws in the world, under the shapes and sprites of each layer. */
typedef struct Scenery {
    void (*draw)(void *context, double progress); /* Or NULL. */
    void *context;
} Scenery;

typedef struct View {
    const ModuleContext *context;
    const Pool *shapes;
    const Pool *sprites;
    const Pool *animations;
    const Pool *texts;
    const Pool *cameras;
    const Pool *window;
    const Schema *animation_changed;
    Assets assets;
    SpriteSheets sheets;
    TextLayout text_layout;
    Interpolation interpolation;
    Culling culling;
    DrawList draw_list;
    Scenery scenery;
    Asset *font;             /* This frame's. NULL is the system's. */
    Point camera;            /* What is at the middle of this frame, in the world. */
    SoundQueue *sound_queue; /* Where sounds go in place of the device, or NULL. */
    bool in_window;
    bool is_muted; /* For a step that is being run again. */
    bool draw_systems_failed;
} View;

extern const Module VIEW_MODULE;
extern const ModuleFunction VIEW_FUNCTIONS[];

const char *view_title(const View *view);

/* Leaves the draw list empty, with the Window's size and background. */
void view_begin_draw_list(View *view);

/* `progress` is as for interpolation_pose. What can't be drawn is reported and left out. The
 * draw list's transform is then the camera's. */
void view_begin_frame(View *view, double progress);

/* Loads what the scene's files name, and what `previous` had loaded, and reports what is wrong. */
void view_preload(View *view, const View *previous);

#endif
