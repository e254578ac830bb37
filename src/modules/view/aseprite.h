/* The JSON that Aseprite exports with a sprite sheet, in its hash form or its array form. */
#ifndef MODULES_VIEW_ASEPRITE_H
#define MODULES_VIEW_ASEPRITE_H

#include "modules/view/assets.h"

typedef struct AsepriteFrame {
    SourceRect source_rect;
    /* Where that lies in the frame as it was drawn, which is larger if the export trimmed it. */
    int left;
    int top;
    int full_width;
    int full_height;
    int64_t start; /* In milliseconds, if the whole sheet were played in order. */
    int64_t end;
    SourceLoc place; /* Of `source_rect`. */
} AsepriteFrame;

typedef struct AsepriteTag {
    const char *name;
    uint32_t first;
    uint32_t last;
    bool starts_backward;
    bool turns;      /* At each end, as ping-pong does. */
    uint32_t passes; /* From one end to the other. Zero is for ever. */
} AsepriteTag;

typedef struct AsepriteSheet {
    const char *image; /* As it is written. */
    SourceLoc image_place;
    const AsepriteFrame *frames;
    uint32_t frame_count; /* At least one. */
    const AsepriteTag *tags;
    uint32_t tag_count;
} AsepriteSheet;

/* False after reporting the first mistake. It may take either arena's escape. */
bool aseprite_read(const Source *source, Arena *arena, Arena *scratch, Diagnostics *diagnostics,
                   AsepriteSheet *out);

/* The first of that name, or NULL. */
const AsepriteTag *aseprite_find_tag(const AsepriteSheet *sheet, const char *name);

/* The frame of the sheet that shows once the tag has played for that long. */
uint32_t aseprite_frame_at(const AsepriteSheet *sheet, const AsepriteTag *tag, double seconds);

#endif
