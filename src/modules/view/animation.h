/* Plays an Animation's clips on its Sprite. */
#ifndef MODULES_VIEW_ANIMATION_H
#define MODULES_VIEW_ANIMATION_H

#include "module/module.h"

/* The system view.animate. */
bool animation_step(void *instance, Turn *turn);

/* The clip's fields, or NULL after writing why there is none. */
const Value *animation_find_clip(const Container *clips, const String *name, Buffer *problem);

#endif
