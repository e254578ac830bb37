/* A value that carries its own kind: a constant, or what goes into a formula or comes out. Unlike a
 * Value it needs no Type, so it can outlive the definition that it was made under. */
#ifndef SCENE_FORMULAS_DATUM_H
#define SCENE_FORMULAS_DATUM_H

#include "base/arena.h"
#include "base/buffer.h"

typedef enum DatumKind {
    DATUM_NIL,
    DATUM_BOOL,
    DATUM_INTEGER,
    DATUM_REAL,
    DATUM_TEXT, /* From here on, it points to its contents. */
    DATUM_LINK, /* An entity's path, which is text to a formula. */
    DATUM_LIST,
    DATUM_MAP,
} DatumKind;

/* It borrows its contents. */
typedef struct Datum {
    DatumKind kind;
    uint32_t count; /* Bytes, items or pairs. */
    union {
        int64_t integer;
        double real;
        const char *text;          /* A NUL follows it. */
        const struct Datum *items; /* A map's are key, value, key, value... */
    };
} Datum;

static inline Datum datum_of_integer(int64_t integer)
{
    return (Datum){.kind = DATUM_INTEGER, .integer = integer};
}

static inline Datum datum_of_text(const char *text, size_t length)
{
    return (Datum){.kind = DATUM_TEXT, .count = (uint32_t)length, .text = text};
}

static inline bool datum_is_text(Datum datum)
{
    return datum.kind == DATUM_TEXT || datum.kind == DATUM_LINK;
}

static inline const Datum *datum_key(Datum map, uint32_t pair)
{
    ASSERT(map.kind == DATUM_MAP && pair < map.count);
    return map.items + (size_t)pair * 2;
}

static inline const Datum *datum_value(Datum map, uint32_t pair)
{
    return datum_key(map, pair) + 1;
}

/* NULL unless it is a map with that key. */
const Datum *datum_find(Datum map, const char *key, size_t length);

/* A map of the pairs, which it puts in byte order of their keys. */
Datum datum_sorted_map(Datum *pairs, uint32_t count);

bool datum_equal(Datum a, Datum b);
uint64_t datum_hash(uint64_t hash, Datum datum);

/* For the two below. */
size_t datum_size_of_contents(Datum datum);
Datum datum_pack_contents(Datum datum, char **room);

/* The room that datum_pack needs for its contents: a multiple of 8. */
static inline size_t datum_packed_size(Datum datum)
{
    return datum.kind < DATUM_TEXT ? 0 : datum_size_of_contents(datum);
}

/* Copies its contents to *room, and moves that on. */
static inline Datum datum_pack(Datum datum, char **room)
{
    return datum.kind < DATUM_TEXT ? datum : datum_pack_contents(datum, room);
}

/* A short form, for messages. */
void datum_describe(Datum datum, Buffer *out);

#endif
