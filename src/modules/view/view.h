/* What a world looks and sounds like. A frame is made in three steps: view_begin_frame gathers the
 * components into a draw list, the draw systems add to it, and a device paints it. */
#ifndef MODULES_VIEW_VIEW_H
#define MODULES_VIEW_VIEW_H

#include "modules/view/interpolation.h"

/* Fields, in the order of schemas/view.yaml. */
enum {
    SHAPE_KIND,
    SHAPE_WIDTH,
    SHAPE_HEIGHT,
    SHAPE_RADIUS,
    SHAPE_COLOR,
    SHAPE_LAYER
};
enum {
    SPRITE_IMAGE,
    SPRITE_FRAME,
    SPRITE_FRAME_WIDTH,
    SPRITE_FRAME_HEIGHT,
    SPRITE_FLIP,
    SPRITE_OFFSET_X,
    SPRITE_OFFSET_Y,
    SPRITE_PARALLAX,
    SPRITE_LAYER,
    SPRITE_VISIBLE
};
enum {
    ANIMATION_CLIPS,
    ANIMATION_CURRENT,
    ANIMATION_PLAYING,
    ANIMATION_ELAPSED
};
enum {
    CLIP_FRAMES,
    CLIP_FPS,
    CLIP_LOOP
};
enum {
    TEXT_TEXT,
    TEXT_SIZE,
    TEXT_COLOR,
    TEXT_LAYER
};
enum {
    CAMERA_ZOOM
};
enum {
    WINDOW_TITLE,
    WINDOW_WIDTH,
    WINDOW_HEIGHT,
    WINDOW_BACKGROUND,
    WINDOW_FONT
};

#define WHITE 0xffffffffU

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
    Interpolation interpolation;
    DrawList draw_list;
    Asset *font; /* This frame's. NULL is the system's. */
    bool in_window;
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
