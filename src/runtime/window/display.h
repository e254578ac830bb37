/* A world's window, which outlasts the versions of its scene. */
#ifndef RUNTIME_WINDOW_DISPLAY_H
#define RUNTIME_WINDOW_DISPLAY_H

#include "runtime/runtime.h"

typedef struct Inspector Inspector;

/* These take NULL too. The inspector is NULL unless it is open. */
void display_free(Display *display);
const Inspector *display_inspector(const Display *display);
void display_follow_version(Display *display, bool is_edit);
void display_follow_rewind(Display *display, const Instance *from, const Instance *to);

#endif
