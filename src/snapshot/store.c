/* The store, both ways. A pool keeps its rows as they lie, holes and all, so a column is one copy.
 */
#include "ecs/changes.h"
#include "snapshot/sections.h"

/* The store's parts come first in a snapshot: these, and then those of each component's pool. */
enum {
    PART_ENTITIES,
    PART_SLOTS,
    PART_HIERARCHY,
    STORE_PARTS,
};

/* And then one for each column. */
enum {
    POOL_PART_MEMBERS,
    POOL_PART_SLOTS,
    POOL_PART_FLAGS,
    POOL_PARTS,
};

enum {
    /* Watching makes writes a little slower, and a smaller column is quickly compared. */
    LEAST_WATCHED_BYTES = 16 * CHUNK_BYTES
};

/* What starts a pool's first part. An empty pool has only this. */
typedef struct PoolSize {
    uint32_t count;
    uint32_t rows;
} PoolSize;

static void pack_entities(Packer *packer, const Entities *entities, const Hierarchy *hierarchy)
{
    pack_count(packer, entities->count);
    pack_count(packer, entities->free_count);
    pack_count(packer, entities->pending_free_count);
    pack_count(packer, entities->slots.count);
    pack_count(packer, hierarchy->capacity);
    pack_bitset(packer, &entities->alive);
    pack_bitset(packer, &entities->free);
    pack_bitset(packer, &entities->pending_free);
    pack_bitset(packer, &entities->away);
    pack_bitset(packer, &entities->disabled);
    pack_bitset(packer, &entities->hidden);
    pack_bitset(packer, &entities->owns_enabled);
    pack_bitset(packer, &entities->clones);
    pack_end_part(packer);
    parts_put_whole(&packer->writer, entities->slots.items, entities->slots.count * sizeof(Slot));
    parts_put_whole(&packer->writer, hierarchy->nodes, hierarchy->capacity * sizeof(HierarchyNode));
}

static void unpack_hierarchy(Unpacker *unpacker, Store *store, uint32_t capacity)
{
    Hierarchy *hierarchy = &store->hierarchy;
    if (capacity > 0) {
        unpack_require(unpacker, mem_grow(store->memory, &hierarchy->nodes, &hierarchy->capacity,
                                          capacity, sizeof(HierarchyNode)));
        parts_get(&unpacker->reader, hierarchy->nodes, capacity * sizeof(HierarchyNode));
    }
}

static void unpack_entities(Unpacker *unpacker, Store *store)
{
    Entities *entities = &store->entities;
    entities->count = unpack_count(unpacker);
    entities->free_count = unpack_count(unpacker);
    entities->pending_free_count = unpack_count(unpacker);
    uint32_t slots = unpack_count(unpacker);
    uint32_t nodes = unpack_count(unpacker);
    unpack_bitset(unpacker, &entities->alive);
    unpack_bitset(unpacker, &entities->free);
    unpack_bitset(unpacker, &entities->pending_free);
    unpack_bitset(unpacker, &entities->away);
    unpack_bitset(unpacker, &entities->disabled);
    unpack_bitset(unpacker, &entities->hidden);
    unpack_bitset(unpacker, &entities->owns_enabled);
    unpack_bitset(unpacker, &entities->clones);
    unpack_require(unpacker, ARRAY_RESERVE(store->memory, entities->slots, slots));
    parts_get(&unpacker->reader, entities->slots.items, slots * sizeof(Slot));
    entities->slots.count = slots;
    unpack_hierarchy(unpacker, store, nodes);
}

static uint64_t earlier_stamp(const Packer *packer, uint32_t part)
{
    /* After a failure, parts are no longer counted. */
    const ColumnStamps *stamps = packer->writer.failed ? NULL : packer->earlier_stamps;
    for (uint32_t i = 0; stamps && i < stamps->count; i++) {
        if (stamps->items[i].part == part) {
            return stamps->items[i].seen;
        }
    }
    return 0;
}

static void end_stamped_part(Packer *packer, ColumnStamp stamp)
{
    PartWriter *writer = &packer->writer;
    parts_end_part(writer);
    writer->failed = writer->failed || !ARRAY_PUSH(writer->memory, *packer->stamps, stamp);
}

