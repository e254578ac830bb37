/* A step of a `for` over `pairs(t)`, as key_list_step_by_hint makes it. The iterator's direct path
 * takes any step that this can't. */
#include "script/compiler/native/x64/lower.h"
#include "script/library/key_list.h"

enum {
    MOST_KEY_GUESSES = 3,
    VALUE_SHIFT = 4,
};

typedef struct Step {
    uint32_t table; /* Slots. The value's follows the key's. */
    uint32_t key;
    Term last_key;
    bool is_first;
    KeyCell expected_key;
    const LuaValue *expected_value;
} Step;

static X64Operand list_cell(Gpr array, int index)
{
    return x64_at(array, (ptrdiff_t)sizeof(LuaValue) * index);
}

static void compare_tag(Codegen *gen, X64Operand cell, uint8_t tag)
{
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, cell, tag);
}

/* The list's array is in rdx. It goes straight to what follows the loop, past its test. */
static void leave_if_done(Codegen *gen, Gpr done)
{
    emit(gen, X64_CMP, 8, done, list_cell(RDX, KEY_LIST_COUNT));
    control_exit_to(gen, IF_EQUAL, gen->pc + 2);
}

static void guard_has_value(Codegen *gen, Gpr cell)
{
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, codegen_tag(x64_at(cell, 0)), TAG_TYPE_MASK);
    codegen_retry(gen, IF_ZERO, TIER_HELPER);
}

/* These two leave the key in rcx and the address of its value in rax. */
static void find_in_sequence(Codegen *gen, const Step *step)
{
    locals_load(gen, RAX, step->is_first ? locals_integer(gen, 0) : step->last_key);
    leave_if_done(gen, RAX);
    Gpr table = locals_read(gen, locals_term(gen, step->table), RDX);
    emit(gen, X64_MOV, 4, RCX, MEMBER(table, LuaTable, limit));
    emit_registers(gen, X64_CMP, 8, RAX, RCX);
    codegen_retry(gen, IF_NOT_BELOW, TIER_HELPER);
    emit(gen, X64_LEA, 8, RCX, x64_at(RAX, 1));
    emit_immediate(gen, X64_SHL, 8, x64_register(RAX), VALUE_SHIFT);
    emit(gen, X64_ADD, 8, RAX, MEMBER(table, LuaTable, array));
    guard_has_value(gen, RAX);
}

/* Returns the next key's cell, which is at an offset from rax. */
static X64Operand find_listed_key(Codegen *gen, const Step *step)
{
    if (step->is_first) {
        x64_move_constant(gen->assembler, RCX, 0);
        emit_move(gen, RAX, RDX);
    } else {
        emit(gen, X64_MOV, 8, RCX, list_cell(RDX, KEY_LIST_DONE));
        emit(gen, X64_LEA, 8, RAX, x64_indexed(RCX, RCX, 1, 0));
        emit(gen, X64_LEA, 8, RAX, x64_indexed(RDX, RAX, sizeof(KeyCell) / 2, 0));
        X64Operand last = list_cell(RAX, KEY_LIST_KEYS - 1);
        emit(gen, X64_CMP, 8, locals_read(gen, step->last_key, FAR), last);
        codegen_retry(gen, IF_NOT_EQUAL, TIER_HELPER);
        compare_tag(gen, codegen_tag(last), step->last_key.local.tag);
        codegen_retry(gen, IF_NOT_EQUAL, TIER_HELPER);
    }
    leave_if_done(gen, RCX);
    return list_cell(RAX, KEY_LIST_KEYS);
}

