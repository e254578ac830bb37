#include "snapshot/packing.h"

#include "types/container.h"

/* A text starts with a byte: one of these, or else its place among the recent ones. */
enum {
    TEXT_EMPTY = RECENT_TEXTS,
    TEXT_FOLLOWS,
};

enum {
    GUESS_BITS = 8
};

void pack_end_part(Packer *packer)
{
    parts_end_part(&packer->writer);
    packer->recent.count = 0;
}

void unpack_end_part(Unpacker *unpacker)
{
    unpacker->recent.count = 0;
}

static void add_recent(RecentTexts *recent, String *text)
{
    recent->items[recent->count++ % RECENT_TEXTS] = text;
}

static uint8_t tag_of(const RecentTexts *recent, const String *text)
{
    if (!text) {
        return TEXT_EMPTY;
    }
    for (uint32_t i = 0; i < recent->count && i < RECENT_TEXTS; i++) {
        if (recent->items[i] == text) {
            return (uint8_t)i;
        }
    }
    return TEXT_FOLLOWS;
}

void pack_text(Packer *packer, String *text)
{
    uint8_t tag = tag_of(&packer->recent, text);
    PACK(packer, tag);
    if (tag == TEXT_FOLLOWS) {
        PACK(packer, text->length);
        parts_put(&packer->writer, text->bytes, text->length);
        add_recent(&packer->recent, text);
    } else if (tag != TEXT_EMPTY) {
        packer->bytes_spared += sizeof text->length + text->length;
    }
}

static size_t guess_place(const String *text)
{
    return (size_t)((uintptr_t)text * UINT64_C(0x9e3779b97f4a7c15) >> (64 - GUESS_BITS));
}

/* A column's few strings come in any order, so each is looked up with no branch on which it is. */
void pack_texts(Packer *packer, const Value *cells, uint32_t count)
{
    const RecentTexts *recent = &packer->recent;
    uint8_t guesses[1 << GUESS_BITS];
    memset(guesses, TEXT_EMPTY, sizeof guesses);
    size_t sizes[TEXT_EMPTY + 1] = {0};
    for (uint32_t done = 0; done < count;) {
        uint8_t tags[256];
        uint32_t most = count - done < sizeof tags ? count - done : sizeof tags;
        uint32_t known = 0;
        size_t spared = 0;
        for (; known < most; known++) {
            const String *text = cells[done + known].text;
            uint8_t tag = guesses[guess_place(text)];
            if (recent->items[tag] != text) {
                break;
            }
            tags[known] = tag;
            spared += sizes[tag];
        }
        parts_put(&packer->writer, tags, known);
        packer->bytes_spared += spared;
        done += known;
        if (known < most) {
            String *text = cells[done++].text;
            pack_text(packer, text);
            uint8_t tag = guesses[guess_place(text)] = tag_of(recent, text);
            sizes[tag] = text ? sizeof text->length + text->length : 0;
        }
    }
}

static bool read_text(Unpacker *unpacker, String **out)
{
    uint8_t tag;
    UNPACK(unpacker, tag);
    if (tag != TEXT_FOLLOWS) {
        *out = tag == TEXT_EMPTY ? NULL : string_retain(unpacker->recent.items[tag]);
        return true;
    }
    size_t length;
    UNPACK(unpacker, length);
    *out = string_create_blank(unpacker->arena->memory, length);
    if (!*out) {
        return false;
    }
    parts_get(&unpacker->reader, (*out)->bytes, length);
    add_recent(&unpacker->recent, *out);
    return true;
}

String *unpack_text(Unpacker *unpacker)
{
    String *text;
    unpack_require(unpacker, read_text(unpacker, &text));
    return text;
}

static bool is_list_of_scalars(const Type *type)
{
    return type->kind == KIND_LIST && !kind_owns_memory(type->of->kind);
}

static void pack_container(Packer *packer, const Type *type, Value value)
{
    const Container *container = value.container;
    container_sort(container);
    pack_count(packer, container->count);
    if (type->kind == KIND_VARIANT) {
        pack_count(packer, container->count > 0 ? container->variant_kind : 0);
        type = type_of_value(type, value);
    }
    if (is_list_of_scalars(type)) {
        parts_put(&packer->writer, container->items, container->count * sizeof(Value));
        return;
    }
    for (uint32_t i = 0; i < container->count; i++) {
        if (type->kind == KIND_MAP) {
            pack_text(packer, container->keys[i]);
        }
        pack_value(packer, type_of_item(type, i), container->items[i]);
    }
}

