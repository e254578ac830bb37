#include "script/compiler/native/x64/tables.h"

#include "script/compiler/native/numbers.h"
#include "script/compiler/native/x64/arithmetic.h"
#include "script/compiler/native/x64/c_calls.h"
#include "script/compiler/native/x64/metamethods.h"
#include "script/internals/insertion.h"
#include "script/internals/objects.h"

#include <string.h>

enum {
    MOST_NODE_GUESSES = 2, /* Then the key is searched for. */
    VALUE_SHIFT = 4,
};

bool table_takes_key(Term key)
{
    int64_t integer;
    switch (key.local.tag) {
    case TAG_FLOAT:
        return numbers_as_integer(&key.expected, &integer);
    case TAG_INTEGER:
    case TAG_SHORT_STRING:
    case TAG_HANDLE:
    case TAG_TABLE:
    case TAG_LUA_CLOSURE:
        return true;
    default:
        return false;
    }
}

const LuaValue *table_peek(const Codegen *gen, uint32_t table, Term key)
{
    const LuaTable *expected = gen->expected[table].table;
    LuaValue wanted = key.expected;
    int64_t integer;
    if (wanted.tag == NO_GUESS) {
        return NULL;
    }
    if (numbers_as_integer(&wanted, &integer)) {
        wanted = (LuaValue){.integer = integer, .tag = TAG_INTEGER};
    }
    const LuaValue *value =
        wanted.tag == TAG_INTEGER && wanted.bits - 1 < layout_array_size(expected)
            ? &expected->array[wanted.bits - 1]
            : (LuaValue *)layout_find_node(expected, wanted.tag, wanted.bits);
    return value && !layout_is_nil(value) ? value : NULL;
}

/* Leaves the table in FAR and the key in rcx, as the routines take them. */
static X64Operand search(Codegen *gen, uintptr_t routine, uint32_t table)
{
    locals_load(gen, FAR, locals_term(gen, table));
    x64_call(gen->assembler, routine);
    return x64_at(RAX, 0);
}

/* The index of the node that a constant string is expected at, or NOT_FOUND. */
static uint32_t expected_node(const LuaTable *table, Term key)
{
    const LuaNode *node = locals_is_constant(key) && key.local.tag == TAG_SHORT_STRING
                              ? layout_find_node(table, TAG_SHORT_STRING, key.local.bits)
                              : NULL;
    return node ? (uint32_t)(node - table->nodes) : NOT_FOUND;
}

static uint32_t fresh_node(const Codegen *gen, uint32_t table, Term key)
{
    const Local *local = &gen->locals[table];
    return local->flags & LOCAL_FRESH ? expected_node(local->detail, key) : NOT_FOUND;
}

static X64Operand node_at(Codegen *gen, Gpr table, uint32_t index)
{
    emit(gen, X64_MOV, 8, RAX, MEMBER(table, LuaTable, nodes));
    return x64_at(RAX, (ptrdiff_t)(index * sizeof(LuaNode)));
}

static bool guesses_node(const Codegen *gen, uint32_t table, Term key)
{
    return gen->attempt.guesses < MOST_NODE_GUESSES &&
           expected_node(gen->expected[table].table, key) != NOT_FOUND;
}

/* Tables that were built alike have a key at the same node. */
static X64Operand guess_node(Codegen *gen, uint32_t table, Term key)
{
    uint32_t index = expected_node(gen->expected[table].table, key);
    Gpr pointer = locals_cache(gen, table, RDX);
    if (index > 0) {
        emit_immediate(gen, X64_CMP_IMMEDIATE, 1, MEMBER(pointer, LuaTable, node_bits),
                       (int32_t)(64 - clz64(index)));
        codegen_guess_again(gen, IF_BELOW);
    }
    X64Operand node = node_at(gen, pointer, index);
    codegen_compare_bits(gen, codegen_offset(node, offsetof(LuaNode, key)), key.local.bits);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_offset(node, offsetof(LuaNode, key_tag)),
                   TAG_SHORT_STRING);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    return node;
}

static bool guesses_array(const Codegen *gen, uint32_t table, Term key)
{
    const LuaTable *expected = gen->expected[table].table;
    return gen->attempt.guesses == 0 && gen->attempt.tier == TIER_INLINE &&
           numbers_is_number(key.local.tag) &&
           (!expected->last_free || key.expected.tag != TAG_INTEGER ||
            key.expected.bits - 1 < expected->limit);
}

