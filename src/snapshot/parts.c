#include "snapshot/parts.h"

struct Chunk {
    union {
        size_t references;
        Chunk *next_spare;
    };
    size_t size;
    char bytes[];
};

static uint32_t first_chunk_of(const Parts *parts, uint32_t part)
{
    return part == 0 ? 0 : parts->ends.items[part - 1];
}

void parts_free_spares(Chunk **spares)
{
    while (*spares) {
        Chunk *chunk = *spares;
        *spares = chunk->next_spare;
        mem_free(chunk);
    }
}

void parts_free(Parts *parts, Chunk **spares)
{
    for (uint32_t i = 0; i < parts->chunks.count; i++) {
        Chunk *chunk = parts->chunks.items[i];
        if (--chunk->references > 0) {
            continue;
        }
        if (chunk->size == CHUNK_BYTES) {
            chunk->next_spare = *spares;
            *spares = chunk;
        } else {
            mem_free(chunk);
        }
    }
    mem_free(parts->chunks.items);
    mem_free(parts->ends.items);
    *parts = (Parts){0};
}

bool parts_peek(const Parts *parts, uint32_t part, size_t offset, void *out, size_t size)
{
    ASSERT(part < parts->ends.count && size > 0);
    uint32_t first = first_chunk_of(parts, part);
    size_t last_byte = offset + size - 1;
    size_t last = first + last_byte / CHUNK_BYTES;
    if (last >= parts->ends.items[part] ||
        last_byte % CHUNK_BYTES >= parts->chunks.items[last]->size) {
        return false;
    }
    PartReader reader = {parts, first + (uint32_t)(offset / CHUNK_BYTES), offset % CHUNK_BYTES};
    parts_get(&reader, out, size);
    return true;
}

static void find_earlier_part(PartWriter *writer)
{
    uint32_t part = writer->parts->ends.count;
    writer->earlier_next = writer->earlier_end = 0;
    if (part < writer->earlier->ends.count) {
        writer->earlier_next = first_chunk_of(writer->earlier, part);
        writer->earlier_end = writer->earlier->ends.items[part];
    }
    /* They lie apart and have gone cold. Asked for together, their misses overlap. */
    for (uint32_t i = writer->earlier_next; i < writer->earlier_end; i++) {
        PREFETCH(writer->earlier->chunks.items[i]);
    }
}

void parts_begin(PartWriter *writer, Memory *memory, Chunk **spares, Parts *parts,
                 const Parts *earlier)
{
    ASSERT(parts->chunks.count == 0 && parts->ends.count == 0);
    writer->memory = memory;
    writer->spares = spares;
    writer->parts = parts;
    writer->earlier = earlier;
    writer->size = writer->staged = 0;
    /* With a little to spare, since growing would double the list. */
    size_t chunks = (size_t)earlier->chunks.count + earlier->chunks.count / 16;
    writer->failed = !ARRAY_RESERVE(memory, parts->chunks, chunks) ||
                     !ARRAY_RESERVE(memory, parts->ends, earlier->ends.count);
    find_earlier_part(writer);
}

static Chunk *allocate_chunk(PartWriter *writer, size_t size)
{
    Chunk *spare = *writer->spares;
    if (!spare || size != CHUNK_BYTES) {
        return mem_alloc(writer->memory, sizeof *spare + size);
    }
    *writer->spares = spare->next_spare;
    PREFETCH(spare->next_spare);
    return spare;
}

static Chunk *share_or_copy(PartWriter *writer, const char *bytes, size_t size, ByteRange written)
{
    if (writer->earlier_next < writer->earlier_end) {
        Chunk *earlier = writer->earlier->chunks.items[writer->earlier_next++];
        if (earlier->size == size && memcmp(earlier->bytes + written.from, bytes + written.from,
                                            written.to - written.from) == 0) {
            ASSERT(memcmp(earlier->bytes, bytes, size) == 0);
            earlier->references++;
            return earlier;
        }
    }
    Chunk *chunk = allocate_chunk(writer, size);
    if (chunk) {
        *chunk = (Chunk){.references = 1, .size = size};
        memcpy(chunk->bytes, bytes, size);
    }
    return chunk;
}

void parts_put_chunk(PartWriter *writer, const void *bytes, size_t size, ByteRange written)
{
    ASSERT(size > 0 && size <= CHUNK_BYTES && written.from <= written.to && written.to <= size);
    Parts *parts = writer->parts;
    Chunk *chunk = NULL;
    if (!writer->failed &&
        ARRAY_RESERVE(writer->memory, parts->chunks, (size_t)parts->chunks.count + 1)) {
        chunk = share_or_copy(writer, bytes, size, written);
    }
    if (!chunk) {
        writer->failed = true;
        return;
    }
    parts->chunks.items[parts->chunks.count++] = chunk;
    writer->size += size;
}

static void flush_stage(PartWriter *writer)
{
    if (writer->staged > 0) {
        parts_put_chunk(writer, writer->stage, writer->staged, (ByteRange){0, writer->staged});
        writer->staged = 0;
    }
}

void parts_put_across_chunks(PartWriter *writer, const char *bytes, size_t size)
{
    while (size > 0 && !writer->failed) {
        size_t room = CHUNK_BYTES - writer->staged;
        size_t taken = size < room ? size : room;
        memcpy(writer->stage + writer->staged, bytes, taken);
        writer->staged += taken;
        bytes += taken;
        size -= taken;
        if (writer->staged == CHUNK_BYTES) {
            flush_stage(writer);
        }
    }
}

void parts_end_part(PartWriter *writer)
{
    flush_stage(writer);
    Parts *parts = writer->parts;
    if (!writer->failed) {
        writer->failed = !ARRAY_PUSH(writer->memory, parts->ends, parts->chunks.count);
        find_earlier_part(writer);
    }
}

void parts_put_whole(PartWriter *writer, const void *bytes, size_t size)
{
    ASSERT(writer->staged == 0 || writer->failed);
    for (size_t done = 0; done < size && !writer->failed; done += CHUNK_BYTES) {
        size_t left = size - done;
        size_t taken = left < CHUNK_BYTES ? left : CHUNK_BYTES;
        parts_put_chunk(writer, (const char *)bytes + done, taken, (ByteRange){0, taken});
    }
    parts_end_part(writer);
}

void parts_get(PartReader *reader, void *out, size_t size)
{
    for (char *to = out; size > 0;) {
        ASSERT(reader->chunk < reader->parts->chunks.count);
        const Chunk *chunk = reader->parts->chunks.items[reader->chunk];
        size_t left = chunk->size - reader->offset;
        size_t taken = size < left ? size : left;
        memcpy(to, chunk->bytes + reader->offset, taken);
        to += taken;
        size -= taken;
        reader->offset += taken;
        if (reader->offset == chunk->size) {
            reader->chunk++;
            reader->offset = 0;
        }
    }
}
