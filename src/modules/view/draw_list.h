/* One frame as a list of commands, in the pixels of the screen. It knows of no device. */
#ifndef MODULES_VIEW_DRAW_LIST_H
#define MODULES_VIEW_DRAW_LIST_H

#include "modules/view/assets.h"
#include "modules/view/point.h"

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
} DrawKind;

typedef struct DrawCommand {
    DrawKind kind;
    uint32_t color;
    int64_t layer;
    Entity owner; /* Whose component it shows, or zero. */
    uint32_t sequence;
    bool on_screen; /* It is above all commands that aren't. */
    bool flip;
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
    };
} DrawCommand;

typedef struct DrawList {
    Memory *memory;
    int width;
    int height;
    uint32_t background;
    ViewTransform transform; /* For the commands that are added next. */
    bool on_screen;          /* Likewise. */
    Entity owner;            /* Likewise. */
    bool failed;             /* Memory ran out. */
    ARRAY(DrawCommand) commands;
    Buffer words;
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

/* These leave out what can't be seen. A line and a ring take their color and layer from `style`. */
void draw_list_add(DrawList *draw_list, DrawCommand command);
void draw_list_add_text(DrawList *draw_list, DrawCommand command, const char *text, size_t length);
void draw_list_add_line(DrawList *draw_list, DrawCommand style, Point from, Point to,
                        double thickness);
void draw_list_add_ring(DrawList *draw_list, DrawCommand style, double radius, double thickness);

/* Puts the commands in the order of painting. */
void draw_list_sort(DrawList *draw_list);

#endif