/* Only the chunks that were written since the earlier snapshot are read. */
static void pack_watched_column(Packer *packer, const Pool *pool, uint32_t field)
{
    PartWriter *writer = &packer->writer;
    const Column *column = &pool->columns[field];
    uint32_t part = writer->parts->ends.count;
    ColumnStamp stamp = {part, earlier_stamp(packer, part)};
    ChangeScan scan = changes_since(pool, field, &stamp.seen);
    bool has_more = changes_next(&scan);
    uint32_t rows_a_chunk = CHUNK_BYTES / column->cell_size;
    for (uint32_t row = 0; row < pool->rows; row += rows_a_chunk) {
        uint32_t end = pool->rows - row < rows_a_chunk ? pool->rows : row + rows_a_chunk;
        size_t cell = column->cell_size;
        ByteRange written = {0};
        for (; has_more && scan.first_row < end; has_more = changes_next(&scan)) {
            written.from = written.to == 0 ? (scan.first_row - row) * cell : written.from;
            written.to = (scan.end_row - row) * cell;
        }
        parts_put_chunk(writer, column_cell(column, row), (end - row) * cell, written);
    }
    end_stamped_part(packer, stamp);
}

/* Between compactions, rows are only added at the end. */
static void pack_slots(Packer *packer, const Pool *pool, uint32_t rows)
{
    size_t size = rows * sizeof *pool->slots;
    if (size < LEAST_WATCHED_BYTES) {
        parts_put_whole(&packer->writer, pool->slots, size);
        return;
    }
    ColumnStamp stamp = {packer->writer.parts->ends.count, (uint64_t)pool->compactions + 1};
    bool has_moved = earlier_stamp(packer, stamp.part) != stamp.seen;
    for (size_t done = 0; done < size; done += CHUNK_BYTES) {
        size_t taken = size - done < CHUNK_BYTES ? size - done : CHUNK_BYTES;
        parts_put_chunk(&packer->writer, (const char *)pool->slots + done, taken,
                        (ByteRange){0, has_moved ? taken : 0});
    }
    end_stamped_part(packer, stamp);
}

static void pack_column(Packer *packer, const Pool *pool, const Column *column, uint32_t rows)
{
    if (!kind_owns_memory(column->kind)) {
        parts_put_whole(&packer->writer, column->cells, (size_t)rows * column->cell_size);
        return;
    }
    if (kind_is_text(column->kind)) {
        pack_texts(packer, column->cells, rows); /* A hole's is empty. */
        pack_end_part(packer);
        return;
    }
    for (uint32_t row = 0; row < rows; row++) {
        if (pool_has(pool, pool->slots[row])) {
            pack_value(packer, column->type, column_get(column, row));
        }
    }
    pack_end_part(packer);
}

static void unpack_column(Unpacker *unpacker, const Pool *pool, const Column *column)
{
    if (!kind_owns_memory(column->kind)) {
        parts_get(&unpacker->reader, column->cells, (size_t)pool->rows * column->cell_size);
        return;
    }
    for (uint32_t row = 0; row < pool->rows; row++) {
        if (kind_is_text(column->kind) || pool_has(pool, pool->slots[row])) {
            column_fill(column, row, unpack_value(unpacker, column->type));
        }
    }
    unpack_end_part(unpacker);
}

static void pack_pool(Packer *packer, Pool *pool, Memory *memory)
{
    PoolSize size = {pool->count, pool->count > 0 ? pool->rows : 0};
    PACK(packer, size);
    if (size.count > 0) {
        pack_bitset(packer, &pool->present);
        pack_bitset(packer, &pool->added);
    }
    pack_end_part(packer);
    pack_slots(packer, pool, size.rows);
    parts_put_whole(&packer->writer, pool->field_flags, (size_t)size.rows * pool->column_count);
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        if (!kind_owns_memory(column->kind) &&
            (size_t)size.rows * column->cell_size >= LEAST_WATCHED_BYTES &&
            changes_watch(pool, memory, i)) {
            pack_watched_column(packer, pool, i);
        } else {
            pack_column(packer, pool, column, size.rows);
        }
    }
}

