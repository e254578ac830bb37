#include "script/compiler/native/x64/handles.h"

#include "script/api/direct_values.h"
#include "script/api/handles.h"
#include "script/api/proxies.h"
#include "script/compiler/native/x64/components.h"
#include "script/compiler/native/x64/containers.h"
#include "script/compiler/native/x64/entities.h"
#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/metamethods.h"

#include <string.h>

static bool is_world(const Codegen *gen, const LuaValue *value)
{
    return value->tag == TAG_USERDATA && value->userdata->bytes == gen->native->vm->world_object;
}

static void refine_light(Codegen *gen, Term term)
{
    Local *local = &gen->locals[term.slot];
    uint64_t handle = term.expected.bits;
    uint32_t number = (uint32_t)(handle >> HANDLE_NUMBER_SHIFT);
    if (number == RESOURCE_NUMBER) {
        locals_guard_constant(gen, term.slot);
    } else if (!locals_is_constant(term)) {
        locals_load(gen, RAX, term);
        emit_immediate(gen, X64_SHR, 8, x64_register(RAX), HANDLE_NUMBER_SHIFT);
        if (number != 0) {
            emit_immediate(gen, X64_CMP_IMMEDIATE, 4, x64_register(RAX), (int32_t)number);
        }
        codegen_guess_again(gen, IF_NOT_EQUAL);
    }
    if (number == 0) {
        local->kind = LOCAL_ENTITY;
    } else {
        local->kind = number == RESOURCE_NUMBER ? LOCAL_RESOURCE : LOCAL_COMPONENT;
        local->detail = handle_binding(gen->native->vm, handle);
    }
}

static void refine_proxy(Codegen *gen, Term term)
{
    const Type *type = container_expected_proxy(term)->type;
    Gpr userdata = locals_cache(gen, term.slot, RAX);
    codegen_compare_bits(gen, MEMBER(userdata, LuaUserdata, metatable),
                         (uintptr_t)gen->native->vm->proxy_metatable);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    codegen_compare_bits(gen, PROXY_MEMBER(userdata, type), (uintptr_t)type);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    gen->locals[term.slot].kind = LOCAL_PROXY;
    gen->locals[term.slot].detail = type;
}

void handle_refine(Codegen *gen, uint32_t slot)
{
    Term term = locals_term(gen, slot);
    if (term.local.kind != LOCAL_PLAIN || !locals_has_tag(term, term.expected.tag)) {
        return;
    }
    if (term.local.tag == TAG_HANDLE) {
        refine_light(gen, term);
    } else if (is_world(gen, &term.expected)) {
        locals_guard_constant(gen, slot);
    } else if (term.local.tag == TAG_USERDATA &&
               term.expected.userdata->metatable == gen->native->vm->proxy_metatable) {
        refine_proxy(gen, term);
    }
}

/* False if it had to end the block. */
static bool know_kind(Codegen *gen, uint32_t slot)
{
    if (gen->locals[slot].kind == LOCAL_PLAIN && !locals_see(gen, slot)) {
        return false;
    }
    handle_refine(gen, slot);
    return true;
}

WorldAccess handle_guard_access(Codegen *gen)
{
    const Vm *vm = gen->native->vm;
    if (gen->context.access == ACCESS_UNKNOWN) {
        emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_address(gen, &vm->drawing), vm->drawing);
        codegen_guess_again(gen, IF_NOT_EQUAL);
        gen->context.access = vm->drawing ? ACCESS_DRAWS : ACCESS_WRITES;
    }
    return gen->context.access;
}

static bool get_from_world(Codegen *gen, uint32_t destination, const LuaString *name)
{
    const Vm *vm = gen->native->vm;
    const Key *key = api_names_find_key(&vm->world_keys, name);
    if (key->method) {
        locals_define_constant(gen, destination,
                               &(LuaValue){.c_function = key->method, .tag = TAG_C_FUNCTION});
    } else if (key->number != 0) {
        locals_define_constant(
            gen, destination,
            &(LuaValue){.bits = handle_of_resource(key->number), .tag = TAG_HANDLE});
    } else if (key->getter && strcmp(name->bytes, "tick") == 0) {
        const int64_t *tick = &vm->instance->ecs.clock.tick;
        Gpr result = locals_define(gen, destination, TAG_INTEGER);
        emit(gen, X64_MOV, 8, result, codegen_address(gen, tick));
        gen->expected[destination] = (LuaValue){.integer = *tick, .tag = TAG_INTEGER};
    } else {
        return false;
    }
    lower_loaded(gen, destination);
    return true;
}

