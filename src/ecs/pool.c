/* Grows, copies and compacts a pool's rows. */
#include "ecs/pool.h"

#include "ecs/changes.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 8,
    /* A rebuild touches every row, so it waits until one in this many needs it. */
    COMPACT_SHARE = 8,
};

uint32_t pool_cell_size(TypeKind kind)
{
    switch (kind) {
    case KIND_BOOL:
        return 1;
    case KIND_I32:
    case KIND_F32:
    case KIND_COLOR:
    case KIND_ENUM:
        return 4;
    default:
        return sizeof(Value);
    }
}

bool pool_init(Pool *pool, Memory *memory, const Schema *schema)
{
    *pool = (Pool){.schema = schema};
    pool->columns = mem_zeroed(memory, schema->record.count, sizeof(Column));
    if (!pool->columns) {
        return false;
    }
    pool->column_count = schema->record.count;
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Type *type = schema->record.fields[i].type;
        pool->columns[i] =
            (Column){.type = type, .kind = type->kind, .cell_size = pool_cell_size(type->kind)};
        pool->owns_memory |= kind_owns_memory(type->kind);
    }
    return true;
}

static void release_cells(const Pool *pool, uint32_t row)
{
    for (uint32_t i = 0; i < pool->column_count; i++) {
        column_release(&pool->columns[i], row);
        column_fill(&pool->columns[i], row, (Value){0});
    }
}

static void free_row_arrays(Pool *pool)
{
    for (uint32_t i = 0; i < pool->column_count; i++) {
        mem_free(pool->columns[i].allocation);
        changes_free(&pool->columns[i]);
    }
    mem_free(pool->columns);
    mem_free(pool->slots);
    mem_free(pool->field_flags);
}

/* Empties the pool, and leaves the storage to its twin alone. */
static void leave_twin(Pool *pool)
{
    pool->twin->twin = NULL;
    for (uint32_t i = 0; i < pool->column_count; i++) {
        pool->columns[i].cells = pool->columns[i].allocation = NULL;
    }
    *pool = (Pool){.column_count = pool->column_count,
                   .columns = pool->columns,
                   .owns_memory = pool->owns_memory,
                   .tracked = pool->tracked,
                   .watched = pool->watched,
                   .schema = pool->schema};
}

void pool_free(Pool *pool)
{
    if (pool->twin) {
        leave_twin(pool);
    }
    for (uint32_t row = 0; pool->owns_memory && row < pool->rows; row++) {
        release_cells(pool, row);
    }
    free_row_arrays(pool);
    for (uint32_t i = 0; i < pool->page_count; i++) {
        mem_free(pool->pages[i]);
    }
    mem_free(pool->pages);
    bitset_free(&pool->present);
    bitset_free(&pool->added);
    *pool = (Pool){0};
}

static bool grow_array(const Pool *pool, Memory *memory, void *array, uint32_t rows, size_t size)
{
    uint32_t capacity = pool->capacity;
    return mem_grow(memory, array, &capacity, rows, size);
}

static size_t bytes_to_next_line(const void *address)
{
    return -(uintptr_t)address % CACHE_LINE;
}

static bool grow_column(const Pool *pool, Memory *memory, Column *column, uint32_t rows)
{
    size_t held = (size_t)pool->capacity * column->cell_size;
    size_t size = ((size_t)rows + SPARE_CELLS) * column->cell_size;
    size_t old_offset = bytes_to_next_line(column->allocation);
    char *allocation = mem_resize(memory, column->allocation, size + CACHE_LINE);
    if (!allocation) {
        return false;
    }
    char *cells = allocation + bytes_to_next_line(allocation);
    if (cells != allocation + old_offset) {
        memmove(cells, allocation + old_offset, held);
    }
    memset(cells + held, 0, size - held);
    column->allocation = allocation;
    column->cells = cells;
    return true;
}

void *pool_move_column(const Pool *pool, Memory *memory, Column *column)
{
    size_t size = ((size_t)pool->capacity + SPARE_CELLS) * column->cell_size;
    char *allocation = mem_alloc(memory, size + CACHE_LINE);
    if (!allocation) {
        return NULL;
    }
    void *old = column->allocation;
    column->cells = memcpy(allocation + bytes_to_next_line(allocation), column->cells, size);
    column->allocation = allocation;
    return old;
}

static bool reserve_changes(const Pool *pool, Memory *memory, uint32_t rows)
{
    for (uint32_t i = 0; pool->watched && i < pool->column_count; i++) {
        if (!changes_reserve(&pool->columns[i], memory, rows)) {
            return false;
        }
    }
    return true;
}

