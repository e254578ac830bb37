#include "script/compiler/native/x64/routines.h"

#include "script/compiler/native/calls.h"
#include "script/compiler/native/x64/c_calls.h"
#include "script/compiler/native/x64/entries.h"

static const Gpr KEPT_BY_C[] = {RBX, RBP, R12, R13, R14, R15};

static void adjust_stack(Codegen *gen, int32_t bytes)
{
    emit(gen, X64_LEA, 8, RSP, x64_at(RSP, bytes));
}

static void emit_enter(Codegen *gen)
{
    for (size_t i = 0; i < COUNT_OF(KEPT_BY_C); i++) {
        x64_push(gen->assembler, KEPT_BY_C[i]);
    }
    adjust_stack(gen, -8);
    emit_pointer(gen, THREAD, gen->native->thread);
    emit_move(gen, BASE, RSI);
    emit_registers(gen, X64_MOV, 4, RAX, RDX);
    x64_emit_unary(gen->assembler, X64_CALL, 4, x64_register(RDI));
    adjust_stack(gen, 8);
    for (size_t i = COUNT_OF(KEPT_BY_C); i-- > 0;) {
        x64_pop(gen->assembler, KEPT_BY_C[i]);
    }
    x64_return(gen->assembler);
}

static void emit_call_through_c(Codegen *gen)
{
    emit_registers(gen, X64_MOV, 4, RDX, RAX);
    emit_move(gen, RAX, BASE);
    emit(gen, X64_SUB, 8, BASE, MEMBER(THREAD, LuaThread, stack));
    adjust_stack(gen, -8);
    c_call_helper(gen, C_FUNCTION(calls_make_for_entry), gen->native);
    adjust_stack(gen, 8);
    emit(gen, X64_ADD, 8, BASE, MEMBER(THREAD, LuaThread, stack));
    x64_return(gen->assembler);
}

/* An entry for any Lua closure. */
static void emit_dispatch(Codegen *gen)
{
    _Static_assert(CACHED_ENTRIES == 256 && sizeof(CachedEntry) == 16, "a byte picks a line");
    emit(gen, X64_MOV, 8, RCX, codegen_slot(0));
    emit(gen, X64_MOV, 8, RCX, MEMBER(RCX, LuaClosure, proto));
    emit_move(gen, RDX, RCX);
    emit_immediate(gen, X64_SHR, 8, x64_register(RDX), ENTRY_HASH_SHIFT);
    emit_registers(gen, X64_MOVZX_BYTE, 4, RDX, RDX);
    emit_registers(gen, X64_ADD, 4, RDX, RDX);
    emit_pointer(gen, FAR, gen->native->entries);
    emit(gen, X64_CMP, 8, RCX, x64_indexed(FAR, RDX, 8, offsetof(CachedEntry, proto)));
    x64_jump(gen->assembler, IF_NOT_EQUAL, gen->native->routines.call_through_c);
    x64_emit_unary(gen->assembler, X64_JMP, 4,
                   x64_indexed(FAR, RDX, 8, offsetof(CachedEntry, entry)));
}

static void transfer_machine(Codegen *gen, X64Op gpr_op, X64Op xmm_op)
{
    for (unsigned gpr = 0; gpr < GPR_COUNT; gpr++) {
        if (gpr != RSP) {
            emit(gen, gpr_op, 8, gpr, codegen_offset(MEMBER(RSP, Machine, gprs), gpr * 8));
        }
    }
    for (unsigned xmm = 0; xmm < XMM_COUNT; xmm++) {
        emit(gen, xmm_op, 4, xmm, codegen_offset(MEMBER(RSP, Machine, xmms), xmm * 8));
    }
}

/* The stub has pushed the exit's number, whose place then takes the address to go on at. */
static void emit_resolve(Codegen *gen, Resolver resolver)
{
    adjust_stack(gen, -(int32_t)offsetof(Machine, exit));
    transfer_machine(gen, X64_MOV_TO, X64_MOVSD_TO);
    emit_move(gen, RAX, RSP);
    c_call_helper(gen, C_FUNCTION(resolver), gen->native);
    emit(gen, X64_MOV_TO, 8, RAX, MEMBER(RSP, Machine, exit));
    transfer_machine(gen, X64_MOV, X64_MOVSD);
    adjust_stack(gen, offsetof(Machine, exit));
    x64_return(gen->assembler);
}

void routines_emit_stub(Codegen *gen, uint32_t exit)
{
    x64_push_constant(gen->assembler, (int32_t)exit);
    x64_jump(gen->assembler, ALWAYS, gen->backend->resolve);
}

/* The searches take the table in FAR and the key in rcx, and give the key's cell in rax. They use
 * only the scratch registers. This part follows the chain from the node whose index is in rax, for
 * a key whose tag is in dl. */
static void emit_chain(Codegen *gen)
{
    Assembler *assembler = gen->assembler;
    emit(gen, X64_MOV, 8, FAR, MEMBER(FAR, LuaTable, nodes));
    uintptr_t advance = x64_here(assembler);
    emit(gen, X64_LEA, 8, RAX, x64_indexed(RAX, RAX, 2, 0));
    emit(gen, X64_LEA, 8, FAR, x64_indexed(FAR, RAX, 8, 0));
    emit(gen, X64_CMP, 8, RCX, MEMBER(FAR, LuaNode, key));
    X64Jump other_key = x64_jump_ahead(assembler, IF_NOT_EQUAL);
    emit(gen, X64_CMP, 1, RDX, MEMBER(FAR, LuaNode, key_tag));
    X64Jump other_tag = x64_jump_ahead(assembler, IF_NOT_EQUAL);
    emit_move(gen, RAX, FAR);
    x64_return(assembler);
    x64_land(assembler, other_key);
    x64_land(assembler, other_tag);
    emit(gen, X64_MOVSXD, 8, RAX, MEMBER(FAR, LuaNode, next));
    emit_registers(gen, X64_TEST, 8, RAX, RAX);
    x64_jump(assembler, IF_NOT_ZERO, advance);
    emit_pointer(gen, RAX, &gen->native->absent);
    x64_return(assembler);
}

