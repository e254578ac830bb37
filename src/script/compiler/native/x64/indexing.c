/* Indexing, assigning to a key, and `#`, by what is indexed. */
#include "script/compiler/native/x64/handles.h"
#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/metamethods.h"
#include "script/compiler/native/x64/tables.h"
#include "script/compiler/native/x64/upvalues.h"
#include "script/internals/objects.h"

enum {
    DEEPEST_INHERITANCE = 8
};

static void get_from_table(Codegen *gen, uint32_t destination, uint32_t table, Term key, int depth);

static bool is_string(uint8_t tag)
{
    return (tag & TAG_TYPE_MASK) == LUA_TSTRING;
}

/* Once it is checked, a built-in is a constant until something may have replaced it. */
static bool get_built_in(Codegen *gen, uint32_t destination, uint32_t table, Term key)
{
    const BuiltIns *built_ins = &gen->native->built_ins;
    if (!locals_is_constant(locals_term(gen, table)) || !locals_is_constant(key) ||
        key.local.tag != TAG_SHORT_STRING) {
        return false;
    }
    const BuiltIn *built_in =
        built_ins_at(built_ins, gen->expected[table].table, key.expected.string);
    const LuaValue *now = table_peek(gen, table, key);
    if (!built_in || !now || now->tag != built_in->value.tag || now->bits != built_in->value.bits) {
        return false;
    }
    uint64_t bit = (uint64_t)1 << (built_in - built_ins->items);
    if (!(gen->context.built_ins & bit)) {
        X64Operand cell = table_find(gen, table, key);
        emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(cell), now->tag);
        codegen_guess_again(gen, IF_NOT_EQUAL);
        codegen_compare_bits(gen, cell, now->bits);
        codegen_guess_again(gen, IF_NOT_EQUAL);
        gen->context.built_ins |= bit;
    }
    locals_define_constant(gen, destination, now);
    lower_loaded(gen, destination);
    return true;
}

/* Goes on to the __index of the metatable in that slot. */
static void get_inherited(Codegen *gen, uint32_t destination, uint32_t metatable, Term key,
                          int depth)
{
    const LuaString *name = gen->native->built_ins.metamethods[METAMETHOD_INDEX];
    const LuaValue *handler = layout_field(gen->expected[metatable].table, name);
    if ((handler && handler->tag != TAG_TABLE) || depth == DEEPEST_INHERITANCE) {
        codegen_give_up(gen);
        return;
    }
    X64Operand cell = table_find_field(gen, metatable, name);
    if (!handler) {
        emit_immediate(gen, X64_TEST_IMMEDIATE, 1, codegen_tag(cell), TAG_TYPE_MASK);
        codegen_guess_again(gen, IF_NOT_ZERO);
        locals_define_tag(gen, destination, TAG_NIL);
        lower_loaded(gen, destination);
        return;
    }
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(cell), TAG_TABLE);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    locals_define_from(gen, metatable, cell, handler);
    get_from_table(gen, destination, metatable, key, depth + 1);
}

static void guard_lacks_key(Codegen *gen, uint32_t table, Term key)
{
    X64Operand cell = table_find(gen, table, key);
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, codegen_tag(cell), TAG_TYPE_MASK);
    codegen_guess_again(gen, IF_NOT_ZERO);
}

static void get_from_table(Codegen *gen, uint32_t destination, uint32_t table, Term key, int depth)
{
    if (get_built_in(gen, destination, table, key)) {
        return;
    }
    const LuaValue *expected = table_peek(gen, table, key);
    /* A store that has been compiled but hasn't run may be what gives the key its value. */
    bool is_foreseen = expected || (gen->is_exact && key.expected.tag != NO_GUESS);
    if (expected || !gen->expected[table].table->metatable) {
        Load load = {destination, table_find(gen, table, key).offset, (int)table};
        lower_load(gen, load, is_foreseen && !expected ? &gen->native->absent : expected);
    } else if (!is_foreseen && !locals_is_constant(key)) {
        codegen_defer(gen);
    } else if (metamethod_is_expected(gen, locals_term(gen, table), METAMETHOD_INDEX)) {
        guard_lacks_key(gen, table, key);
        if (depth > 0) {
            /* It is where its own metatable is about to go. */
            locals_move(gen, codegen_temporary(gen, TEMPORARY_TABLE), locals_term(gen, table));
            table = codegen_temporary(gen, TEMPORARY_TABLE);
        }
        metamethod_call(gen, table, METAMETHOD_INDEX, (Term[]){locals_term(gen, table), key}, 2,
                        (int)destination);
    } else {
        guard_lacks_key(gen, table, key);
        get_inherited(gen, destination, metamethod_load_metatable(gen, table), key, depth);
    }
}

