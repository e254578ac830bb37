/* What the view needs of a media library. sdl/ supplies it, or sdl/none.c without SDL.
 * A function that returns a string returns why it failed, valid until the next call, or NULL. */
#ifndef MODULES_VIEW_DEVICE_H
#define MODULES_VIEW_DEVICE_H

#include "modules/view/draw_list.h"

/* Why this build can't show anything, or NULL. */
const char *device_unavailable(void);

const char *device_decode_asset(Asset *asset);
void device_free_asset(Asset *asset);

/* Does nothing if there is no sound device. */
const char *device_play_sound(Asset *sound, double volume);

/* It keeps the fonts that it has opened, and what it has measured. */
typedef struct TextRuler TextRuler;

/* How wide one line is drawn. It makes *ruler if that is NULL. A NULL font is the system's. */
const char *device_measure_line(TextRuler **ruler, Memory *memory, Asset *font, double size,
                                const char *line, size_t length, double *width);

/* Takes NULL too. */
void device_free_ruler(TextRuler *ruler);

/* Paints with no display, and appends the result as a PNG. */
const char *device_write_png(const DrawList *draw_list, Buffer *png);

#endif