/* Puts one less than the number of nodes in `mask`. */
static void emit_node_mask(Codegen *gen, Gpr mask)
{
    uint32_t *masks = ARENA_NEW(&gen->native->arena, uint32_t, 32);
    for (unsigned bits = 0; bits < 32; bits++) {
        masks[bits] = (1U << bits) - 1;
    }
    emit(gen, X64_MOVZX_BYTE, 4, mask, MEMBER(FAR, LuaTable, node_bits));
    emit_pointer(gen, RDX, masks);
    emit(gen, X64_MOV, 4, mask, x64_indexed(RDX, (int)mask, 4, 0));
}

static void emit_find_string(Codegen *gen)
{
    emit_node_mask(gen, RAX);
    emit(gen, X64_AND, 4, RAX, MEMBER(RCX, LuaString, hash));
    x64_move_constant(gen->assembler, RDX, TAG_SHORT_STRING);
    emit_chain(gen);
}

/* The tag is in rdx. `size` is how much of the key is hashed. */
static void emit_find_by_remainder(Codegen *gen, unsigned size)
{
    x64_push(gen->assembler, RDX);
    x64_push(gen->assembler, RSI);
    emit_node_mask(gen, RSI);
    emit_immediate(gen, X64_OR_IMMEDIATE, 4, x64_register(RSI), 1);
    emit_registers(gen, X64_MOV, size, RAX, RCX);
    emit_registers(gen, X64_XOR, 4, RDX, RDX);
    x64_emit_unary(gen->assembler, X64_DIV, size, x64_register(RSI));
    emit_move(gen, RAX, RDX);
    x64_pop(gen->assembler, RSI);
    x64_pop(gen->assembler, RDX);
    emit_chain(gen);
}

/* As object_find_integer. */
static void emit_find_integer(Codegen *gen)
{
    Assembler *assembler = gen->assembler;
    emit(gen, X64_LEA, 8, RAX, x64_at(RCX, -1));
    emit(gen, X64_MOV, 4, RDX, MEMBER(FAR, LuaTable, limit));
    emit_registers(gen, X64_CMP, 8, RAX, RDX);
    X64Jump is_within_limit = x64_jump_ahead(assembler, IF_BELOW);
    emit_immediate(gen, X64_TEST_IMMEDIATE, 1, MEMBER(FAR, LuaTable, flags),
                   (int8_t)TABLE_LIMIT_IS_HINT);
    X64Jump limit_is_size = x64_jump_ahead(assembler, IF_ZERO);
    /* The index is within the array if it has no higher bit than the hint less one has. */
    emit_immediate(gen, X64_SUB_IMMEDIATE, 4, x64_register(RDX), 1);
    emit_registers(gen, X64_BSR, 4, RDX, RDX);
    X64Jump hint_is_one = x64_jump_ahead(assembler, IF_ZERO);
    emit_registers(gen, X64_BSR, 8, RAX, RAX);
    emit_registers(gen, X64_CMP, 4, RAX, RDX);
    X64Jump is_past_array = x64_jump_ahead(assembler, IF_ABOVE);
    emit(gen, X64_MOV_TO, 4, RCX, MEMBER(FAR, LuaTable, limit));
    emit(gen, X64_LEA, 8, RAX, x64_at(RCX, -1));
    x64_land(assembler, is_within_limit);
    emit_immediate(gen, X64_SHL, 8, x64_register(RAX), 4);
    emit(gen, X64_ADD, 8, RAX, MEMBER(FAR, LuaTable, array));
    x64_return(assembler);
    x64_land(assembler, limit_is_size);
    x64_land(assembler, hint_is_one);
    x64_land(assembler, is_past_array);
    emit_immediate(gen, X64_CMP_IMMEDIATE, 8, MEMBER(FAR, LuaTable, last_free), 0);
    X64Jump has_nodes = x64_jump_ahead(assembler, IF_NOT_EQUAL);
    emit_pointer(gen, RAX, &gen->native->absent);
    x64_return(assembler);
    x64_land(assembler, has_nodes);
    x64_move_constant(assembler, RDX, TAG_INTEGER);
    emit_find_by_remainder(gen, 8);
}

void routines_emit(Codegen *gen, Resolver resolver)
{
    Backend *backend = gen->backend;
    Routines *routines = &gen->native->routines;
    const Assembler *assembler = gen->assembler;
    routines->enter = (int(X64_CONVENTION *)(uintptr_t, LuaValue *, int))x64_here(assembler);
    emit_enter(gen);
    routines->call_through_c = x64_here(assembler);
    emit_call_through_c(gen);
    backend->dispatch = x64_here(assembler);
    emit_dispatch(gen);
    backend->resolve = x64_here(assembler);
    emit_resolve(gen, resolver);
    backend->pop_and_leave = x64_here(assembler);
    entry_pop_calls(gen, 1);
    backend->leave = x64_here(assembler);
    adjust_stack(gen, 8);
    x64_return(gen->assembler);
    backend->find_string = x64_here(assembler);
    emit_find_string(gen);
    backend->find_integer = x64_here(assembler);
    emit_find_integer(gen);
    backend->find_object = x64_here(assembler);
    emit_find_by_remainder(gen, 4);
}
