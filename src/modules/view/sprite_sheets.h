/* The Aseprite sheets that one version of a scene has used, each with its image. */
#ifndef MODULES_VIEW_SPRITE_SHEETS_H
#define MODULES_VIEW_SPRITE_SHEETS_H

#include "modules/view/aseprite.h"

typedef struct SpriteSheet {
    const char *name; /* Relative to the scene's folder. */
    AsepriteSheet layout;
    Asset *image;
} SpriteSheet;

/* Set `assets` and the arenas' memory, and zero the rest. */
typedef struct SpriteSheets {
    Assets *assets;
    Arena arena;
    Arena scratch; /* Empty between loads. */
    ARRAY(const SpriteSheet *) all;
    IdMap positions;
} SpriteSheets;

/* NULL if it hasn't been loaded. */
const SpriteSheet *sprite_sheets_find(const SpriteSheets *sheets, const char *name);

/* Loads the file and its image, and has them watched, when it is first asked for. NULL after
 * reporting a mistake at its place in the file, or at `named_at` that there is no such file. */
const SpriteSheet *sprite_sheets_get(SpriteSheets *sheets, const char *name, SourceLoc named_at);

/* The same for the `sheet` of a live Sprite, which must have one. */
const SpriteSheet *sprite_sheets_get_for(SpriteSheets *sheets, const Pool *sprites, uint32_t slot);

/* Loads those of an earlier version that are still there. A script may have chosen them. */
void sprite_sheets_load_again(SpriteSheets *sheets, const SpriteSheets *previous);

/* NULL after setting the assets' `problem`. */
const AsepriteFrame *sprite_sheets_frame(SpriteSheets *sheets, const SpriteSheet *sheet,
                                         int64_t frame);

void sprite_sheets_free(SpriteSheets *sheets);

#endif
