#include "script/compiler/native/x64/components.h"

#include "script/api/handles.h"
#include "script/compiler/native/x64/cells.h"
#include "script/compiler/native/x64/entities.h"
#include "script/compiler/native/x64/lower.h"

/* The slot is in rax. */
static void load_row(Codegen *gen, Gpr to, const Pool *pool)
{
    emit_registers(gen, X64_MOV, 4, RCX, RAX);
    emit_immediate(gen, X64_SHR, 4, x64_register(RCX), (int32_t)ctz64(PAGE_SLOTS));
    emit(gen, X64_MOV, 8, RDX, codegen_address(gen, &pool->pages));
    emit(gen, X64_MOV, 8, RDX, x64_indexed(RDX, RCX, sizeof(uint32_t *), 0));
    emit_immediate(gen, X64_AND_IMMEDIATE, 4, x64_register(RAX), PAGE_SLOTS - 1);
    emit(gen, X64_MOV, 4, to, x64_indexed(RDX, RAX, sizeof(uint32_t), 0));
    emit_immediate(gen, X64_SUB_IMMEDIATE, 4, x64_register(to), 1);
}

void component_define(Codegen *gen, uint32_t destination, Term entity, uint32_t number)
{
    const SchemaBinding *binding = &gen->native->vm->bindings[SCHEMA_COMPONENT].items[number];
    x64_move_constant(gen->assembler, RCX, handle_of_component(0, number));
    emit(gen, X64_OR, 8, RCX, locals_operand(gen, entity));
    emit(gen, X64_MOV_TO, 8, RCX, codegen_slot(destination));
    emit_immediate(gen, X64_MOV_IMMEDIATE, 1, codegen_tag(codegen_slot(destination)), TAG_HANDLE);
    locals_define_stored(gen, destination, TAG_HANDLE);
    Local *local = &gen->locals[destination];
    local->kind = LOCAL_COMPONENT;
    local->detail = binding;
    local->flags |= LOCAL_PRESENT;
    if (binding->pool->column_count > 0) {
        load_row(gen, locals_take_row_register(gen, destination), binding->pool);
    }
    if (entity.expected.tag == TAG_HANDLE) {
        gen->expected[destination] = (LuaValue){
            .bits = handle_of_component(entity.expected.bits, number), .tag = TAG_HANDLE};
    }
}

Gpr component_row(Codegen *gen, uint32_t slot)
{
    Term term = locals_term(gen, slot);
    const Pool *pool = ((const SchemaBinding *)term.local.detail)->pool;
    if (term.local.flags & LOCAL_ROW_IN_REGISTER) {
        return locals_gpr(slot);
    }
    entity_load_slot(gen, term);
    if (!(term.local.flags & LOCAL_PRESENT)) {
        codegen_retry(gen, x64_opposite(entity_test_alive(gen, term)), TIER_SLOW);
        codegen_retry(gen, x64_opposite(entity_test_pool(gen, pool)), TIER_SLOW);
        gen->locals[slot].flags |= LOCAL_PRESENT;
    }
    gen->expected[slot] = term.expected;
    Gpr row = locals_take_row_register(gen, slot);
    load_row(gen, row, pool);
    return row;
}

/* The column that the key names, or NULL. One that is computed is guarded, as a few usually do. */
static const Column *find_column(Codegen *gen, uint32_t component, Term key)
{
    const SchemaBinding *binding = gen->locals[component].detail;
    if (key.expected.tag == NO_GUESS) {
        codegen_defer(gen);
        return NULL;
    }
    uint32_t field = api_names_find_field(binding, key.expected.string);
    if (field == NOT_FOUND ||
        (!locals_is_constant(key) && gen->attempt.guesses >= MOST_GUESSES - 2)) {
        return NULL;
    }
    if (!locals_is_constant(key)) {
        locals_guard_constant(gen, key.slot);
    }
    return &binding->pool->columns[field];
}

/* The row's register, or NO_INDEX for a resource, which has only the first. */
static int row_index(Codegen *gen, uint32_t component)
{
    return gen->locals[component].kind == LOCAL_RESOURCE ? NO_INDEX
                                                         : (int)component_row(gen, component);
}

static X64Operand cell_at(Codegen *gen, const Column *column, int row)
{
    emit(gen, X64_MOV, 8, RAX, codegen_address(gen, &column->cells));
    return x64_indexed(RAX, row, row == NO_INDEX ? 1 : column->cell_size, 0);
}

bool component_get(Codegen *gen, uint32_t destination, uint32_t component, Term key)
{
    const Column *column = find_column(gen, component, key);
    if (!column || !cell_can_load(gen, column->type)) {
        return !gen->is_open;
    }
    Term term = locals_term(gen, component);
    const SchemaBinding *binding = term.local.detail;
    Value expected;
    bool is_foreseen = term.expected.tag == TAG_HANDLE &&
                       handle_is_present(gen->native->vm, binding, term.expected.bits);
    if (is_foreseen) {
        expected = column_get(column, pool_row(binding->pool, entity_slot(term.expected.bits)));
    }
    Cell cell = {cell_at(gen, column, row_index(gen, component)), column->type, column->cell_size};
    cell_load(gen, destination, cell, is_foreseen ? &expected : NULL);
    return true;
}

/* As store_note_write. The store's watch serves only the block kernels, which don't run here. */
static void note_write(Codegen *gen, const Column *column, int row)
{
    emit(gen, X64_MOV, 8, RAX, codegen_address(gen, &column->written));
    emit_registers(gen, X64_TEST, 8, RAX, RAX);
    X64Jump is_unwatched = x64_jump_ahead(gen->assembler, IF_ZERO);
    if (row != NO_INDEX) {
        emit_registers(gen, X64_MOV, 4, RCX, (unsigned)row);
        emit_immediate(gen, X64_SHR, 4, x64_register(RCX), 6);
    }
    emit_immediate(gen, X64_MOV_IMMEDIATE, 1, x64_indexed(RAX, row == NO_INDEX ? row : RCX, 1, 0),
                   1);
    x64_land(gen->assembler, is_unwatched);
}

bool component_set(Codegen *gen, uint32_t component, Term key, Term value)
{
    const Column *column = find_column(gen, component, key);
    if (!column || !cell_can_store(gen, column->type, locals_refresh(gen, value))) {
        return !gen->is_open;
    }
    int row = row_index(gen, component);
    bool is_watched = column->written != NULL;
    if (!is_watched) {
        emit_immediate(gen, X64_CMP_IMMEDIATE, 8, codegen_address(gen, &column->written), 0);
        codegen_guess_again(gen, IF_NOT_EQUAL);
    }
    Cell cell = {cell_at(gen, column, row), column->type, column->cell_size};
    cell_store(gen, cell, locals_refresh(gen, value));
    if (is_watched) {
        note_write(gen, column, row);
    }
    return true;
}
