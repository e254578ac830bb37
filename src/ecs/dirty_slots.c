#include "ecs/dirty_slots.h"

#include "base/hash.h"
#include "ecs/changes.h"

typedef struct Walk {
    DirtySlots *dirty;
    DirtyVisitor visit;
    void *context;
} Walk;

void dirty_slots_include(DirtySlots *dirty, Pool *pool, bool inherited)
{
    ASSERT(!dirty->watching && dirty->pool_count < DIRTY_MOST_POOLS);
    ASSERT(pool->column_count > 0 && pool->column_count <= DIRTY_MOST_COLUMNS);
    ASSERT(!inherited || !pool->owns_memory);
    dirty->pools[dirty->pool_count++] = (DirtyPool){.pool = pool, .inherited = inherited};
}

static uint64_t signature_of(const DirtySlots *dirty, uint32_t slot)
{
    uint64_t hash = hash_word(0, store_entity(dirty->store, slot));
    hash = hash_word(hash, hierarchy_node(&dirty->store->hierarchy, slot).parent);
    for (uint32_t i = 0; i < dirty->pool_count; i++) {
        const Pool *pool = dirty->pools[i].pool;
        if (!dirty->pools[i].inherited || !pool_has(pool, slot)) {
            continue;
        }
        hash = hash_word(hash, i);
        for (uint32_t field = 0; field < pool->column_count; field++) {
            hash = hash_word(hash, (uint64_t)pool_get(pool, slot, field).integer);
        }
    }
    return hash;
}

/* True if the slot has children, and may hand down something else than before. */
static bool sign(DirtySlots *dirty, uint32_t slot)
{
    if (hierarchy_node(&dirty->store->hierarchy, slot).first_child == 0) {
        slot_set_remove(&dirty->signed_parents, slot);
        return false;
    }
    uint64_t signature = signature_of(dirty, slot);
    if (slot_set_has(&dirty->signed_parents, slot) && dirty->signatures.items[slot] == signature) {
        return false;
    }
    Memory *memory = dirty->store->memory;
    if (ARRAY_RESERVE(memory, dirty->signatures, (size_t)slot + 1) &&
        slot_set_add(&dirty->signed_parents, memory, slot)) {
        dirty->signatures.items[slot] = signature;
    }
    return true;
}

static bool show(const Walk *walk, const Pool *pool, uint32_t slot)
{
    return walk->visit(walk->context, pool, slot, sign(walk->dirty, slot));
}

static bool gather_chunks(DirtyPool *watched, Memory *memory)
{
    bool gathered = true;
    slot_set_clear(&watched->chunks);
    for (uint32_t i = 0; i < watched->pool->column_count; i++) {
        for (ChangeScan scan = changes_since(watched->pool, i, &watched->seen[i]);
             changes_next(&scan);) {
            gathered &= slot_set_add(&watched->chunks, memory, scan.first_row >> CHUNK_SHIFT);
        }
    }
    return gathered;
}

static bool hold_present(DirtyPool *watched, Memory *memory)
{
    const Bitset *present = &watched->pool->present;
    if (!bitset_reserve(&watched->held, memory, present->word_count * 64)) {
        return false;
    }
    for (uint32_t i = 0; i < watched->held.word_count; i++) {
        watched->held.words[i] = bitset_word(present, i);
    }
    watched->compactions = watched->pool->compactions;
    return true;
}

static bool show_compacted_away(const Walk *walk, DirtyPool *watched)
{
    BITSET_EACH (slot, &watched->held) {
        if (!pool_has(watched->pool, slot) && !show(walk, watched->pool, slot)) {
            return false;
        }
    }
    return hold_present(watched, walk->dirty->store->memory);
}

static bool show_pool(const Walk *walk, DirtyPool *watched)
{
    const Pool *pool = watched->pool;
    if (watched->compactions != pool->compactions && !show_compacted_away(walk, watched)) {
        return false;
    }
    if (!bitset_reserve(&watched->held, walk->dirty->store->memory,
                        pool->present.word_count * 64)) {
        return false;
    }
    SLOT_SET_EACH (chunk, &watched->chunks) {
        uint32_t end = (chunk + 1) << CHUNK_SHIFT;
        for (uint32_t row = chunk << CHUNK_SHIFT; row < end && row < pool->rows; row++) {
            bitset_add(&watched->held, pool->slots[row]);
            if (!show(walk, pool, pool->slots[row])) {
                return false;
            }
        }
    }
    return true;
}

static bool show_reparented(const Walk *walk)
{
    const Hierarchy *hierarchy = &walk->dirty->store->hierarchy;
    uint64_t seen = walk->dirty->hierarchy_seen;
    for (uint32_t i = 0; seen != hierarchy->version && i < hierarchy->stamps.capacity; i++) {
        for (uint32_t slot = i * 64; hierarchy->stamps.items[i] > seen && slot / 64 == i; slot++) {
            if (!show(walk, NULL, slot)) {
                return false;
            }
        }
    }
    return true;
}

static bool show_changes(const Walk *walk, size_t most_rows)
{
    DirtySlots *dirty = walk->dirty;
    size_t rows = 0;
    for (uint32_t i = 0; i < dirty->pool_count; i++) {
        if (!gather_chunks(&dirty->pools[i], dirty->store->memory)) {
            return false;
        }
        rows += (size_t)dirty->pools[i].chunks.count << CHUNK_SHIFT;
    }
    if (rows > most_rows) {
        return false;
    }
    for (uint32_t i = 0; i < dirty->pool_count; i++) {
        if (!show_pool(walk, &dirty->pools[i])) {
            return false;
        }
    }
    return show_reparented(walk);
}

/* Watching costs every writer a little, so it waits until someone asks. */
static bool start_watching(DirtySlots *dirty)
{
    for (uint32_t i = 0; i < dirty->pool_count; i++) {
        Pool *pool = dirty->pools[i].pool;
        for (uint32_t field = 0; field < pool->column_count; field++) {
            if (!changes_watch(pool, dirty->store->memory, field)) {
                return false;
            }
            changes_since(pool, field, &dirty->pools[i].seen[field]);
        }
    }
    for (uint32_t slot = 1; slot < dirty->store->hierarchy.capacity; slot++) {
        sign(dirty, slot);
    }
    return true;
}

bool dirty_slots_collect(DirtySlots *dirty, size_t most_rows, DirtyVisitor visit, void *context)
{
    bool complete = dirty->watching && show_changes(&(Walk){dirty, visit, context}, most_rows);
    dirty->hierarchy_seen = dirty->store->hierarchy.version;
    if (complete) {
        return true;
    }
    slot_set_clear(&dirty->signed_parents);
    if (!dirty->watching) {
        dirty->watching = start_watching(dirty);
    }
    for (uint32_t i = 0; dirty->watching && i < dirty->pool_count; i++) {
        dirty->watching = hold_present(&dirty->pools[i], dirty->store->memory);
    }
    return false;
}

void dirty_slots_ignore_writes(DirtySlots *dirty, const Pool *pool)
{
    for (uint32_t i = 0; dirty->watching && i < dirty->pool_count; i++) {
        for (uint32_t field = 0; dirty->pools[i].pool == pool && field < pool->column_count;
             field++) {
            changes_since(pool, field, &dirty->pools[i].seen[field]);
        }
    }
}

void dirty_slots_free(DirtySlots *dirty)
{
    for (uint32_t i = 0; i < dirty->pool_count; i++) {
        bitset_free(&dirty->pools[i].held);
        slot_set_free(&dirty->pools[i].chunks);
    }
    slot_set_free(&dirty->signed_parents);
    mem_free(dirty->signatures.items);
}
