/* Text that is being typed, and what the keys do to it. pane.h draws it. */
#ifndef MODULES_VIEW_UI_TEXT_FIELD_H
#define MODULES_VIEW_UI_TEXT_FIELD_H

#include "modules/view/window.h"

typedef struct TextField {
    Buffer text;
    size_t cursor;    /* In bytes. */
    bool is_selected; /* All of it, so that typing replaces it. */
    bool is_edited;
} TextField;

/* Selects the text that the field has been given. */
void text_field_begin(TextField *field);

typedef enum Typing {
    TYPING_NOT_MINE, /* No key was pressed, or only a function key. */
    TYPING_GOES_ON,
    TYPING_ENTERED,
    TYPING_CANCELLED,
} Typing;

/* Shift and Enter make a line break. */
Typing text_field_take(TextField *field, const WindowEvent *event);

#endif
