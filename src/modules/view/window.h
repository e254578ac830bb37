/* A window, with the keyboard, mouse, gamepads and speakers that go with it. It is the part of the
 * device that needs a display, and belongs to the process's main thread. */
#ifndef MODULES_VIEW_WINDOW_H
#define MODULES_VIEW_WINDOW_H

#include "modules/view/draw_list.h"

typedef struct Window Window;

/* NULL after setting *why. */
Window *window_open(Memory *memory, const char *title, int width, int height, const char **why);

/* In a box of its own, over any window, until it is closed. False if it can't be shown. */
bool window_show_message(const char *title, const char *text);

/* Takes NULL too. */
void window_close(Window *window);

typedef struct WindowEvent {
    bool closes;
    bool repeats;    /* A key that is being held. */
    bool is_shifted; /* A key, with Shift held. */
    bool moves;      /* The mouse. */
    int notches;     /* Of the wheel. Away from the player is positive. */
    Point at;        /* For all that the mouse does: where it is, in the window. */
    char typed[32];  /* UTF-8, while the window takes text. */
    /* Consecutive controls, as input.h numbers them, that have a new strength. */
    uint32_t control;
    uint32_t count;
    double strengths[32];
} WindowEvent;

/* False when no more are waiting. */
bool window_next_event(Window *window, WindowEvent *event);

/* Whether keys make text too, by the system's layout and input method. At first they don't. */
void window_take_text(Window *window, bool takes);

/* The mouse, in the pixels of the last frame shown. */
Point window_pointer(const Window *window);
Point window_to_frame(const Window *window, Point in_window);
Point window_size(const Window *window);

/* From the next frame on, the scene is fitted in above that much of the window. */
void window_keep_bottom_clear(Window *window, double height);

/* Shows the draw list under the overlay, and waits until the display wants another. Returns why
 * part of the frame is missing, or NULL. */
const char *window_show(Window *window, const char *title, const DrawList *draw_list,
                        const DrawList *overlay);

#endif
