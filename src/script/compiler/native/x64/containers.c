#include "script/compiler/native/x64/containers.h"

#include "script/compiler/native/x64/cells.h"
#include "script/compiler/native/x64/lower.h"
#include "types/container.h"

static const Container *expected_container(const Codegen *gen, uint32_t proxy)
{
    const ContainerProxy *expected = container_expected_proxy(locals_term(gen, proxy));
    return expected ? expected->container : NULL;
}

static void load_container(Codegen *gen, uint32_t proxy)
{
    emit(gen, X64_MOV, 8, RAX, PROXY_MEMBER(locals_cache(gen, proxy, RAX), container));
}

static uint32_t field_index(const Type *record, Term key)
{
    const LuaString *name = key.expected.string;
    return key.local.tag == TAG_SHORT_STRING && locals_is_constant(key)
               ? type_find_field(record, name->bytes, name->short_length)
               : NOT_FOUND;
}

/* The type of the item that the key names, or NULL if there is no code for such a key. */
static const Type *item_type(const Type *type, Term key)
{
    if (type->kind == KIND_LIST) {
        return key.local.tag == TAG_INTEGER ? type->of : NULL;
    }
    uint32_t field = type->kind == KIND_RECORD ? field_index(type, key) : NOT_FOUND;
    return field == NOT_FOUND ? NULL : type->fields[field].type;
}

/* Puts the list in rax and the key's index in rcx. Returns the condition under which it is there.
 */
static Condition test_position(Codegen *gen, uint32_t proxy, Term key)
{
    load_container(gen, proxy);
    emit(gen, X64_LEA, 8, RCX, x64_at(locals_read(gen, locals_refresh(gen, key), RCX), -1));
    emit(gen, X64_MOV, 4, RDX, MEMBER(RAX, Container, count));
    emit_registers(gen, X64_CMP, 8, RCX, RDX);
    return IF_BELOW;
}

/* Follows test_position. */
static Cell list_cell(Codegen *gen, const Type *list)
{
    emit(gen, X64_MOV, 8, RAX, MEMBER(RAX, Container, items));
    emit(gen, X64_LEA, 8, RAX, x64_indexed(RAX, RCX, sizeof(Value), 0));
    return (Cell){x64_at(RAX, 0), list->of, sizeof(Value)};
}

static Cell record_cell(Codegen *gen, uint32_t proxy, const Type *record, uint32_t field)
{
    load_container(gen, proxy);
    emit(gen, X64_MOV, 8, RAX, MEMBER(RAX, Container, items));
    return (Cell){x64_at(RAX, (ptrdiff_t)(field * sizeof(Value))), record->fields[field].type,
                  sizeof(Value)};
}

static void get_from_list(Codegen *gen, uint32_t destination, uint32_t proxy, Term key)
{
    const Container *list = expected_container(gen, proxy);
    if (!list || key.expected.tag == NO_GUESS) {
        codegen_defer(gen);
        return;
    }
    uint64_t index = key.expected.bits - 1;
    const Type *type = gen->locals[proxy].detail;
    Condition if_there = test_position(gen, proxy, key);
    if (index < list->count) {
        codegen_guess_again(gen, x64_opposite(if_there));
        cell_load(gen, destination, list_cell(gen, type), &list->items[index]);
    } else {
        codegen_guess_again(gen, if_there);
        locals_define_tag(gen, destination, TAG_NIL);
        lower_loaded(gen, destination);
    }
}

bool container_get(Codegen *gen, uint32_t destination, uint32_t proxy, Term key)
{
    const Type *type = gen->locals[proxy].detail;
    const Type *item = item_type(type, key);
    if (!item || !cell_can_load(gen, item)) {
        return false;
    }
    if (type->kind == KIND_LIST) {
        get_from_list(gen, destination, proxy, key);
        return true;
    }
    const Container *record = expected_container(gen, proxy);
    uint32_t field = field_index(type, key);
    cell_load(gen, destination, record_cell(gen, proxy, type, field),
              record ? &record->items[field] : NULL);
    return true;
}

bool container_set(Codegen *gen, uint32_t proxy, Term key, Term value)
{
    const Type *type = gen->locals[proxy].detail;
    const Type *item = item_type(type, key);
    value = locals_refresh(gen, value);
    /* A nil in a list may remove its last item. */
    if (!item || !cell_can_store(gen, item, value) ||
        (type->kind == KIND_LIST && value.local.tag == TAG_NIL)) {
        return false;
    }
    Gpr userdata = locals_cache(gen, proxy, RDX);
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, PROXY_MEMBER(userdata, origin.read_only), 0);
    codegen_retry(gen, IF_NOT_EQUAL, TIER_SLOW);
    emit(gen, X64_MOV, 8, RAX, PROXY_MEMBER(userdata, column));
    emit_immediate(gen, X64_CMP_IMMEDIATE, 8, MEMBER(RAX, Column, written), 0);
    codegen_retry(gen, IF_NOT_EQUAL, TIER_HELPER);
    Cell cell;
    if (type->kind == KIND_LIST) {
        codegen_retry(gen, x64_opposite(test_position(gen, proxy, key)), TIER_HELPER);
        cell = list_cell(gen, type);
    } else {
        cell = record_cell(gen, proxy, type, field_index(type, key));
    }
    cell_store(gen, cell, locals_refresh(gen, value));
    return true;
}

void container_length(Codegen *gen, uint32_t destination, uint32_t proxy)
{
    const Container *expected = expected_container(gen, proxy);
    load_container(gen, proxy);
    emit(gen, X64_MOV, 4, locals_define(gen, destination, TAG_INTEGER),
         MEMBER(RAX, Container, count));
    if (expected) {
        gen->expected[destination] = (LuaValue){.integer = expected->count, .tag = TAG_INTEGER};
    }
}
