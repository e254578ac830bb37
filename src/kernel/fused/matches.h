/* Takes batches from a cursor without moving it on, since a bail may cut one short. */
#ifndef KERNEL_FUSED_MATCHES_H
#define KERNEL_FUSED_MATCHES_H

#include "ecs/batch.h"

/* These leave out what has stopped matching, and take at most `room` matches, which is 64 or more.
 * The cursor's word must be loaded. The first gives the consecutive slots that the matches start
 * with, and may give none. The second gives none only at the end, and needs AVX2. */
Batch matches_leading_range(const Cursor *cursor, uint32_t room);
Batch matches_list(const Cursor *cursor, uint32_t *slots, uint32_t room);

/* Moves the cursor past that match. */
void matches_pass(Cursor *cursor, uint32_t slot);

#endif
