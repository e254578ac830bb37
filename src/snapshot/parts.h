/* Bytes that never change, as numbered parts, each cut into chunks. A chunk whose bytes are those
 * at the same place in the same part of an earlier set is shared with it. So what changes length
 * should end its part, or it would shift all that follows. */
#ifndef SNAPSHOT_PARTS_H
#define SNAPSHOT_PARTS_H

#include "base/memory.h"

#include <string.h>

enum {
    CHUNK_BYTES = 4096 /* In each chunk but a part's last. */
};

typedef struct Chunk Chunk;

/* Empty when zeroed. */
typedef struct Parts {
    ARRAY(Chunk *) chunks;
    ARRAY(uint32_t) ends; /* For each part, the index after its last chunk's. */
} Parts;

/* Whole chunks go to a list of spares, which is quicker to take from than the heap. They stay
 * counted until the second frees them. */
void parts_free(Parts *parts, Chunk **spares);
void parts_free_spares(Chunk **spares);

/* Copies from within one part. False if that is shorter. */
bool parts_peek(const Parts *parts, uint32_t part, size_t offset, void *out, size_t size);

/* A failure is remembered, and later calls do nothing. */
typedef struct PartWriter {
    Memory *memory;
    Chunk **spares;
    Parts *parts;
    const Parts *earlier;
    uint32_t earlier_next; /* The chunks of its part that are yet to be compared. */
    uint32_t earlier_end;
    size_t size; /* Of all the chunks so far. */
    bool failed;
    size_t staged;
    char stage[CHUNK_BYTES];
} PartWriter;

/* `parts` must be empty, and `earlier` may be. */
void parts_begin(PartWriter *writer, Memory *memory, Chunk **spares, Parts *parts,
                 const Parts *earlier);

/* For parts_put. */
void parts_put_across_chunks(PartWriter *writer, const char *bytes, size_t size);

static inline void parts_put(PartWriter *writer, const void *bytes, size_t size)
{
    if (size > 0 && size < CHUNK_BYTES - writer->staged) {
        memcpy(writer->stage + writer->staged, bytes, size);
        writer->staged += size;
    } else {
        parts_put_across_chunks(writer, bytes, size);
    }
}

void parts_end_part(PartWriter *writer);

/* Makes a part of the bytes, with no copy of them but the one that is kept. */
void parts_put_whole(PartWriter *writer, const void *bytes, size_t size);

typedef struct ByteRange {
    size_t from;
    size_t to;
} ByteRange;

/* The same, a chunk at a time, and then parts_end_part. The caller knows that the bytes outside
 * `written` are those of the earlier set, as far as that goes, so they aren't compared. */
void parts_put_chunk(PartWriter *writer, const void *bytes, size_t size, ByteRange written);

/* Reads all the parts as one run of bytes. Start it with only `parts` set. */
typedef struct PartReader {
    const Parts *parts;
    uint32_t chunk;
    size_t offset;
} PartReader;

void parts_get(PartReader *reader, void *out, size_t size);

#endif
