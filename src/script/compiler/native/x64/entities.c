#include "script/compiler/native/x64/entities.h"

#include "instance/spawn.h"
#include "script/api/handles.h"
#include "script/compiler/native/x64/components.h"
#include "script/compiler/native/x64/handles.h"
#include "script/compiler/native/x64/intrinsics.h"
#include "script/compiler/native/x64/lower.h"

#include <string.h>

_Static_assert(sizeof(Slot) == 8 && offsetof(Slot, generation) == 0, "a slot is indexed by 8");

static const Store *store_of(const Codegen *gen)
{
    return gen->native->vm->store;
}

void entity_load_slot(Codegen *gen, Term handle)
{
    emit(gen, X64_MOV, 4, RAX, locals_operand(gen, handle));
    emit_immediate(gen, X64_AND_IMMEDIATE, 4, x64_register(RAX), SLOT_MASK);
}

/* It uses rcx. */
static X64Operand generation_of_slot(Codegen *gen)
{
    emit(gen, X64_MOV, 8, RCX, codegen_address(gen, &store_of(gen)->entities.slots.items));
    return x64_indexed(RCX, RAX, sizeof(Slot), 0);
}

Condition entity_test_alive(Codegen *gen, Term handle)
{
    locals_load(gen, RDX, handle);
    emit_immediate(gen, X64_SHR, 8, x64_register(RDX), SLOT_BITS);
    if (handle.local.kind == LOCAL_COMPONENT) {
        emit_immediate(gen, X64_AND_IMMEDIATE, 4, x64_register(RDX), GENERATION_MAX);
    }
    emit(gen, X64_CMP, 4, RDX, generation_of_slot(gen));
    return IF_EQUAL;
}

Condition entity_test_pool(Codegen *gen, const Pool *pool)
{
    emit_registers(gen, X64_MOV, 4, RCX, RAX);
    emit_immediate(gen, X64_SHR, 4, x64_register(RCX), 6);
    /* Past the last word, the comparison leaves the carry clear. */
    emit(gen, X64_CMP, 4, RCX, codegen_address(gen, &pool->present.word_count));
    X64Jump is_past_the_end = x64_jump_ahead(gen->assembler, IF_NO_CARRY);
    emit(gen, X64_MOV, 8, RDX, codegen_address(gen, &pool->present.words));
    emit(gen, X64_MOV, 8, RDX, x64_indexed(RDX, RCX, 8, 0));
    emit(gen, X64_BT, 8, RAX, x64_register(RDX));
    x64_land(gen->assembler, is_past_the_end);
    return IF_CARRY;
}

void entity_define(Codegen *gen, uint32_t slot)
{
    emit_move(gen, locals_define(gen, slot, TAG_HANDLE), RAX);
    gen->locals[slot].kind = LOCAL_ENTITY;
    gen->locals[slot].flags |= LOCAL_PRESENT;
}

/* Turns the slot in rax into its entity, and sets the flags by that. */
static void add_generation(Codegen *gen)
{
    emit(gen, X64_MOV, 4, RCX, generation_of_slot(gen));
    emit_immediate(gen, X64_SHL, 8, x64_register(RCX), SLOT_BITS);
    emit_registers(gen, X64_OR, 8, RAX, RCX);
}

static Entity next_entity(Cursor *cursor)
{
    return store_entity(cursor->store, cursor_next(cursor));
}

void entity_step_cursor(Codegen *gen)
{
    Assembler *assembler = gen->assembler;
    emit(gen, X64_MOV, 8, RAX, codegen_address(gen, &store_of(gen)->structure_version));
    emit(gen, X64_CMP, 8, RAX, MEMBER(RDX, Cursor, structure_version));
    X64Jump has_changed = x64_jump_ahead(assembler, IF_NOT_EQUAL);
    emit(gen, X64_MOV, 8, RAX, MEMBER(RDX, Cursor, bits));
    emit_registers(gen, X64_TEST, 8, RAX, RAX);
    X64Jump has_bits = x64_jump_ahead(assembler, IF_NOT_ZERO);
    x64_land(assembler, has_changed);
    emit_move(gen, RAX, RDX);
    c_call_helper(gen, C_FUNCTION(next_entity), NULL);
    emit_registers(gen, X64_TEST, 8, RAX, RAX);
    X64Jump is_done = x64_jump_ahead(assembler, ALWAYS);
    x64_land(assembler, has_bits);
    emit(gen, X64_LEA, 8, RCX, x64_at(RAX, -1));
    emit_registers(gen, X64_AND, 8, RCX, RAX);
    emit(gen, X64_MOV_TO, 8, RCX, MEMBER(RDX, Cursor, bits));
    emit_registers(gen, X64_BSF, 8, RAX, RAX);
    emit(gen, X64_ADD, 4, RAX, MEMBER(RDX, Cursor, base));
    add_generation(gen);
    x64_land(assembler, is_done);
    gen->is_exact = false;
}

