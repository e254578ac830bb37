/* One frame as a list of marks, in the pixels of the screen. It knows of no device. */
#ifndef MODULES_VIEW_DRAW_LIST_H
#define MODULES_VIEW_DRAW_LIST_H

#include "modules/view/assets.h"

typedef struct Point {
    double x;
    double y;
} Point;

/* A point p of the world is at p * zoom + shift on the screen. */
typedef struct Lens {
    Point shift;
    double zoom;
} Lens;

#define PLAIN_LENS ((Lens){.zoom = 1})

typedef enum MarkKind {
    MARK_BOX,
    MARK_DISC,
    MARK_IMAGE,
    MARK_TEXT,
} MarkKind;

typedef struct Mark {
    MarkKind kind;
    uint32_t color;
    int64_t layer;
    Entity owner; /* Whose component it shows, or zero. */
    uint32_t sequence;
    bool on_screen; /* It is above all marks that aren't. */
    bool flip;
    Point at; /* The centre, or for text its anchor. */
    double width;
    double height; /* For text, its size. */
    double angle;
    Asset *asset; /* The image or the font. For text, NULL is the system's. */
    union {
        Cutout cutout;
        struct {
            uint32_t start; /* In the picture's `words`. */
            uint32_t length;
            float across; /* Where the anchor is in the text's box, from 0 to 1. */
            float down;
        } text;
    };
} Mark;

typedef struct Picture {
    Memory *memory;
    int width;
    int height;
    uint32_t background;
    Lens lens;      /* For the marks that are added next. */
    bool on_screen; /* Likewise. */
    Entity owner;   /* Likewise. */
    bool failed;    /* Memory ran out. */
    ARRAY(Mark) marks;
    Buffer words;
} Picture;

/* Empties it, and keeps the room. */
void picture_begin(Picture *picture, Memory *memory, int width, int height);
void picture_free(Picture *picture);

/* These leave out what can't be seen. A line and a ring take their color and layer from `style`. */
void picture_add(Picture *picture, Mark mark);
void picture_add_text(Picture *picture, Mark mark, const char *text, size_t length);
void picture_add_line(Picture *picture, Mark style, Point from, Point to, double thickness);
void picture_add_ring(Picture *picture, Mark style, double radius, double thickness);

/* Puts the marks in the order of painting. */
void picture_sort(Picture *picture);

/* The point that is `offset` from `origin`, once the offset is turned clockwise. */
Point point_turned(Point origin, Point offset, double degrees);

#endif
