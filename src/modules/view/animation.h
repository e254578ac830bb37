/* Plays an Animation's clips on its Sprite. */
#ifndef MODULES_VIEW_ANIMATION_H
#define MODULES_VIEW_ANIMATION_H

#include "modules/view/sprite_sheets.h"

/* The system view.animate. */
bool animation_step(void *instance, Turn *turn);

/* One of Animation.clips, or else a tag of the sheet. */
typedef struct Clip {
    const Value *fields;
    const AsepriteTag *tag;
} Clip;

/* The sheet may be NULL. False after writing why there is no such clip. */
bool animation_find_clip(const Container *clips, const SpriteSheet *sheet, const String *name,
                         Clip *clip, Buffer *problem);

#endif
