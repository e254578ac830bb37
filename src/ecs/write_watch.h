/* Notes which slots in a range get changed, for a kernel that has worked ahead on them. */
#ifndef ECS_WRITE_WATCH_H
#define ECS_WRITE_WATCH_H

#include <stdint.h>

enum {
    WRITE_WATCH_ROOM = 8
};

typedef struct WriteWatch {
    uint32_t first;
    uint32_t span;
    uint32_t count; /* It goes one past the room when there were more. */
    uint32_t touched[WRITE_WATCH_ROOM];
} WriteWatch;

static inline void write_watch_note(WriteWatch *watch, uint32_t slot)
{
    if (slot - watch->first >= watch->span || watch->count > WRITE_WATCH_ROOM ||
        (watch->count > 0 && watch->touched[watch->count - 1] == slot)) {
        return;
    }
    if (watch->count < WRITE_WATCH_ROOM) {
        watch->touched[watch->count] = slot;
    }
    watch->count++;
}

#endif
