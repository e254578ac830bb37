#include "script/compiler/native/x64/cells.h"

#include "script/api/proxies.h"
#include "script/compiler/native/numbers.h"
#include "script/compiler/native/x64/entities.h"
#include "script/compiler/native/x64/lower.h"
#include "types/container.h"

bool cell_can_load(const Codegen *gen, const Type *type)
{
    if (type->kind == KIND_ENUM) {
        return api_names_enum_strings(gen->native->vm, type) != NULL;
    }
    return type->kind != KIND_COLOR;
}

static void load_real(Codegen *gen, uint32_t destination, Cell cell)
{
    unsigned target = locals_define_float(gen, destination);
    if (cell.size == sizeof(float)) {
        emit_registers(gen, X64_XORPS, 4, target, target);
        emit(gen, X64_CVTSS2SD, 4, target, cell.at);
    } else {
        emit(gen, X64_MOVSD, 4, target, cell.at);
    }
}

static LuaValue load_enum(Codegen *gen, uint32_t destination, Cell cell, Value expected)
{
    const void *const *names = api_names_enum_strings(gen->native->vm, cell.type);
    emit(gen, X64_MOV, 4, RAX, cell.at);
    emit_pointer(gen, RCX, names);
    emit(gen, X64_MOV, 8, locals_define(gen, destination, TAG_SHORT_STRING),
         x64_indexed(RCX, RAX, sizeof *names, 0));
    return (LuaValue){.string = (LuaString *)names[expected.integer], .tag = TAG_SHORT_STRING};
}

/* A link to an entity that has been destroyed reads nil. */
static LuaValue load_link(Codegen *gen, uint32_t destination, Cell cell, Value expected)
{
    const Store *store = gen->native->vm->store;
    uint32_t link = codegen_temporary(gen, FRAME_SPARE - 1);
    bool is_alive = store_alive(store, expected.entity);
    emit(gen, X64_MOV, 8, locals_define(gen, link, TAG_HANDLE), cell.at);
    entity_load_slot(gen, locals_term(gen, link));
    emit(gen, X64_CMP, 4, RAX, codegen_address(gen, &store->entities.slots.count));
    codegen_retry(gen, IF_NOT_BELOW, TIER_HELPER);
    Condition if_alive = entity_test_alive(gen, locals_term(gen, link));
    codegen_guess_again(gen, is_alive ? x64_opposite(if_alive) : if_alive);
    if (!is_alive) {
        locals_define_tag(gen, destination, TAG_NIL);
        return (LuaValue){.tag = TAG_NIL};
    }
    locals_load(gen, RAX, locals_term(gen, link));
    context_truncate(&gen->context, link);
    entity_define(gen, destination);
    return (LuaValue){.bits = expected.entity, .tag = TAG_HANDLE};
}

/* Loads a pointer into rax. If it is NULL, the direct path makes what it would point at. */
static void load_or_retry(Codegen *gen, X64Operand from)
{
    emit(gen, X64_MOV, 8, RAX, from);
    emit_registers(gen, X64_TEST, 8, RAX, RAX);
    codegen_retry(gen, IF_ZERO, TIER_HELPER);
}

static LuaValue load_string(Codegen *gen, uint32_t destination, Cell cell, Value expected)
{
    load_or_retry(gen, cell.at);
    load_or_retry(gen, MEMBER(RAX, String, interned));
    emit_move(gen, locals_define(gen, destination, TAG_SHORT_STRING), RAX);
    LuaString *interned = expected.text ? (LuaString *)expected.text->interned : NULL;
    return (LuaValue){.string = interned, .tag = interned ? TAG_SHORT_STRING : NO_GUESS};
}

static LuaValue load_proxy(Codegen *gen, uint32_t destination, Cell cell, Value expected)
{
    const ptrdiff_t header = offsetof(LuaUserdata, bytes);
    emit(gen, X64_MOV, 8, RAX, cell.at);
    load_or_retry(gen, MEMBER(RAX, Container, proxy));
    emit(gen, X64_LEA, 8, locals_define(gen, destination, TAG_USERDATA), x64_at(RAX, -header));
    /* A variant's proxy has the type of its kind, which takes a guard to know. */
    if (cell.type->kind != KIND_VARIANT) {
        gen->locals[destination].kind = LOCAL_PROXY;
        gen->locals[destination].detail = cell.type;
    }
    char *proxy = expected.container ? expected.container->proxy : NULL;
    if (!proxy) {
        return (LuaValue){.tag = NO_GUESS};
    }
    return (LuaValue){.userdata = (LuaUserdata *)(void *)(proxy - header), .tag = TAG_USERDATA};
}

