/* Measures and wraps text at its own size, whatever the camera's zoom or the window's scale. So a
 * text breaks at the same words in every frame, and `draw.measure` agrees with what is drawn. */
#ifndef MODULES_VIEW_TEXT_LAYOUT_H
#define MODULES_VIEW_TEXT_LAYOUT_H

#include "modules/view/device.h"

typedef struct TextFormat {
    Asset *font; /* NULL is the system's. */
    double size;
    double wrap_width; /* Zero wraps nothing. */
} TextFormat;

/* Set the buffer's memory and zero the rest. */
typedef struct TextLayout {
    TextRuler *ruler; /* Made when it is first needed. */
    Buffer wrapped;
    const char *problem; /* Why the last call failed. */
} TextLayout;

void text_layout_free(TextLayout *layout);

/* Sets *size to the width of the widest line and the height of them all. */
bool text_layout_measure(TextLayout *layout, TextFormat format, const char *text, size_t length,
                         Point *size);

/* As draw_list_add_text, in the command's font and size. */
bool text_layout_draw(TextLayout *layout, DrawList *draw_list, DrawCommand command,
                      double wrap_width, const char *text, size_t length);

#endif
