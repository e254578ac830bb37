#include "scene/formulas/datum.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/utf8.h"
#include "types/scalar.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    DESCRIBED_BYTES = 40,
    DESCRIBED_ITEMS = 4,
};

static size_t item_count(Datum datum)
{
    if (datum.kind < DATUM_LIST) {
        return 0;
    }
    return (size_t)datum.count * (datum.kind == DATUM_MAP ? 2 : 1);
}

const Datum *datum_find(Datum map, const char *key, size_t length)
{
    for (uint32_t i = 0; map.kind == DATUM_MAP && i < map.count; i++) {
        const Datum *other = datum_key(map, i);
        if (other->count == length && memcmp(other->text, key, length) == 0) {
            return datum_value(map, i);
        }
    }
    return NULL;
}

static int compare_keys(const void *left, const void *right)
{
    const Datum *a = left;
    const Datum *b = right;
    return bytes_compare(a->text, a->count, b->text, b->count);
}

Datum datum_sorted_map(Datum *pairs, uint32_t count)
{
    if (count > 1) {
        qsort(pairs, count, 2 * sizeof *pairs, compare_keys);
    }
    return (Datum){.kind = DATUM_MAP, .count = count, .items = pairs};
}

bool datum_equal(Datum a, Datum b)
{
    if (datum_is_text(a) && datum_is_text(b)) {
        return compare_keys(&a, &b) == 0;
    }
    if (a.kind != b.kind || a.count != b.count) {
        return false;
    }
    for (size_t i = 0; i < item_count(a); i++) {
        if (!datum_equal(a.items[i], b.items[i])) {
            return false;
        }
    }
    return a.kind >= DATUM_LIST || a.integer == b.integer;
}

uint64_t datum_hash(uint64_t hash, Datum datum)
{
    if (datum_is_text(datum)) {
        return hash_bytes(hash, datum.text, datum.count);
    }
    hash = hash_word(hash, (uint64_t)datum.kind << 32 | datum.count);
    for (size_t i = 0; i < item_count(datum); i++) {
        hash = datum_hash(hash, datum.items[i]);
    }
    return datum.kind >= DATUM_LIST ? hash : hash_word(hash, (uint64_t)datum.integer);
}

static size_t text_size(Datum datum)
{
    return ((size_t)datum.count + 8) / 8 * 8;
}

size_t datum_size_of_contents(Datum datum)
{
    if (datum_is_text(datum)) {
        return text_size(datum);
    }
    size_t size = item_count(datum) * sizeof(Datum);
    for (size_t i = 0; i < item_count(datum); i++) {
        size += datum_packed_size(datum.items[i]);
    }
    return size;
}

Datum datum_pack_contents(Datum datum, char **room)
{
    Datum packed = datum;
    if (datum_is_text(datum)) {
        packed.text = memcpy(*room, datum.text, (size_t)datum.count + 1);
        *room += text_size(datum);
    } else {
        Datum *items = (Datum *)(void *)*room;
        *room += item_count(datum) * sizeof(Datum);
        for (size_t i = 0; i < item_count(datum); i++) {
            items[i] = datum_pack(datum.items[i], room);
        }
        packed.items = items;
    }
    return packed;
}

static void describe_items(Datum datum, Buffer *out)
{
    buffer_add(out, datum.kind == DATUM_LIST ? "[" : "{");
    for (uint32_t i = 0; i < datum.count && i <= DESCRIBED_ITEMS; i++) {
        buffer_add(out, i > 0 ? ", " : "");
        if (i == DESCRIBED_ITEMS) {
            buffer_add(out, "...");
        } else if (datum.kind == DATUM_LIST) {
            datum_describe(datum.items[i], out);
        } else {
            buffer_format(out, "%s: ", datum_key(datum, i)->text);
            datum_describe(*datum_value(datum, i), out);
        }
    }
    buffer_add(out, datum.kind == DATUM_LIST ? "]" : "}");
}

void datum_describe(Datum datum, Buffer *out)
{
    static const Type real = {.kind = KIND_FLOAT};
    if (datum.kind == DATUM_NIL) {
        buffer_add(out, "nil");
    } else if (datum.kind == DATUM_BOOL) {
        buffer_add(out, datum.integer ? "true" : "false");
    } else if (datum.kind == DATUM_INTEGER) {
        buffer_format(out, "%" PRId64, datum.integer);
    } else if (datum.kind == DATUM_REAL) {
        value_describe(out, &real, (Value){.real = datum.real});
    } else if (datum.kind == DATUM_LINK) {
        buffer_format(out, "entity %s", datum.text + (datum.text[0] == '#'));
    } else if (datum.kind == DATUM_TEXT) {
        size_t shown = strcspn(datum.text, "\r\n");
        shown = utf8_valid_length(datum.text, shown < DESCRIBED_BYTES ? shown : DESCRIBED_BYTES);
        buffer_format(out, "\"%.*s%s\"", (int)shown, datum.text, shown < datum.count ? "..." : "");
    } else {
        describe_items(datum, out);
    }
}