/* Leaves its slot in rax. A destroyed entity takes the slow path. */
static void guard_alive(Codegen *gen, uint32_t entity)
{
    locals_cache(gen, entity, RAX);
    Term term = locals_term(gen, entity);
    entity_load_slot(gen, term);
    if (!(term.local.flags & LOCAL_PRESENT)) {
        codegen_retry(gen, x64_opposite(entity_test_alive(gen, term)), TIER_SLOW);
        gen->locals[entity].flags |= LOCAL_PRESENT;
    }
}

static uint32_t component_bit(const Pool *pool)
{
    return pool->schema->index < TRACKED_COMPONENTS ? 1U << pool->schema->index : 0;
}

/* Guards that the entity is alive, and has the component or not as expected, which it returns.
 * Unknown if it had to end the block. It leaves the entity's slot in rax. */
static Outcome guard_component(Codegen *gen, uint32_t entity, const Pool *pool)
{
    bool is_known = gen->locals[entity].components & component_bit(pool);
    if (!is_known && !locals_see(gen, entity)) {
        return OUTCOME_UNKNOWN;
    }
    guard_alive(gen, entity);
    if (is_known) {
        return OUTCOME_TRUE;
    }
    bool has = pool_has(pool, entity_slot(gen->expected[entity].bits));
    Condition if_has = entity_test_pool(gen, pool);
    codegen_guess_again(gen, has ? x64_opposite(if_has) : if_has);
    gen->locals[entity].components |= has ? component_bit(pool) : 0;
    return has;
}

static void get_component(Codegen *gen, uint32_t destination, uint32_t entity, uint32_t number)
{
    const SchemaBinding *binding = &gen->native->vm->bindings[SCHEMA_COMPONENT].items[number];
    Outcome has = guard_component(gen, entity, binding->pool);
    if (has == OUTCOME_UNKNOWN) {
        return;
    }
    if (has == OUTCOME_TRUE) {
        component_define(gen, destination, locals_term(gen, entity), number);
    } else {
        locals_define_tag(gen, destination, TAG_NIL);
    }
    lower_loaded(gen, destination);
}

/* One with no parent goes by the direct path. */
static void get_parent(Codegen *gen, uint32_t destination, uint32_t entity)
{
    const Store *store = store_of(gen);
    LuaValue expected = locals_term(gen, entity).expected;
    guard_alive(gen, entity);
    emit(gen, X64_CMP, 4, RAX, codegen_address(gen, &store->hierarchy.capacity));
    codegen_retry(gen, IF_NOT_BELOW, TIER_HELPER);
    _Static_assert(sizeof(HierarchyNode) == 16, "a node is found by a shift");
    emit_immediate(gen, X64_SHL, 8, x64_register(RAX), 4);
    emit(gen, X64_ADD, 8, RAX, codegen_address(gen, &store->hierarchy.nodes));
    emit(gen, X64_MOV, 4, RAX, MEMBER(RAX, HierarchyNode, parent));
    emit_registers(gen, X64_TEST, 4, RAX, RAX);
    codegen_retry(gen, IF_ZERO, TIER_HELPER);
    add_generation(gen);
    entity_define(gen, destination);
    uint32_t parent = hierarchy_node(&store->hierarchy, entity_slot(expected.bits)).parent;
    if (expected.tag == TAG_HANDLE && parent != 0) {
        gen->expected[destination] =
            (LuaValue){.bits = store_entity(store, parent), .tag = TAG_HANDLE};
    }
}

bool entity_get(Codegen *gen, uint32_t destination, uint32_t entity, const LuaString *name)
{
    const Key *key = api_names_find_key(&gen->native->vm->entity_keys, name);
    if (key->number != 0) {
        get_component(gen, destination, entity, key->number);
        return true;
    }
    if (key->method) {
        locals_define_constant(gen, destination,
                               &(LuaValue){.c_function = key->method, .tag = TAG_C_FUNCTION});
    } else if (strcmp(name->bytes, "id") == 0 && key->getter) {
        Term term = locals_term(gen, entity);
        locals_load(gen, locals_define(gen, destination, TAG_INTEGER), term);
        if (term.expected.tag == TAG_HANDLE) {
            gen->expected[destination] = (LuaValue){.bits = term.expected.bits, .tag = TAG_INTEGER};
        }
    } else if (strcmp(name->bytes, "parent") == 0 && key->getter) {
        get_parent(gen, destination, entity);
    } else {
        return false;
    }
    lower_loaded(gen, destination);
    return true;
}