static void get_from_string(Codegen *gen, uint32_t destination, Term key)
{
    const BuiltIns *built_ins = &gen->native->built_ins;
    uint32_t metatable = codegen_temporary(gen, TEMPORARY_METATABLE);
    if (!layout_field(built_ins->string_metatable, built_ins->metamethods[METAMETHOD_INDEX])) {
        codegen_give_up(gen);
        return;
    }
    locals_define_constant(
        gen, metatable,
        &(LuaValue){.table = (LuaTable *)built_ins->string_metatable, .tag = TAG_TABLE});
    get_inherited(gen, destination, metatable, key, 0);
}

static bool read_by_rare_key(LuaThread *thread, LuaTable *table, const LuaValue *key, LuaValue *out)
{
    LuaValue value = object_get(thread, table, key);
    if (value.tag == TAG_NIL && table->metatable) {
        return false;
    }
    layout_copy(out, &value);
    return true;
}

/* For a key that table_find doesn't take. `value` is the slot that the helper reads or writes. */
static void call_with_rare_key(Codegen *gen, uintptr_t helper, uint32_t table, Term key,
                               uint32_t value)
{
    X64Operand cell = codegen_slot(codegen_temporary(gen, TEMPORARY_CALL));
    locals_store(gen, cell, key);
    locals_load(gen, RAX, locals_term(gen, table));
    emit(gen, X64_LEA, 8, RDX, cell);
    emit(gen, X64_LEA, 8, RCX, codegen_slot(value));
    c_call_helper(gen, helper, gen->native->thread);
    emit_registers(gen, X64_TEST, 1, RAX, RAX);
    codegen_retry(gen, IF_ZERO, TIER_SLOW);
}

/* Whether it is a boolean, a fraction, a long string or the like, and not just unforeseen. */
static bool is_rare_key(Term key)
{
    return !table_takes_key(key) && (key.local.tag != TAG_FLOAT || key.expected.tag == TAG_FLOAT);
}

void lower_get_from(Codegen *gen, uint32_t destination, uint32_t object, Term key)
{
    if (!locals_know(gen, object) || !locals_know_term(gen, &key)) {
        return;
    }
    uint8_t tag = gen->locals[object].tag;
    if (tag == TAG_HANDLE || tag == TAG_USERDATA) {
        handle_get(gen, destination, object, key);
    } else if (tag == TAG_TABLE && is_rare_key(key)) {
        call_with_rare_key(gen, C_FUNCTION(read_by_rare_key), object, key, destination);
        locals_forget(gen, destination);
        lower_loaded(gen, destination);
    } else if (!table_takes_key(key) || (tag != TAG_TABLE && !is_string(tag))) {
        codegen_give_up(gen);
    } else if (tag != TAG_TABLE) {
        get_from_string(gen, destination, key);
    } else if (locals_see(gen, object)) {
        get_from_table(gen, destination, object, key, 0);
    }
}

static Term operand_c(const Codegen *gen)
{
    return gen->in.k ? locals_constant(gen, &codegen_proto(gen)->constants[gen->in.c])
                     : locals_term(gen, codegen_register(gen, gen->in.c));
}

/* The slot of the table that an instruction names by an upvalue, or NOT_FOUND if the block ended.
 */
static uint32_t upvalue_table(Codegen *gen, uint32_t index)
{
    uint32_t slot = codegen_temporary(gen, TEMPORARY_TABLE);
    return upvalue_read_into(gen, slot, index) ? slot : NOT_FOUND;
}

void lower_get(Codegen *gen)
{
    const Instruction *in = &gen->in;
    uint32_t destination = codegen_register(gen, in->a);
    uint32_t object =
        in->opcode == BC_GETTABUP ? upvalue_table(gen, in->b) : codegen_register(gen, in->b);
    if (object == NOT_FOUND || !locals_know(gen, object)) {
        return;
    }
    Term key;
    if (in->opcode == BC_GETI) {
        key = locals_integer(gen, in->c);
    } else if (in->opcode == BC_GETTABLE) {
        key = locals_term(gen, codegen_register(gen, in->c));
    } else if (in->opcode == BC_SELF) {
        key = operand_c(gen);
        handle_refine(gen, object);
        locals_move(gen, destination + 1, locals_term(gen, object));
    } else {
        key = locals_constant(gen, &codegen_proto(gen)->constants[in->c]);
    }
    lower_get_from(gen, destination, object, key);
}