/* Puts the term's address in a scratch register. */
static void pass_by_address(Codegen *gen, Gpr to, Term term)
{
    if (term.slot == NOT_FOUND) {
        emit_pointer(gen, to,
                     arena_duplicate(&gen->native->arena, &term.expected, 1, sizeof(LuaValue)));
    } else {
        locals_flush(gen, term.slot);
        emit(gen, X64_LEA, 8, to, codegen_slot(term.slot));
    }
}

static void call_direct(Codegen *gen, uintptr_t function, uint32_t object, Term key)
{
    pass_by_address(gen, RAX, locals_term(gen, object));
    pass_by_address(gen, RDX, key);
    c_call_helper(gen, function, gen->native->vm);
    emit_registers(gen, X64_TEST, 1, RAX, RAX);
    codegen_retry(gen, IF_ZERO, TIER_SLOW);
}

static bool get_inline(Codegen *gen, uint32_t destination, uint32_t object, Term key)
{
    Term term = locals_term(gen, object);
    if (term.local.kind == LOCAL_PROXY) {
        return container_get(gen, destination, object, key);
    }
    if (key.local.tag != TAG_SHORT_STRING) {
        return false;
    }
    if (term.local.kind == LOCAL_COMPONENT || term.local.kind == LOCAL_RESOURCE) {
        return component_get(gen, destination, object, key);
    }
    if (!locals_is_constant(key)) {
        return false;
    }
    if (term.local.kind == LOCAL_ENTITY) {
        return entity_get(gen, destination, object, key.expected.string);
    }
    return locals_is_constant(term) && is_world(gen, &term.expected) &&
           get_from_world(gen, destination, key.expected.string);
}

void handle_get(Codegen *gen, uint32_t destination, uint32_t object, Term key)
{
    if (!know_kind(gen, object)) {
        return;
    }
    if (gen->attempt.tier == TIER_INLINE && get_inline(gen, destination, object, key)) {
        return;
    }
    /* The destination may still be needed for a retry. */
    uint32_t result = codegen_temporary(gen, TEMPORARY_METATABLE);
    emit(gen, X64_LEA, 8, RCX, codegen_slot(result));
    call_direct(gen, C_FUNCTION(direct_index), object, key);
    locals_forget(gen, result);
    locals_move(gen, destination, locals_term(gen, result));
    lower_loaded(gen, destination);
}

static bool set_inline(Codegen *gen, uint32_t object, Term key, Term value)
{
    LocalKind kind = gen->locals[object].kind;
    if (kind == LOCAL_PROXY) {
        return container_set(gen, object, key, value);
    }
    return (kind == LOCAL_COMPONENT || kind == LOCAL_RESOURCE) &&
           key.local.tag == TAG_SHORT_STRING && component_set(gen, object, key, value);
}

void handle_set(Codegen *gen, uint32_t object, Term key, Term value)
{
    if (!know_kind(gen, object) || (value.local.tag == TAG_HANDLE && !know_kind(gen, value.slot))) {
        return;
    }
    if (handle_guard_access(gen) == ACCESS_DRAWS) {
        lower_slowly(gen);
        return;
    }
    if (gen->attempt.tier != TIER_INLINE || !set_inline(gen, object, key, value)) {
        pass_by_address(gen, RCX, value);
        call_direct(gen, C_FUNCTION(direct_assign), object, key);
    }
    gen->is_exact = false;
    if (gen->is_open) {
        control_next(gen);
    }
}

void handle_length(Codegen *gen, uint32_t destination, uint32_t object)
{
    if (!know_kind(gen, object)) {
        return;
    }
    if (gen->locals[object].kind == LOCAL_PROXY) {
        container_length(gen, destination, object);
        control_next(gen);
    } else {
        codegen_give_up(gen);
    }
}