static X64Operand guess_array(Codegen *gen, uint32_t table, Term key)
{
    Gpr pointer = locals_cache(gen, table, RDX);
    key = locals_refresh(gen, key);
    if (locals_is_constant(key) && key.local.tag == TAG_INTEGER && key.local.bits - 1 < INT16_MAX) {
        emit_immediate(gen, X64_CMP_IMMEDIATE, 4, MEMBER(pointer, LuaTable, limit),
                       (int32_t)key.local.bits);
        codegen_guess_again(gen, IF_BELOW);
        emit(gen, X64_MOV, 8, RAX, MEMBER(pointer, LuaTable, array));
        return x64_at(RAX, (ptrdiff_t)((key.local.bits - 1) * sizeof(LuaValue)));
    }
    Gpr integer = RAX;
    if (key.local.tag == TAG_INTEGER) {
        integer = locals_read(gen, key, RAX);
    } else {
        arithmetic_load_whole(gen, RAX, key);
    }
    emit(gen, X64_LEA, 8, RAX, x64_at(integer, -1));
    emit(gen, X64_MOV, 4, RCX, MEMBER(pointer, LuaTable, limit));
    emit_registers(gen, X64_CMP, 8, RAX, RCX);
    codegen_guess_again(gen, IF_NOT_BELOW);
    emit_immediate(gen, X64_SHL, 8, x64_register(RAX), VALUE_SHIFT);
    emit(gen, X64_ADD, 8, RAX, MEMBER(pointer, LuaTable, array));
    return x64_at(RAX, 0);
}

X64Operand table_find(Codegen *gen, uint32_t table, Term key)
{
    const Backend *backend = gen->backend;
    key = locals_refresh(gen, key);
    if (fresh_node(gen, table, key) != NOT_FOUND) {
        return node_at(gen, locals_cache(gen, table, RDX), fresh_node(gen, table, key));
    }
    if (guesses_node(gen, table, key)) {
        return guess_node(gen, table, key);
    }
    if (guesses_array(gen, table, key)) {
        return guess_array(gen, table, key);
    }
    if (numbers_is_number(key.local.tag)) {
        arithmetic_load_whole(gen, RCX, key);
        return search(gen, backend->find_integer, table);
    }
    locals_load(gen, RCX, key);
    if (key.local.tag == TAG_SHORT_STRING) {
        return search(gen, backend->find_string, table);
    }
    x64_move_constant(gen->assembler, RDX, key.local.tag);
    return search(gen, backend->find_object, table);
}

X64Operand table_find_field(Codegen *gen, uint32_t table, const LuaString *name)
{
    return table_find(
        gen, table,
        locals_constant(gen, &(LuaValue){.string = (LuaString *)name, .tag = TAG_SHORT_STRING}));
}

void table_guard_barrier(Codegen *gen, Gpr holder, Term value)
{
    bool is_known = value.local.flags & LOCAL_KNOWN;
    if (is_known && !(value.local.tag & TAG_COLLECTABLE)) {
        return;
    }
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, MEMBER(holder, LuaObject, color), COLOR_BLACK);
    X64Jump is_not_black = x64_jump_ahead(gen->assembler, IF_ZERO);
    X64Jump is_no_object = 0;
    if (!is_known) {
        emit_immediate(gen, X64_TEST_IMMEDIATE, 1, codegen_tag(codegen_slot(value.slot)),
                       TAG_COLLECTABLE);
        is_no_object = x64_jump_ahead(gen->assembler, IF_ZERO);
    }
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1,
                   MEMBER(locals_read(gen, value, RCX), LuaObject, color), COLOR_WHITES);
    codegen_retry(gen, IF_NOT_ZERO, TIER_SLOW);
    x64_land(gen->assembler, is_not_black);
    if (!is_known) {
        x64_land(gen->assembler, is_no_object);
    }
}

static void forget_built_ins_named(Codegen *gen, Term key)
{
    const BuiltIns *built_ins = &gen->native->built_ins;
    for (uint32_t i = 0; key.local.tag == TAG_SHORT_STRING && i < built_ins->count; i++) {
        if (!locals_is_constant(key) || key.expected.string == built_ins->items[i].key) {
            gen->context.built_ins &= ~((uint64_t)1 << i);
        }
    }
}

static bool may_name_a_metamethod(Term key)
{
    return key.local.tag == TAG_SHORT_STRING &&
           (!locals_is_constant(key) || strncmp(key.expected.string->bytes, "__", 2) == 0);
}

static void guard_empty_cell(Codegen *gen, X64Operand cell, Gpr table, Term key, bool may_be_absent)
{
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, codegen_tag(cell), TAG_TYPE_MASK);
    X64Jump has_value = x64_jump_ahead(gen->assembler, IF_NOT_ZERO);
    metamethod_guard_lacks(gen, table, TABLE_LACKS_NEWINDEX);
    if (may_be_absent) {
        codegen_compare_bits(gen, x64_register(RAX), (uintptr_t)&gen->native->absent);
        codegen_retry(gen, IF_EQUAL, gen->attempt.tier == TIER_INLINE ? TIER_HELPER : TIER_SLOW);
    }
    /* While its value was empty, the collector may have passed over the key. */
    if (!locals_is_constant(key)) {
        table_guard_barrier(gen, table, key);
    }
    if (may_name_a_metamethod(key)) {
        emit_immediate(gen, X64_AND_IMMEDIATE, 1, MEMBER(table, LuaTable, flags),
                       (int8_t)TABLE_LIMIT_IS_HINT);
    }
    x64_land(gen->assembler, has_value);
}

