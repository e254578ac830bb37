/* What a Sprite's fields come to, from a grid of frames or from an Aseprite sheet. */
#ifndef MODULES_VIEW_SPRITE_COMMAND_H
#define MODULES_VIEW_SPRITE_COMMAND_H

#include "modules/view/view.h"

/* For one frame. Set `view` and zero the rest. */
typedef struct SpriteSource {
    View *view;
    const String *image_name; /* Neighbours mostly have the same image or sheet. */
    Asset *image;
    const String *sheet_name;
    const SpriteSheet *sheet;
} SpriteSource;

bool sprite_is_shown(const Pool *sprites, uint32_t row);

/* For one that is shown. False, with nothing reported, if it has a mistake or its sheet hasn't been
 * loaded yet. */
bool sprite_command_try(SpriteSource *source, uint32_t slot, DrawPose pose, DrawCommand *command);

/* The same, but it loads the sheet, and reports why it fails. */
bool sprite_command(SpriteSource *source, uint32_t slot, DrawPose pose, DrawCommand *command);

#endif