/* After a failure some arrays are merely roomier. */
static bool grow_rows(Pool *pool, Memory *memory, uint32_t rows)
{
    ASSERT(!pool->twin);
    for (uint32_t i = 0; i < pool->column_count; i++) {
        if (!grow_column(pool, memory, &pool->columns[i], rows)) {
            return false;
        }
    }
    if (!reserve_changes(pool, memory, rows) ||
        !grow_array(pool, memory, &pool->slots, rows, sizeof(uint32_t)) ||
        !grow_array(pool, memory, &pool->field_flags, rows, pool->column_count)) {
        return false;
    }
    pool->capacity = rows;
    return true;
}

bool pool_reserve(Pool *pool, Memory *memory, uint32_t more)
{
    uint32_t needed = pool->count + more;
    if (needed <= pool->capacity) {
        return true;
    }
    return grow_rows(pool, memory, needed);
}

static uint32_t *index_entry(const Pool *pool, uint32_t slot)
{
    uint32_t page = slot / PAGE_SLOTS;
    return page < pool->page_count && pool->pages[page] ? &pool->pages[page][slot % PAGE_SLOTS]
                                                        : NULL;
}

/* The bitsets are reserved a page at a time, so a slot that has an entry has its bits too. */
static uint32_t *add_page(Pool *pool, Memory *memory, uint32_t slot)
{
    uint32_t page = slot / PAGE_SLOTS;
    uint32_t last_slot = slot | (PAGE_SLOTS - 1);
    if (!bitset_reserve(&pool->present, memory, last_slot) ||
        !bitset_reserve(&pool->added, memory, last_slot) ||
        (page >= pool->page_count &&
         !mem_grow(memory, &pool->pages, &pool->page_count, page + 1, sizeof(uint32_t *)))) {
        return NULL;
    }
    pool->pages[page] = mem_zeroed(memory, PAGE_SLOTS, sizeof(uint32_t));
    return index_entry(pool, slot);
}

static bool append_row(Pool *pool, Memory *memory, uint32_t slot)
{
    uint32_t row = pool->rows;
    if (row == pool->capacity &&
        !grow_rows(pool, memory, row > 0 ? (uint32_t)mem_next_capacity(row) : FIRST_CAPACITY)) {
        return false;
    }
    if (pool->sorted_rows == row && (row == 0 || pool->slots[row - 1] < slot)) {
        pool->sorted_rows++;
    }
    pool->slots[row] = slot;
    pool->rows++;
    return true;
}

uint32_t pool_append(Pool *pool, Memory *memory, uint32_t slot)
{
    ASSERT(!pool->twin);
    uint32_t *entry = index_entry(pool, slot);
    if (!entry) {
        entry = add_page(pool, memory, slot);
    }
    if (!entry || !append_row(pool, memory, slot)) {
        return 0;
    }
    *entry = pool->rows;
    return *entry;
}

void pool_erase(Pool *pool, uint32_t slot)
{
    ASSERT(pool_has(pool, slot) && !pool->twin);
    uint32_t row = pool_row(pool, slot);
    if (pool->owns_memory) {
        release_cells(pool, row);
    }
    /* Few rows have flags, and looking is cheaper than a call to memset. */
    uint8_t *field_flags = pool_field_flags(pool, row);
    for (uint32_t i = 0, count = pool->column_count; i < count; i++) {
        if (field_flags[i] != 0) {
            field_flags[i] = 0;
        }
    }
    bitset_remove(&pool->present, slot);
    bitset_remove(&pool->added, slot);
    pool->count--;
    pool_note_rows(pool, row, 1);
}

bool pool_copy_rows(Pool *pool, Memory *memory, const Pool *from)
{
    ASSERT(pool->rows == 0);
    if (from->count == 0) {
        return true;
    }
    pool->pages = mem_zeroed(memory, from->page_count, sizeof(uint32_t *));
    if (!pool->pages || !grow_rows(pool, memory, from->rows) ||
        !bitset_copy(&pool->present, memory, &from->present) ||
        !bitset_copy(&pool->added, memory, &from->added)) {
        return false;
    }
    pool->page_count = from->page_count;
    for (uint32_t i = 0; i < from->page_count; i++) {
        if (from->pages[i]) {
            pool->pages[i] = mem_duplicate(memory, from->pages[i], PAGE_SLOTS * sizeof(uint32_t));
            if (!pool->pages[i]) {
                return false;
            }
        }
    }
    memcpy(pool->slots, from->slots, from->rows * sizeof(uint32_t));
    pool->count = from->count;
    pool->rows = from->rows;
    pool->sorted_rows = from->sorted_rows;
    pool_note_rows(pool, 0, pool->rows);
    return true;
}

void pool_copy_column(const Pool *pool, uint32_t field, const Column *from)
{
    const Column *to = &pool->columns[field];
    if (!to->cells) {
        ASSERT(pool->rows == 0);
        return;
    }
    memcpy(to->cells, from->cells, (size_t)pool->rows * to->cell_size);
    if (kind_owns_memory(to->kind)) {
        BITSET_EACH (slot, &pool->present) {
            value_retain(to->type, column_get(to, pool_row(pool, slot)));
        }
    }
}