static void set_in_table(Codegen *gen, uint32_t table, Term key, Term value)
{
    const Local *local = &gen->locals[table];
    bool is_in_shape = (local->flags & LOCAL_FRESH) && key.local.tag == TAG_SHORT_STRING &&
                       locals_is_constant(key) &&
                       layout_find_node(local->detail, TAG_SHORT_STRING, key.local.bits);
    if (!is_in_shape && !locals_see(gen, table)) {
        return;
    }
    if (!is_in_shape && metamethod_is_expected(gen, locals_term(gen, table), METAMETHOD_NEWINDEX) &&
        !table_peek(gen, table, key)) {
        guard_lacks_key(gen, table, key);
        metamethod_call(gen, table, METAMETHOD_NEWINDEX,
                        (Term[]){locals_term(gen, table), key, value}, 3, NO_DESTINATION);
        return;
    }
    table_store(gen, table, key, value);
    control_next(gen);
}

void lower_set(Codegen *gen)
{
    const Instruction *in = &gen->in;
    uint32_t object =
        in->opcode == BC_SETTABUP ? upvalue_table(gen, in->a) : codegen_register(gen, in->a);
    Term key;
    if (in->opcode == BC_SETI) {
        key = locals_integer(gen, in->b);
    } else if (in->opcode == BC_SETTABLE) {
        key = locals_term(gen, codegen_register(gen, in->b));
    } else {
        key = locals_constant(gen, &codegen_proto(gen)->constants[in->b]);
    }
    if (object == NOT_FOUND || !locals_know(gen, object) || !locals_know_term(gen, &key)) {
        return;
    }
    uint8_t tag = gen->locals[object].tag;
    Term value = operand_c(gen);
    /* A key is added only for a value that isn't nil. */
    if ((tag != TAG_TABLE || gen->attempt.tier == TIER_HELPER) && !locals_know_term(gen, &value)) {
        return;
    }
    if (tag == TAG_HANDLE || tag == TAG_USERDATA) {
        handle_set(gen, object, key, value);
    } else if (tag == TAG_TABLE && table_takes_key(key)) {
        set_in_table(gen, object, key, value);
    } else if (tag == TAG_TABLE && is_rare_key(key)) {
        uint32_t slot = codegen_temporary(gen, TEMPORARY_CALL + 1);
        locals_store(gen, codegen_slot(slot), value);
        call_with_rare_key(gen, C_FUNCTION(object_replace), object, key, slot);
        gen->is_exact = false;
        control_next(gen);
    } else {
        codegen_give_up(gen);
    }
}

static void string_length_into(Codegen *gen, uint32_t destination, Term string)
{
    Gpr pointer = locals_read(gen, string, RAX);
    Gpr length = locals_define(gen, destination, TAG_INTEGER);
    if (string.local.tag == TAG_SHORT_STRING) {
        emit(gen, X64_MOVZX_BYTE, 4, length, MEMBER(pointer, LuaString, short_length));
    } else {
        emit(gen, X64_MOV, 8, length, MEMBER(pointer, LuaString, long_length));
    }
    if (string.expected.tag == string.local.tag) {
        gen->expected[destination] =
            (LuaValue){.bits = layout_string_length(&string.expected), .tag = TAG_INTEGER};
    }
}

void lower_length(Codegen *gen)
{
    uint32_t destination = codegen_register(gen, gen->in.a);
    Term object = locals_term(gen, codegen_register(gen, gen->in.b));
    if (!locals_know_term(gen, &object)) {
        return;
    }
    if (object.local.tag == TAG_TABLE && metamethod_is_expected(gen, object, METAMETHOD_LEN)) {
        metamethod_call(gen, object.slot, METAMETHOD_LEN, (Term[]){object, object}, 2,
                        (int)destination);
    } else if (object.local.tag == TAG_TABLE) {
        metamethod_guess_lacks(gen, locals_cache(gen, object.slot, RDX), TABLE_LACKS_LEN);
        gen->expected[object.slot] = object.expected;
        table_length(gen, destination, object.slot);
        control_next(gen);
    } else if (is_string(object.local.tag)) {
        string_length_into(gen, destination, object);
        control_next(gen);
    } else {
        handle_length(gen, destination, object.slot);
    }
}