static void find_in_nodes(Codegen *gen, const Step *step)
{
    X64Operand key = find_listed_key(gen, step);
    compare_tag(gen, codegen_tag(key), step->expected_key.tag);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    Term table = locals_term(gen, step->table);
    emit(gen, X64_MOVZX_BYTE, 4, RCX, MEMBER(locals_read(gen, table, RCX), LuaTable, node_bits));
    x64_move_constant(gen->assembler, FAR, 1);
    x64_emit_unary(gen->assembler, X64_SHL_BY_CL, 4, x64_register(FAR));
    emit_immediate(gen, X64_SUB_IMMEDIATE, 4, x64_register(FAR), 1);
    emit(gen, X64_AND, 4, FAR, codegen_offset(key, offsetof(KeyCell, node)));
    emit(gen, X64_MOV, 8, RCX, key);
    emit(gen, X64_MOV, 8, RAX, MEMBER(locals_read(gen, table, RAX), LuaTable, nodes));
    emit(gen, X64_LEA, 8, FAR, x64_indexed(FAR, FAR, 2, 0));
    emit(gen, X64_LEA, 8, RAX, x64_indexed(RAX, FAR, sizeof(LuaNode) / 3, 0));
    emit(gen, X64_CMP, 8, RCX, MEMBER(RAX, LuaNode, key));
    codegen_retry(gen, IF_NOT_EQUAL, TIER_HELPER);
    compare_tag(gen, MEMBER(RAX, LuaNode, key_tag), step->expected_key.tag);
    codegen_retry(gen, IF_NOT_EQUAL, TIER_HELPER);
    guard_has_value(gen, RAX);
    emit_immediate(gen, step->is_first ? X64_MOV_IMMEDIATE : X64_ADD_IMMEDIATE, 8,
                   list_cell(RDX, KEY_LIST_DONE), 1);
}

/* False if the step isn't expected to be one that the code above makes. */
static bool foresee(Codegen *gen, const LuaTable *list, Step *step)
{
    int64_t count = list->array[KEY_LIST_COUNT].integer;
    int64_t done = step->is_first ? 0 : key_list_locate(list, &step->last_key.expected);
    if (done < 0 || done >= count) {
        done = 0;
        gen->is_exact = false;
    }
    bool is_sequence = list->array[KEY_LIST_IS_SEQUENCE].integer;
    step->expected_key = is_sequence ? (KeyCell){.bits = (uint64_t)done + 1, .tag = TAG_INTEGER}
                                     : key_list_cells(list)[done];
    step->expected_value =
        key_list_hinted_value(gen->expected[step->table].table, &step->expected_key);
    uint8_t last_tag = step->last_key.local.tag;
    if (is_sequence) {
        return step->is_first || last_tag == TAG_INTEGER;
    }
    return layout_can_find(step->expected_key.tag) && (step->is_first || layout_can_find(last_tag));
}

bool lower_pairs_step(Codegen *gen, uint32_t iterator, uint32_t key)
{
    uint32_t table = iterator + 1;
    if (gen->attempt.tier != TIER_INLINE || gen->attempt.guesses >= MOST_KEY_GUESSES) {
        return false;
    }
    const LuaTable *list = gen->expected[iterator].c_closure->upvalues[0].table;
    if (!locals_see(gen, table) || !locals_know(gen, table + 1)) {
        return true;
    }
    Step step = {table, key, locals_term(gen, table + 1), .is_first = false};
    step.is_first = step.last_key.local.tag == TAG_NIL;
    if (gen->locals[table].tag != TAG_TABLE || !foresee(gen, list, &step)) {
        return false;
    }
    locals_cache(gen, table, RAX);
    Gpr closure = locals_cache(gen, iterator, RAX);
    step.last_key = locals_refresh(gen, step.last_key);
    codegen_compare_bits(gen, MEMBER(closure, LuaCClosure, function),
                         C_FUNCTION(library_pairs_step));
    codegen_guess_again(gen, IF_NOT_EQUAL);
    emit(gen, X64_MOV, 8, RDX, MEMBER(closure, LuaCClosure, upvalues));
    emit(gen, X64_MOV, 8, RDX, MEMBER(RDX, LuaTable, array));
    int32_t is_sequence = (int32_t)list->array[KEY_LIST_IS_SEQUENCE].integer;
    emit_immediate(gen, X64_CMP_IMMEDIATE, 8, list_cell(RDX, KEY_LIST_IS_SEQUENCE), is_sequence);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    if (is_sequence) {
        find_in_sequence(gen, &step);
    } else {
        find_in_nodes(gen, &step);
    }
    locals_define_from(gen, key, x64_register(RCX), (const LuaValue *)&step.expected_key);
    for (uint32_t i = 2; i < gen->in.c; i++) {
        locals_define_tag(gen, key + i, TAG_NIL);
    }
    if (gen->in.c == 1) {
        control_next(gen);
    } else {
        lower_load(gen, (Load){key + 1, 0, NO_DESTINATION}, step.expected_value);
    }
    return true;
}