static LuaValue load(Codegen *gen, uint32_t destination, Cell cell, Value expected)
{
    TypeKind kind = cell.type->kind;
    if (kind_is_real(kind)) {
        load_real(gen, destination, cell);
        return (LuaValue){.real = expected.real, .tag = TAG_FLOAT};
    }
    if (kind_is_integer(kind)) {
        emit(gen, cell.size == 4 ? X64_MOVSXD : X64_MOV, 8,
             locals_define(gen, destination, TAG_INTEGER), cell.at);
        return (LuaValue){.integer = expected.integer, .tag = TAG_INTEGER};
    }
    if (kind == KIND_BOOL) {
        uint8_t tag = expected.integer ? TAG_TRUE : TAG_FALSE;
        emit_immediate(gen, X64_CMP_IMMEDIATE, 1, cell.at, 0);
        codegen_guess_again(gen, expected.integer ? IF_EQUAL : IF_NOT_EQUAL);
        locals_define_tag(gen, destination, tag);
        return (LuaValue){.tag = tag};
    }
    if (kind == KIND_ENUM) {
        return load_enum(gen, destination, cell, expected);
    }
    if (kind == KIND_ENTITY) {
        return load_link(gen, destination, cell, expected);
    }
    return kind_is_container(kind) ? load_proxy(gen, destination, cell, expected)
                                   : load_string(gen, destination, cell, expected);
}

void cell_load(Codegen *gen, uint32_t destination, Cell cell, const Value *expected)
{
    TypeKind kind = cell.type->kind;
    /* These guard on the value itself. With none to go by, an earlier guard is about to fail. */
    if (!expected && !gen->is_exact && (kind == KIND_BOOL || kind == KIND_ENTITY)) {
        codegen_defer(gen);
        return;
    }
    LuaValue loaded = load(gen, destination, cell, expected ? *expected : (Value){0});
    if (expected) {
        gen->expected[destination] = loaded;
    } else {
        gen->is_exact = false;
    }
    lower_loaded(gen, destination);
}

static uint32_t enum_index(const Type *type, Term value)
{
    const LuaString *name = value.expected.string;
    return value.local.tag == TAG_SHORT_STRING && locals_is_constant(value)
               ? type_find_enum_value(type, name->bytes, name->short_length)
               : NOT_FOUND;
}

bool cell_can_store(const Codegen *gen, const Type *type, Term value)
{
    uint8_t tag = value.local.tag;
    ASSERT(gen->context.access == ACCESS_WRITES);
    switch (type->kind) {
    case KIND_FLOAT:
    case KIND_F32:
        return numbers_is_number(tag);
    case KIND_INT:
    case KIND_I32:
        return tag == TAG_INTEGER;
    case KIND_BOOL:
        return tag == TAG_TRUE || tag == TAG_FALSE;
    case KIND_ENUM:
        return enum_index(type, value) != NOT_FOUND;
    case KIND_ENTITY:
        return tag == TAG_NIL || value.local.kind == LOCAL_ENTITY;
    default:
        return false;
    }
}

static void store_real(Codegen *gen, Cell cell, Term value)
{
    X64Operand from = locals_float_operand(gen, value, XMM0);
    unsigned real = from.is_memory ? XMM0 : from.base;
    if (from.is_memory) {
        emit(gen, X64_MOVSD, 4, XMM0, from);
    }
    if (cell.type->kind == KIND_FLOAT) {
        /* Only the canonical NaN may be stored. */
        emit_registers(gen, X64_UCOMISD, 4, real, real);
        codegen_retry(gen, IF_UNORDERED, TIER_HELPER);
        emit(gen, X64_MOVSD_TO, 4, real, cell.at);
        return;
    }
    /* Without its sign, a double's bits are in the order of its size, and NaN's come last. */
    LuaValue largest = {.real = F32_LARGEST};
    emit(gen, X64_MOVQ_TO, 8, real, x64_register(RCX));
    emit_registers(gen, X64_ADD, 8, RCX, RCX);
    x64_move_constant(gen->assembler, FAR, largest.bits * 2);
    emit_registers(gen, X64_CMP, 8, RCX, FAR);
    codegen_retry(gen, IF_ABOVE, TIER_HELPER);
    emit_registers(gen, X64_XORPS, 4, XMM1, XMM1);
    emit_registers(gen, X64_CVTSD2SS, 4, XMM1, real);
    if (cell.size == sizeof(float)) {
        emit(gen, X64_MOVSS_TO, 4, XMM1, cell.at);
    } else {
        emit_registers(gen, X64_CVTSS2SD, 4, XMM1, XMM1);
        emit(gen, X64_MOVSD_TO, 4, XMM1, cell.at);
    }
}

void cell_store(Codegen *gen, Cell cell, Term value)
{
    TypeKind kind = cell.type->kind;
    if (kind_is_real(kind)) {
        store_real(gen, cell, value);
    } else if (kind == KIND_ENUM) {
        emit_immediate(gen, X64_MOV_IMMEDIATE, cell.size, cell.at,
                       (int32_t)enum_index(cell.type, value));
    } else if (!context_has_value(value.local.tag)) {
        emit_immediate(gen, X64_MOV_IMMEDIATE, cell.size, cell.at, value.local.tag == TAG_TRUE);
    } else {
        Gpr bits = locals_read(gen, value, RCX);
        if (kind == KIND_I32) {
            emit_registers(gen, X64_MOVSXD, 8, RDX, bits);
            emit_registers(gen, X64_CMP, 8, RDX, bits);
            codegen_retry(gen, IF_NOT_EQUAL, TIER_HELPER);
        }
        emit(gen, X64_MOV_TO, cell.size, bits, cell.at);
    }
}
