/* One frame as a list of commands, in the pixels of the screen. It knows of no device. */
#ifndef MODULES_VIEW_DRAW_LIST_H
#define MODULES_VIEW_DRAW_LIST_H

#include "modules/view/assets.h"
#include "modules/view/point.h"

#include <math.h>

/* A point p of the world is at p * zoom + shift on the screen. */
typedef struct ViewTransform {
    Point shift;
    double zoom;
} ViewTransform;

#define IDENTITY_TRANSFORM ((ViewTransform){.zoom = 1})

typedef enum DrawKind {
    DRAW_BOX,
    DRAW_DISC,
    DRAW_IMAGE,
    DRAW_TEXT,
    DRAW_POLYGON,
} DrawKind;

typedef struct DrawCommand {
    DrawKind kind;
    uint32_t color;
    int64_t layer;
    Entity owner; /* Whose component it shows, or zero. */
    uint32_t sequence;
    bool on_screen; /* It is above all commands that aren't. */
    bool flip;
    bool flip_y;
    bool sort_y;
    /* Within a layer, the greater is in front. With `sort_y`, give the y of its bottom edge. */
    double depth;
    Point at; /* The centre, or for text its anchor. */
    double width;
    double height; /* For text, its size. */
    double angle;
    Asset *asset; /* The image or the font. For text, NULL is the system's. */
    union {
        SourceRect source_rect;
        struct {
            uint32_t start; /* In the draw list's `words`. */
            uint32_t length;
            float across; /* Where the anchor is in the text's box, from 0 to 1. */
            float down;
        } text;
        struct {
            uint32_t start; /* In the draw list's `corners`. */
            uint32_t count;
            double outline; /* A thickness, inside the edge. Zero fills it. */
        } polygon;
    };
} DrawCommand;

typedef struct DrawList {
    Memory *memory;
    int width;
    int height;
    uint32_t background;
    bool fullscreen;
    bool integer_scale;
    ViewTransform transform; /* For the commands that are added next. */
    bool on_screen;          /* Likewise. */
    Entity owner;            /* Likewise. */
    double depth;            /* Likewise, for those without `sort_y`. */
    bool failed;             /* Memory ran out. */
    ARRAY(DrawCommand) commands;
    Buffer words;
    ARRAY(Point) corners;
} DrawList;

/* Empties it, and keeps the room. */
void draw_list_begin(DrawList *draw_list, Memory *memory, int width, int height);
void draw_list_free(DrawList *draw_list);

/* How far from `at` it may show, across or down, however it is turned. */
static inline double draw_command_reach(const DrawCommand *command)
{
    return (command->width + command->height) / 2;
}

/* Only the font knows the true extent. No byte takes more than this, across or down. */
static inline double draw_text_width_at_most(double size, size_t length)
{
    return 4 * size * (double)length;
}

static inline double draw_text_line_height(double size)
{
    return floor(size * 1.25 + 0.5);
}

/* The color with its opacity multiplied. A script may have assigned an alpha past its bounds. */
static inline uint32_t draw_color_faded(uint32_t rgba, double alpha)
{
    if (alpha >= 1) {
        return rgba;
    }
    uint32_t opacity = alpha > 0 ? (uint32_t)lround((rgba & 0xff) * alpha) : 0;
    return (rgba & ~0xffU) | opacity;
}

/* False if draw_list_add would leave it out. */
bool draw_list_may_show(const DrawList *draw_list, DrawCommand command);

/* These leave out what can't be seen. A line, a ring and a polygon take their color and layer from
 * `style`. */
void draw_list_add(DrawList *draw_list, DrawCommand command);
void draw_list_add_text(DrawList *draw_list, DrawCommand command, const char *text, size_t length);
void draw_list_add_line(DrawList *draw_list, DrawCommand style, Point from, Point to,
                        double thickness);
void draw_list_add_ring(DrawList *draw_list, DrawCommand style, double radius, double thickness);

/* `coordinates` has an x and a y for each corner. */
void draw_list_add_polygon(DrawList *draw_list, DrawCommand style, const double *coordinates,
                           uint32_t count, double outline);

/* Puts the commands in the order of painting. */
void draw_list_sort(DrawList *draw_list);

#endif
