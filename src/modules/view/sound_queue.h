/* The sounds that scripts have played since a host with its own speakers last asked. */
#ifndef MODULES_VIEW_SOUND_QUEUE_H
#define MODULES_VIEW_SOUND_QUEUE_H

#include "modules/view/assets.h"

enum {
    MOST_QUEUED_SOUNDS = 64
};

typedef struct QueuedSound {
    Asset *sound;
    double volume;
} QueuedSound;

/* Empty when zeroed. It holds a reference to each sound. */
typedef struct SoundQueue {
    QueuedSound waiting[MOST_QUEUED_SOUNDS];
    uint32_t count;
} SoundQueue;

/* When it is full the oldest goes, as with a mixer's channels. */
void sound_queue_add(SoundQueue *queue, Asset *sound, double volume);
void sound_queue_clear(SoundQueue *queue);

#endif