static void insert(Codegen *gen, uint32_t table, Term key, Term value)
{
    if (key.local.tag == TAG_FLOAT) {
        arithmetic_load_whole(gen, RDX, key);
    } else {
        locals_load(gen, RDX, key);
    }
    Gpr pointer = locals_read(gen, locals_term(gen, table), RAX);
    metamethod_guard_lacks(gen, pointer, TABLE_LACKS_NEWINDEX);
    table_guard_barrier(gen, pointer, value);
    table_guard_barrier(gen, pointer, key);
    emit_move(gen, RAX, pointer);
    x64_move_constant(gen->assembler, RCX,
                      key.local.tag == TAG_FLOAT ? TAG_INTEGER : key.local.tag);
    c_call_helper(gen, C_FUNCTION(insertion_cell), gen->native->thread);
    emit_registers(gen, X64_TEST, 8, RAX, RAX);
    codegen_retry(gen, IF_ZERO, TIER_SLOW);
    locals_store(gen, x64_at(RAX, 0), value);
    forget_built_ins_named(gen, key);
    context_forget_shapes(&gen->context);
}

void table_store(Codegen *gen, uint32_t table, Term key, Term value)
{
    bool is_fresh = fresh_node(gen, table, key) != NOT_FOUND;
    bool may_be_nil = !(value.local.flags & LOCAL_KNOWN) || value.local.tag == TAG_NIL;
    gen->is_exact = false;
    if (gen->attempt.tier == TIER_HELPER && !may_be_nil) {
        insert(gen, table, locals_refresh(gen, key), locals_refresh(gen, value));
        return;
    }
    /* Clearing a key that the table lacks does nothing, and nor does clearing `absent`. */
    bool may_be_absent = !is_fresh && !locals_has_tag(value, TAG_NIL) &&
                         !guesses_node(gen, table, key) && !guesses_array(gen, table, key);
    X64Operand cell = table_find(gen, table, key);
    value = locals_refresh(gen, value);
    if (!is_fresh) {
        Gpr pointer = locals_read(gen, locals_term(gen, table), RDX);
        guard_empty_cell(gen, cell, pointer, locals_refresh(gen, key), may_be_absent);
        table_guard_barrier(gen, pointer, value);
        forget_built_ins_named(gen, key);
    }
    locals_store(gen, cell, value);
}

/* The usual case is that `limit` is the length: the cell before it is full, and what follows is an
 * empty cell, or no cell and no nodes. */
void table_length(Codegen *gen, uint32_t destination, uint32_t table)
{
    Assembler *assembler = gen->assembler;
    Gpr pointer = locals_cache(gen, table, RDX);
    LuaValue expected = gen->expected[table];
    emit(gen, X64_MOV, 4, RAX, MEMBER(pointer, LuaTable, limit));
    emit_registers(gen, X64_MOV, 8, RCX, RAX);
    emit_immediate(gen, X64_SHL, 8, x64_register(RCX), VALUE_SHIFT);
    X64Jump has_no_array = x64_jump_ahead(assembler, IF_ZERO);
    emit(gen, X64_ADD, 8, RCX, MEMBER(pointer, LuaTable, array));
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, codegen_tag(x64_at(RCX, -16)), TAG_TYPE_MASK);
    X64Jump ends_earlier = x64_jump_ahead(assembler, IF_ZERO);
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, MEMBER(pointer, LuaTable, flags),
                   (int8_t)TABLE_LIMIT_IS_HINT);
    X64Jump is_full = x64_jump_ahead(assembler, IF_ZERO);
    emit(gen, X64_LEA, 4, FAR, x64_at(RAX, -1));
    emit_registers(gen, X64_TEST, 4, FAR, RAX);
    X64Jump hint_is_size = x64_jump_ahead(assembler, IF_ZERO);
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, codegen_tag(x64_at(RCX, 0)), TAG_TYPE_MASK);
    X64Jump ends_at_hint = x64_jump_ahead(assembler, IF_ZERO);
    X64Jump ends_later = x64_jump_ahead(assembler, ALWAYS);
    x64_land(assembler, has_no_array);
    x64_land(assembler, is_full);
    x64_land(assembler, hint_is_size);
    emit_immediate(gen, X64_CMP_IMMEDIATE, 8, MEMBER(pointer, LuaTable, last_free), 0);
    X64Jump has_no_nodes = x64_jump_ahead(assembler, IF_EQUAL);
    x64_land(assembler, ends_earlier);
    x64_land(assembler, ends_later);
    emit_move(gen, RAX, pointer);
    c_call_helper(gen, C_FUNCTION(object_table_length), gen->native->thread);
    x64_land(assembler, ends_at_hint);
    x64_land(assembler, has_no_nodes);
    emit_move(gen, locals_define(gen, destination, TAG_INTEGER), RAX);
    if (expected.tag == TAG_TABLE) {
        LuaTable copy = *expected.table; /* Finding the length may change the hint. */
        gen->expected[destination] = (LuaValue){
            .integer = object_table_length(gen->native->thread, &copy), .tag = TAG_INTEGER};
    }
}
