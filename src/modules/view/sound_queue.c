#include "modules/view/sound_queue.h"

#include <string.h>

void sound_queue_add(SoundQueue *queue, Asset *sound, double volume)
{
    sound->references++;
    if (queue->count == MOST_QUEUED_SOUNDS) {
        assets_release(queue->waiting[0].sound);
        memmove(queue->waiting, queue->waiting + 1, --queue->count * sizeof *queue->waiting);
    }
    queue->waiting[queue->count++] = (QueuedSound){sound, volume};
}

void sound_queue_clear(SoundQueue *queue)
{
    while (queue->count > 0) {
        assets_release(queue->waiting[--queue->count].sound);
    }
}
