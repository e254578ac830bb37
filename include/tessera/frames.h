/* For a host with its own window, renderer and speakers: input goes in, and frames come out. All of
 * it works in a build without SDL. Include "tessera/tessera.h" for this.
 *
 * These calls are for between steps, and return TESS_BUSY in a callback. Members are only ever
 * added at the end of these structs, so reach each through the pointer that you are given. More
 * kinds may be added too: pass over any that you don't know. */
#include "tessera/entities.h"

#ifndef TESSERA_FRAMES_H
#define TESSERA_FRAMES_H

#ifdef __cplusplus
extern "C" {
#endif

/* Holds one of the scene's actions at `strength`, from 0, which lets go, to 1. It stays so until it
 * is next given, through any load. The next step sees a press, however short it was. */
TESS_API tess_status tess_input_action(tess_world *world, const char *action, double strength);

/* The same for a key, a button or a stick's direction, by its name in the scene's `input` section,
 * such as "space" or "pad_a". The scene's bindings then choose the actions. Give a stick's strength
 * as it is: the dead zone is cut here. */
TESS_API tess_status tess_input_key(tess_world *world, const char *key, double strength);

/* Puts the mouse at that pixel of the last frame. Call it for each frame, since the place in the
 * world that it points at moves with the camera. */
TESS_API tess_status tess_input_mouse(tess_world *world, double x, double y);

/* An image, a font or a sound, which the host reads and decodes for itself. */
typedef struct tess_asset {
    uint64_t id; /* A key for what you make of it. It changes when the file is edited. */
    const char *path;
    uint32_t color_key; /* An image's pixels of this color are clear. Zero for none. */
} tess_asset;

typedef struct tess_point {
    double x;
    double y;
} tess_point;

typedef enum tess_draw_kind {
    TESS_DRAW_BOX,   /* Filled. Lines and outlines come as thin ones. */
    TESS_DRAW_DISC,  /* Filled, and `width` across. */
    TESS_DRAW_IMAGE, /* A sprite or a tile. */
    TESS_DRAW_TEXT,
    TESS_DRAW_POLYGON,
} tess_draw_kind;

/* Places and sizes are in the frame's pixels, from its top left, with the camera applied. */
typedef struct tess_draw_command {
    tess_draw_kind kind;
    uint32_t color;     /* As 0xrrggbbaa. It multiplies an image's pixels. */
    tess_entity entity; /* Whose component it shows, or zero. */
    int64_t layer;
    tess_point at; /* The centre, or for text its anchor. */
    double width;  /* Zero for text. */
    double height; /* For text, the font's size. */
    double angle;  /* Of a box or an image: degrees clockwise about `at`. */
    /* The image, or the font. It is NULL for text in a font of your choice, and for other kinds. */
    const tess_asset *asset;
    struct {
        int32_t x; /* These four are the part to show, in the image's own pixels. */
        int32_t y;
        int32_t width;
        int32_t height;
        bool flip_x; /* Before it is turned. */
        bool flip_y;
    } image;
    struct {
        const char *string; /* UTF-8, already wrapped into lines by \n. A NUL follows it. */
        size_t length;
        double line_height;
        /* From 0 to 1: how far `at` is across each line, and down all of them. */
        tess_point anchor;
    } text;
    struct {
        const tess_point *corners; /* It may be concave. */
        size_t count;
        double outline; /* A thickness, inside the edge. Zero fills it. */
    } polygon;
} tess_draw_command;

typedef enum tess_sound_kind {
    TESS_SOUND_ONCE, /* Start it now. */
    /* Loop it for as long as frames list one with its `entity` and its asset's `id`. */
    TESS_SOUND_LOOP,
    /* Each frame of a scene that uses `audio` has one: the track that should be playing. */
    TESS_SOUND_MUSIC,
} tess_sound_kind;

typedef struct tess_sound {
    tess_sound_kind kind;
    const tess_asset *asset; /* NULL only for music, where it is silence. */
    tess_entity entity;      /* A loop's. */
    /* Each speaker's volume, from 0 to 1, with distance and the player's `Volume` applied. */
    double left;
    double right;
    double fade; /* The seconds that a change to this music takes. */
    bool loops;
} tess_sound;

/* In a scene that doesn't use `view`, it has no size, title or commands. */
typedef struct tess_frame {
    const char *title;
    int32_t width;
    int32_t height;
    uint32_t background; /* As 0xrrggbbaa. */
    bool fullscreen;
    bool integer_scale;
    /* A point p of the world is at p * zoom + shift in the frame. */
    double zoom;
    tess_point shift;
    const tess_draw_command *const *commands; /* In the order of painting. */
    size_t command_count;
    const tess_sound *const *sounds;
    size_t sound_count;
} tess_frame;

/* Runs the draw systems, which are given `dt`, and makes a frame. Things are shown `progress`, from
 * 0 to 1, of the way through the last tick. Places are interpolated, and sounds gathered, only from
 * the first call on, so make one before the first step.
 *
 * The world owns *out and all that it points at, which stay valid until the next tess_draw or the
 * world's end. After TESS_ERROR it holds what could be drawn. Test it for NULL after any failure.
 * It is refused in a world that has Tessera's own window open. */
TESS_API tess_status tess_draw(tess_world *world, double progress, double dt,
                               const tess_frame **out);

#ifdef __cplusplus
}
#endif

#endif
