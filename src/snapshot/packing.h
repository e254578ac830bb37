/* Turns a world's values into bytes and back. Strings and containers are spelled out, so the bytes
 * own nothing and can be compared and dropped as they are. A pointer into the definition stays a
 * pointer, since the snapshot keeps the definition. */
#ifndef SNAPSHOT_PACKING_H
#define SNAPSHOT_PACKING_H

#include "base/arena.h"
#include "base/bitset.h"
#include "base/idmap.h"
#include "snapshot/parts.h"
#include "types/value.h"

enum {
    RECENT_TEXTS = 16
};

/* Many cells hold one string. One that is among the last few is named by its place here. */
typedef struct RecentTexts {
    String *items[RECENT_TEXTS + 1]; /* The last stays NULL, for the empty text. */
    uint32_t count;                  /* Of all that have been added. */
} RecentTexts;

/* How far a snapshot has read the changes of a large column (ecs/changes.h), or for a pool's slots
 * its compactions. Zero is nothing. */
typedef struct ColumnStamp {
    uint32_t part;
    uint64_t seen;
} ColumnStamp;

typedef ARRAY(ColumnStamp) ColumnStamps;

typedef struct Packer {
    PartWriter writer;
    ColumnStamps *stamps;
    const ColumnStamps *earlier_stamps; /* NULL unless they are of this very instance. */
    RecentTexts recent;
    /* Which strings are one differs between runs, so a weight counts those left out as well. */
    size_t bytes_spared;
} Packer;

/* Running out of memory takes the arena's escape, holding nothing that the world doesn't own. */
typedef struct Unpacker {
    PartReader reader;
    RecentTexts recent;
    Arena *arena;
} Unpacker;

#define PACK(packer, object) parts_put(&(packer)->writer, &(object), sizeof(object))
#define UNPACK(unpacker, object) parts_get(&(unpacker)->reader, &(object), sizeof(object))

static inline void pack_count(Packer *packer, uint32_t count)
{
    PACK(packer, count);
}

static inline uint32_t unpack_count(Unpacker *unpacker)
{
    uint32_t count;
    UNPACK(unpacker, count);
    return count;
}

static inline void unpack_require(const Unpacker *unpacker, bool succeeded)
{
    arena_require(unpacker->arena, succeeded);
}

/* Ends a part that may have had values, so that no other part's bytes depend on it. */
void pack_end_part(Packer *packer);
void unpack_end_part(Unpacker *unpacker);

/* The value must be given an owner before anything else can fail. */
void pack_value(Packer *packer, const Type *type, Value value);
Value unpack_value(Unpacker *unpacker, const Type *type);

void pack_text(Packer *packer, String *text);
String *unpack_text(Unpacker *unpacker);

/* The same bytes as a pack_text of each. */
void pack_texts(Packer *packer, const Value *cells, uint32_t count);

/* NULL stays NULL. The caller frees the copy. */
void pack_name(Packer *packer, const char *name);
char *unpack_name(Unpacker *unpacker);

/* What is unpacked into must be empty, but it may have room. */
void pack_bitset(Packer *packer, const Bitset *set);
void unpack_bitset(Unpacker *unpacker, Bitset *set);
void pack_idmap(Packer *packer, const IdMap *map);
void unpack_idmap(Unpacker *unpacker, IdMap *map);

#endif