void pool_share(Pool *pool, Pool *from)
{
    ASSERT(pool->capacity == 0 && !pool->watched && pool->column_count == from->column_count);
    ASSERT(from->count > 0 && !from->twin);
    Pool own = *pool;
    *pool = *from;
    pool->columns = own.columns;
    pool->tracked = own.tracked;
    pool->watched = false;
    pool->schema = own.schema;
    for (uint32_t i = 0; i < pool->column_count; i++) {
        pool->columns[i].cells = from->columns[i].cells;
        pool->columns[i].allocation = from->columns[i].allocation;
    }
    pool->twin = from;
    from->twin = pool;
}

bool pool_unshare(Pool *pool, Memory *memory)
{
    const Pool *from = pool->twin;
    if (!from) {
        return true;
    }
    leave_twin(pool);
    if (!pool_copy_rows(pool, memory, from)) {
        return false;
    }
    memcpy(pool->field_flags, from->field_flags, (size_t)pool->rows * pool->column_count);
    for (uint32_t i = 0; i < pool->column_count; i++) {
        pool_copy_column(pool, i, &from->columns[i]);
    }
    return true;
}

/* Fills `to`, whose `slots` are set, with the rows that `from` has for them. */
static void gather(const Pool *to, const Pool *from, void *cells, const void *old, size_t size)
{
    for (uint32_t row = 0; row < to->rows; row++) {
        size_t old_row = pool_row(from, to->slots[row]);
        if (size == 4) {
            ((uint32_t *)cells)[row] = ((const uint32_t *)old)[old_row];
        } else {
            memcpy((char *)cells + row * size, (const char *)old + old_row * size, size);
        }
    }
}

static void rebuild(Pool *pool, Pool *compacted)
{
    BITSET_EACH (slot, &pool->present) {
        compacted->slots[compacted->rows++] = slot;
    }
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        gather(compacted, pool, compacted->columns[i].cells, column->cells, column->cell_size);
    }
    gather(compacted, pool, compacted->field_flags, pool->field_flags, pool->column_count);
    for (uint32_t row = 0; row < pool->rows; row++) {
        *index_entry(pool, pool->slots[row]) = 0;
    }
    for (uint32_t row = 0; row < compacted->rows; row++) {
        *index_entry(pool, compacted->slots[row]) = row + 1;
    }
}

static void swap_pointers(void *a, void *b)
{
    void *held;
    memcpy(&held, a, sizeof held);
    memcpy(a, b, sizeof held);
    memcpy(b, &held, sizeof held);
}

bool pool_compact(Pool *pool, Memory *memory)
{
    uint32_t disordered = (pool->rows - pool->count) + (pool->rows - pool->sorted_rows);
    /* Holes in a pool that is wholly empty are in no loop's way, and wait for their slots. */
    if (pool->twin || disordered <= pool->rows / COMPACT_SHARE + FIRST_CAPACITY ||
        (pool->count == 0 && pool->rows == pool->sorted_rows)) {
        return false;
    }
    Pool compacted;
    if (!pool_init(&compacted, memory, pool->schema) ||
        !grow_rows(&compacted, memory, pool->count + pool->count / 2 + FIRST_CAPACITY) ||
        !reserve_changes(pool, memory, compacted.capacity)) {
        free_row_arrays(&compacted);
        return false;
    }
    rebuild(pool, &compacted);
    /* Bindings point at the columns, so those stay where they are and only the cells move. */
    for (uint32_t i = 0; i < pool->column_count; i++) {
        swap_pointers(&pool->columns[i].cells, &compacted.columns[i].cells);
        swap_pointers(&pool->columns[i].allocation, &compacted.columns[i].allocation);
    }
    swap_pointers(&pool->slots, &compacted.slots);
    swap_pointers(&pool->field_flags, &compacted.field_flags);
    pool->rows = pool->sorted_rows = compacted.rows;
    pool->capacity = compacted.capacity;
    pool->compactions++;
    pool_note_rows(pool, 0, pool->rows);
    free_row_arrays(&compacted);
    return true;
}

bool pool_copy_record(const Pool *pool, Memory *memory, uint32_t row, Value *out)
{
    Container *record = container_create(memory, KIND_RECORD, pool->column_count);
    *out = (Value){.container = record};
    if (!record) {
        return false;
    }
    for (; record->count < pool->column_count; record->count++) {
        const Column *column = &pool->columns[record->count];
        if (!value_copy(memory, column->type, column_get(column, row),
                        &record->items[record->count])) {
            value_release(&pool->schema->record, *out);
            *out = (Value){0};
            return false;
        }
    }
    return true;
}