static void unpack_pool(Unpacker *unpacker, Pool *pool, Memory *memory)
{
    PoolSize size;
    UNPACK(unpacker, size);
    if (size.count == 0) {
        return;
    }
    unpack_bitset(unpacker, &pool->present);
    unpack_bitset(unpacker, &pool->added);
    unpack_require(unpacker, pool_reserve(pool, memory, size.rows));
    parts_get(&unpacker->reader, pool->slots, size.rows * sizeof(uint32_t));
    /* This builds the index, and writes each row's slot over itself. */
    for (uint32_t row = 0; row < size.rows; row++) {
        unpack_require(unpacker, pool_append(pool, memory, pool->slots[row]) != 0);
    }
    pool->count = size.count;
    parts_get(&unpacker->reader, pool->field_flags, (size_t)size.rows * pool->column_count);
    for (uint32_t i = 0; i < pool->column_count; i++) {
        unpack_column(unpacker, pool, &pool->columns[i]);
    }
}

void pack_store(Packer *packer, Store *store)
{
    ASSERT(packer->writer.parts->ends.count == 0);
    pack_entities(packer, &store->entities, &store->hierarchy);
    for (uint32_t i = 0; i < store->component_count; i++) {
        pack_pool(packer, &store->components[i], store->memory);
    }
    for (uint32_t i = 0; i < store->resource_count; i++) {
        pack_pool(packer, &store->resources[i], store->memory);
    }
}

void unpack_store(Unpacker *unpacker, Store *store)
{
    unpack_entities(unpacker, store);
    for (uint32_t i = 0; i < store->component_count; i++) {
        unpack_pool(unpacker, &store->components[i], store->memory);
    }
    for (uint32_t i = 0; i < store->resource_count; i++) {
        unpack_pool(unpacker, &store->resources[i], store->memory);
    }
}

size_t snapshot_column_bytes(const Store *store)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < store->component_count; i++) {
        const Pool *pool = &store->components[i];
        for (uint32_t j = 0; pool->count > 0 && j < pool->column_count; j++) {
            bytes += (size_t)pool->rows * pool->columns[j].cell_size;
        }
    }
    return bytes;
}

static uint32_t first_part_of(const Catalog *catalog, const Schema *schema)
{
    uint32_t part = STORE_PARTS;
    for (uint32_t i = 0; i < schema->index; i++) {
        part += POOL_PARTS + catalog->schemas[SCHEMA_COMPONENT].items[i]->record.count;
    }
    return part;
}

/* NOT_FOUND unless the slot is present in the pool whose parts start there. */
static uint32_t peek_row(const Parts *parts, uint32_t first_part, uint32_t slot)
{
    struct {
        PoolSize size;
        uint32_t present_words;
    } head;
    uint64_t word;
    uint32_t members = first_part + POOL_PART_MEMBERS;
    if (!parts_peek(parts, members, 0, &head, sizeof head) || slot / 64 >= head.present_words ||
        !parts_peek(parts, members, sizeof head + slot / 64 * sizeof word, &word, sizeof word) ||
        !(word >> slot % 64 & 1)) {
        return NOT_FOUND;
    }
    uint32_t slots[CHUNK_BYTES / sizeof(uint32_t)];
    for (uint32_t first = 0; first < head.size.rows; first += COUNT_OF(slots)) {
        size_t left = head.size.rows - first;
        size_t count = left < COUNT_OF(slots) ? left : COUNT_OF(slots);
        parts_peek(parts, first_part + POOL_PART_SLOTS, first * sizeof *slots, slots,
                   count * sizeof *slots);
        for (uint32_t i = 0; i < count; i++) {
            if (slots[i] == slot) {
                return first + i;
            }
        }
    }
    return NOT_FOUND;
}

bool peek_store(const Parts *parts, const Catalog *catalog, Entity entity, FieldRef field,
                Value *out)
{
    const Type *type = field_ref_declaration(field)->type;
    ASSERT(field.schema->kind == SCHEMA_COMPONENT && !kind_owns_memory(type->kind));
    Slot slot;
    if (!parts_peek(parts, PART_SLOTS, entity_slot(entity) * sizeof slot, &slot, sizeof slot) ||
        slot.generation != entity >> SLOT_BITS) {
        return false;
    }
    uint32_t part = first_part_of(catalog, field.schema);
    uint32_t row = peek_row(parts, part, entity_slot(entity));
    if (row == NOT_FOUND) {
        return false;
    }
    Value cell;
    Column column = {.cells = &cell, .kind = type->kind, .cell_size = pool_cell_size(type->kind)};
    parts_peek(parts, part + POOL_PARTS + field.field, (size_t)row * column.cell_size, &cell,
               column.cell_size);
    *out = column_get(&column, 0);
    return true;
}
