/* The last frame that the host asked for. It is a copy, so it outlasts the scene that it shows. */
#ifndef RUNTIME_HOST_FRAME_H
#define RUNTIME_HOST_FRAME_H

#include "modules/view/view.h"
#include "runtime/runtime.h"

struct HostFrame {
    tess_frame shown;
    Arena arena; /* Holds all that `shown` points at. */
    SoundQueue sounds;
};

/* These take NULL too, for which the frame and the world are the same. */
Point host_frame_to_world(const HostFrame *frame, Point in_frame);
void host_frame_free(HostFrame *frame);

#endif
