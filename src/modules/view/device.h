/* What the view needs of a media library. The files named sdl_* supply it, or else no_sdl.c.
 * A function that returns a string returns why it failed, valid until the next call, or NULL. */
#ifndef MODULES_VIEW_DEVICE_H
#define MODULES_VIEW_DEVICE_H

#include "modules/view/draw_list.h"

/* Why this build can't show anything, or NULL. */
const char *device_lack(void);

const char *media_decode(Asset *asset);
void media_free(Asset *asset);

/* Does nothing if there is no sound device. */
const char *media_play(Asset *sound, double volume);

/* Paints with no display, and appends the result as a PNG. */
const char *device_write_png(const DrawList *draw_list, Buffer *png);

#endif