static void return_boolean(Codegen *gen, const Call *call, bool value)
{
    locals_define_tag(gen, call->function, value ? TAG_TRUE : TAG_FALSE);
    lower_call_results(gen, call, 1);
}

static void call_alive(Codegen *gen, const Call *call, uint32_t entity)
{
    if (gen->locals[entity].flags & LOCAL_PRESENT) {
        return_boolean(gen, call, true);
    } else if (locals_see(gen, entity)) {
        Term term = locals_term(gen, entity);
        bool is_alive = store_alive(store_of(gen), term.expected.bits);
        entity_load_slot(gen, term);
        Condition if_alive = entity_test_alive(gen, term);
        codegen_guess_again(gen, is_alive ? x64_opposite(if_alive) : if_alive);
        return_boolean(gen, call, is_alive);
    }
}

static ALWAYS_INLINE bool toggle(Native *native, uint32_t slot, Pool *pool, bool adds)
{
    Vm *vm = native->vm;
    Store *store = vm->store;
    if (!vm_may_change_at_once(vm) || pool_has(pool, slot) == adds) {
        return false;
    }
    uint64_t before = store->structure_version;
    bool is_done = adds ? spawn_component(vm->instance, slot, pool) != NOT_FOUND
                        : store_remove(store, pool, slot);
    /* A change to the entity that `each` is at leaves the rest of its snapshot true. */
    if (native->cursor.structure_version == before && slot == entity_slot(vm->subject)) {
        native->cursor.structure_version = store->structure_version;
    }
    return is_done;
}

static bool add_component(Native *native, uint32_t slot, Pool *pool)
{
    return toggle(native, slot, pool, true);
}

static bool remove_component(Native *native, uint32_t slot, Pool *pool)
{
    return toggle(native, slot, pool, false);
}

static void call_toggle(Codegen *gen, const Call *call, const Pool *pool, bool adds)
{
    guard_alive(gen, call->function + 1);
    emit_pointer(gen, RDX, pool);
    c_call_helper(gen, adds ? C_FUNCTION(add_component) : C_FUNCTION(remove_component),
                  gen->native);
    emit_registers(gen, X64_TEST, 1, RAX, RAX);
    codegen_retry(gen, IF_ZERO, TIER_SLOW);
    if (!adds) {
        context_forget_structure(&gen->context);
    }
    gen->is_exact = false;
    lower_call_results(gen, call, 0);
}

/* Adding what is there and removing what isn't do nothing, and many systems do so on each tick. */
static bool call_if_idle(Codegen *gen, const Call *call, const Pool *pool, bool adds)
{
    if (handle_guard_access(gen) == ACCESS_DRAWS) {
        return false;
    }
    guard_alive(gen, call->function + 1);
    Condition if_has = entity_test_pool(gen, pool);
    codegen_retry(gen, adds ? x64_opposite(if_has) : if_has, TIER_HELPER);
    lower_call_results(gen, call, 0);
    return true;
}

bool entity_call(Codegen *gen, const Call *call, Intrinsic intrinsic)
{
    const Vm *vm = gen->native->vm;
    uint32_t entity = call->function + 1;
    handle_refine(gen, entity);
    if (gen->locals[entity].kind != LOCAL_ENTITY ||
        call->argument_count != (intrinsic == INTRINSIC_ENTITY_ALIVE ? 1 : 2)) {
        return false;
    }
    if (intrinsic == INTRINSIC_ENTITY_ALIVE) {
        call_alive(gen, call, entity);
        return true;
    }
    Term name = intrinsic_argument(gen, call, 1);
    uint32_t number = name.local.tag == TAG_SHORT_STRING && locals_is_constant(name)
                          ? api_names_find_key(&vm->entity_keys, name.expected.string)->number
                          : 0;
    if (number == 0) {
        return false;
    }
    const Pool *pool = vm->bindings[SCHEMA_COMPONENT].items[number].pool;
    if (intrinsic != INTRINSIC_ENTITY_HAS && gen->attempt.tier == TIER_HELPER) {
        call_toggle(gen, call, pool, intrinsic == INTRINSIC_ENTITY_ADD);
        return true;
    }
    if (intrinsic != INTRINSIC_ENTITY_HAS) {
        return call_if_idle(gen, call, pool, intrinsic == INTRINSIC_ENTITY_ADD);
    }
    Outcome has = guard_component(gen, entity, pool);
    if (has != OUTCOME_UNKNOWN) {
        return_boolean(gen, call, has == OUTCOME_TRUE);
    }
    return true;
}