void pack_value(Packer *packer, const Type *type, Value value)
{
    if (kind_is_container(type->kind)) {
        pack_container(packer, type, value);
    } else if (kind_is_text(type->kind)) {
        pack_text(packer, value.text);
    } else {
        PACK(packer, value);
    }
}

static bool read_value(Unpacker *unpacker, const Type *type, Value *out);

static bool read_items(Unpacker *unpacker, const Type *type, Container *container, uint32_t count)
{
    if (is_list_of_scalars(type)) {
        parts_get(&unpacker->reader, container->items, count * sizeof(Value));
        container->count = count;
        return true;
    }
    for (uint32_t i = 0; i < count; i++) {
        String *key = NULL;
        if (type->kind == KIND_MAP && !read_text(unpacker, &key)) {
            return false;
        }
        if (!read_value(unpacker, type_of_item(type, i), &container->items[i])) {
            string_release(key);
            return false;
        }
        if (type->kind == KIND_MAP) {
            container->keys[i] = key;
        }
        container->count++;
    }
    return true;
}

static bool read_container(Unpacker *unpacker, const Type *type, Value *out)
{
    uint32_t count = unpack_count(unpacker);
    out->container = container_create(unpacker->arena->memory, type->kind, count);
    if (!out->container) {
        return false;
    }
    const Type *held = type;
    if (type->kind == KIND_VARIANT) {
        out->container->variant_kind = unpack_count(unpacker);
        held = count > 0 ? type->fields[out->container->variant_kind].type : &TYPE_OF_NIL_VARIANT;
    }
    if (!read_items(unpacker, held, out->container, count)) {
        value_release(type, *out);
        return false;
    }
    return true;
}

static bool read_value(Unpacker *unpacker, const Type *type, Value *out)
{
    if (kind_is_container(type->kind)) {
        return read_container(unpacker, type, out);
    }
    if (kind_is_text(type->kind)) {
        return read_text(unpacker, &out->text);
    }
    UNPACK(unpacker, *out);
    return true;
}

Value unpack_value(Unpacker *unpacker, const Type *type)
{
    Value value = {0};
    unpack_require(unpacker, read_value(unpacker, type, &value));
    return value;
}

void pack_name(Packer *packer, const char *name)
{
    size_t size = name ? strlen(name) + 1 : 0;
    PACK(packer, size);
    parts_put(&packer->writer, name, size);
}

char *unpack_name(Unpacker *unpacker)
{
    size_t size;
    UNPACK(unpacker, size);
    if (size == 0) {
        return NULL;
    }
    char *name = mem_alloc(unpacker->arena->memory, size);
    unpack_require(unpacker, name != NULL);
    parts_get(&unpacker->reader, name, size);
    return name;
}

void pack_bitset(Packer *packer, const Bitset *set)
{
    pack_count(packer, set->word_count);
    parts_put(&packer->writer, set->words, set->word_count * sizeof(uint64_t));
}

void unpack_bitset(Unpacker *unpacker, Bitset *set)
{
    uint32_t words = unpack_count(unpacker);
    if (words > 0) {
        unpack_require(unpacker, bitset_reserve(set, unpacker->arena->memory, words * 64 - 1));
        parts_get(&unpacker->reader, set->words, words * sizeof(uint64_t));
    }
}

void pack_idmap(Packer *packer, const IdMap *map)
{
    pack_count(packer, map->count);
    pack_count(packer, map->capacity);
    parts_put(&packer->writer, map->entries, map->capacity * sizeof(IdEntry));
}

void unpack_idmap(Unpacker *unpacker, IdMap *map)
{
    ASSERT(!map->entries);
    uint32_t count = unpack_count(unpacker);
    uint32_t capacity = unpack_count(unpacker);
    if (capacity > 0) {
        IdEntry *entries = mem_alloc(unpacker->arena->memory, capacity * sizeof(IdEntry));
        unpack_require(unpacker, entries != NULL);
        parts_get(&unpacker->reader, entries, capacity * sizeof(IdEntry));
        *map = (IdMap){entries, count, capacity};
    }
}
