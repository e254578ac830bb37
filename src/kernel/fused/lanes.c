#include "kernel/fused/lanes.h"

#include <string.h>

_Static_assert((int)VECTOR_LANES <= (int)SPARE_CELLS,
               "the loop reads a whole vector past a column's last row");

void lanes_bind(FusedKernel *kernel, const Store *store)
{
    for (uint32_t i = 0; i < kernel->pools.count; i++) {
        kernel->pools.items[i].pool = &store->components[kernel->pools.items[i].component];
    }
    for (uint32_t i = 0; i < kernel->fields.count; i++) {
        FusedField *field = &kernel->fields.items[i];
        field->column = &kernel->pools.items[field->pool].pool->columns[field->field];
    }
}

uint64_t lanes_find_consecutive(FusedKernel *kernel, const Batch *batch)
{
    uint64_t consecutive = 0;
    for (uint32_t i = 0; i < kernel->pools.count && i < 64; i++) {
        FusedPool *use = &kernel->pools.items[i];
        if (use->required) {
            use->offset = batch_first_row(batch, use->pool);
            use->rows = NULL;
            consecutive |= (uint64_t)(use->offset != NOT_FOUND) << i;
        }
    }
    return consecutive;
}

/* Eight bits become as many bytes, each all ones or all zeros. */
static uint64_t spread(uint64_t bits)
{
    uint64_t own_bits = (bits & 0xff) * 0x0101010101010101U & 0x8040201008040201U;
    return ((own_bits + 0x7f7f7f7f7f7f7f7fU) >> 7 & 0x0101010101010101U) * 0xff;
}

static void list_presence(const Batch *batch, const Pool *pool, uint8_t *present)
{
    if (!batch_is_range(batch)) {
        for (uint32_t lane = 0; lane < batch->count; lane++) {
            present[lane] = pool_has(pool, batch->slots[lane]) ? UINT8_MAX : 0;
        }
        return;
    }
    for (uint32_t lane = 0, count = batch->count; lane < count; lane += 8) {
        uint32_t slot = batch->first_slot + lane;
        uint64_t above = bitset_word(&pool->present, slot / 64 + 1) << 1 << (63 - slot % 64);
        uint64_t bytes = spread(bitset_word(&pool->present, slot / 64) >> slot % 64 | above);
        memcpy(present + lane, &bytes, sizeof bytes);
    }
}

/* If every slot in between has its row too, the list of slots serves as that of rows. */
static bool use_slots_for_rows(const Batch *batch, const Pool *pool, FusedPool *use)
{
    if (!use->required || batch_is_range(batch)) {
        return false;
    }
    Batch span = batch_of_range(batch->first_slot, batch->last_slot);
    uint32_t first_row = batch_first_row(&span, pool);
    use->rows = batch->slots;
    use->offset = (int64_t)first_row - batch->first_slot;
    return first_row != NOT_FOUND;
}

/* A lane that lacks the component reads and writes a spare cell. */
static void list_rows(Batch batch, const Pool *pool, FusedPool *use, uint32_t *rows)
{
    bool required = use->required;
    for (uint32_t lane = 0; lane < batch.count; lane++) {
        uint32_t slot = batch_slot(&batch, lane);
        rows[lane] = required || pool_has(pool, slot) ? pool_row(pool, slot) : pool->capacity;
    }
    for (uint32_t i = 0; i < VECTOR_LANES; i++) {
        rows[batch.count + i] = rows[0];
    }
    use->rows = rows;
    use->offset = 0;
}

static void list_ids(Batch batch, const Entities *entities, Entity *ids)
{
    for (uint32_t lane = 0; lane < batch.count; lane++) {
        ids[lane] = entities_at(entities, batch_slot(&batch, lane));
    }
}

bool lanes_list(FusedKernel *kernel, const Store *store, const Batch *batch, uint64_t consecutive)
{
    bool listed = kernel->ids_at != 0;
    for (uint32_t i = 0; i < kernel->pools.count; i++) {
        FusedPool *use = &kernel->pools.items[i];
        const Pool *pool = use->pool;
        if (use->present_at != 0) {
            list_presence(batch, pool, fused_frame_at(kernel, use->present_at));
            listed = true;
        }
        if (use->rows_at != 0 && !fused_has_pool(consecutive, i)) {
            RowList *list = fused_frame_at(kernel, use->rows_at);
            if (!use_slots_for_rows(batch, pool, use)) {
                list_rows(*batch, pool, use, list->room);
            }
            list->rows = use->rows;
            listed = true;
        }
    }
    if (kernel->ids_at != 0) {
        list_ids(*batch, &store->entities, fused_frame_at(kernel, kernel->ids_at));
    }
    return listed;
}

void lanes_find_cells(const FusedKernel *kernel)
{
    const FusedPool *pools = kernel->pools.items;
    LoopFrame *frame = kernel->frame;
    for (uint32_t i = 0, count = kernel->fields.count; i < count; i++) {
        const FusedField *field = &kernel->fields.items[i];
        const void *cells = field->column->cells ? field->column->cells : &frame->nowhere;
        frame->cells[i] =
            (uintptr_t)cells + (uintptr_t)(pools[field->pool].offset * field->cell_size);
    }
}

static void note_field(const FusedPool *use, uint32_t field, Store *store, uint32_t first,
                       uint32_t end)
{
    if (!use->rows) {
        store_note_rows(store, use->pool, field, (uint32_t)use->offset + first, end - first);
        return;
    }
    for (uint32_t lane = first; lane < end; lane++) {
        uint32_t row = (uint32_t)(use->offset + use->rows[lane]);
        if (row < use->pool->rows) {
            store_note_rows(store, use->pool, field, row, 1);
        }
    }
}

void lanes_note_writes(const FusedKernel *kernel, Store *store, uint32_t first, uint32_t end)
{
    for (uint32_t i = 0; i < kernel->fields.count; i++) {
        const FusedField *field = &kernel->fields.items[i];
        if (field->column->written && field->is_written) {
            note_field(&kernel->pools.items[field->pool], field->field, store, first, end);
        }
    }
}
