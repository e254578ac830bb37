#include "support/random_program/heap_check.h"

#include "script/internals/layout.h"
#include "script/vm.h"

#include <string.h>

/* What only these checks need to know of Lua's collector. */
enum {
    TYPE_PROTO = TAG_UPVALUE + 1,
    LAST_MARKING_PHASE = 2,
    AGE_MASK = 7, /* Of a colour. In incremental mode, everything is new. */
    AGE_NEW = 0,
    AGE_OLD = 4,
    POISON = 0xdd,
};

typedef struct Walk {
    uint8_t dead_color;
    bool is_marking;
    const LuaObject *holder; /* NULL for the stack, which needs no barriers. */
    const char *problem;
} Walk;

/* The same for every state. Its context can't be ours, since compiled code uses that too. */
static lua_Alloc real_allocate;

static void *allocate_and_poison(void *context, void *block, size_t old_size, size_t new_size)
{
    if (block && new_size == 0) {
        memset(block, POISON, old_size);
    }
    return real_allocate(context, block, old_size, new_size);
}

void heap_check_poison_freed(lua_State *lua)
{
    void *context;
    real_allocate = lua_getallocf(lua, &context);
    lua_setallocf(lua, allocate_and_poison, context);
}

/* In generational mode, what has survived one collection is white again. A black object that isn't
 * yet fully old may hold it, since the next collection goes through that object too. */
static bool lacks_barrier(const LuaObject *holder, const LuaObject *held)
{
    return (holder->color & COLOR_BLACK) && (held->color & COLOR_WHITES) &&
           ((held->color & AGE_MASK) == AGE_NEW || (holder->color & AGE_MASK) == AGE_OLD);
}

static void check_object(Walk *walk, const void *object, uint8_t tag)
{
    const LuaObject *held = object;
    if (!held) {
        return;
    }
    if (held->type != tag % TAG_COLLECTABLE || (held->color & walk->dead_color)) {
        walk->problem = walk->holder ? "an object holds one that is dead or freed"
                                     : "the stack holds an object that is dead or freed";
    } else if (walk->is_marking && walk->holder && lacks_barrier(walk->holder, held)) {
        walk->problem = "a black object holds a white one";
    }
}

static void check_values(Walk *walk, const LuaValue *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i].tag & TAG_COLLECTABLE) {
            check_object(walk, values[i].object, values[i].tag);
        }
    }
}

static void check_table(Walk *walk, const LuaTable *table)
{
    check_object(walk, table->metatable, TAG_TABLE);
    check_values(walk, table->array, layout_array_size(table));
    for (uint32_t i = 0; i < layout_node_count(table); i++) {
        const LuaNode *node = &table->nodes[i];
        if (!layout_is_nil((const LuaValue *)node)) {
            check_values(walk, (const LuaValue *)node, 1);
            check_values(walk, &(LuaValue){.bits = node->key, .tag = node->key_tag}, 1);
        }
    }
}

static void check_closure(Walk *walk, const LuaClosure *closure)
{
    check_object(walk, closure->proto, TYPE_PROTO);
    for (int i = 0; i < closure->upvalue_count; i++) {
        check_object(walk, closure->upvalues[i], TAG_UPVALUE);
    }
}

static void check_holder(Walk *walk, const void *holder)
{
    const LuaCClosure *c_closure = holder;
    const LuaUpvalue *upvalue = holder;
    walk->holder = holder;
    switch (walk->holder->type) {
    case TAG_TABLE % TAG_COLLECTABLE:
        check_table(walk, holder);
        break;
    case TAG_LUA_CLOSURE % TAG_COLLECTABLE:
        check_closure(walk, holder);
        break;
    case TAG_C_CLOSURE % TAG_COLLECTABLE:
        check_values(walk, c_closure->upvalues, c_closure->upvalue_count);
        break;
    case TAG_USERDATA % TAG_COLLECTABLE:
        check_object(walk, ((const LuaUserdata *)holder)->metatable, TAG_TABLE);
        break;
    case TAG_UPVALUE:
        check_values(walk, upvalue->value, upvalue->value == &upvalue->closed);
        break;
    default:
        break;
    }
}

static uint8_t dead_color(const LuaHeap *heap)
{
    return COLOR_WHITES & (uint8_t)~heap->white;
}

const char *heap_check_references(lua_State *lua)
{
    const Vm *vm = vm_of(lua);
    const LuaThread *thread = layout_thread(lua);
    const LuaHeap *heap = thread->heap;
    if ((size_t)(heap->total + heap->debt) != *vm->heap.lua_bytes + vm->heap.ballast) {
        return "Lua's count of bytes isn't the allocator's";
    }
    uint8_t phase = heap->more_padding[0];
    Walk walk = {.dead_color = dead_color(heap), .is_marking = phase <= LAST_MARKING_PHASE};
    check_values(&walk, thread->stack, (size_t)(thread->top - thread->stack));
    for (const LuaObject *object = heap->objects; object; object = object->next_object) {
        if (!(object->color & walk.dead_color)) {
            check_holder(&walk, object);
        }
    }
    return walk.problem;
}

static bool is_found_by_lua(lua_State *lua, LuaTable *table, const LuaNode *node)
{
    LuaThread *thread = layout_thread(lua);
    layout_copy(thread->top++, &(LuaValue){.table = table, .tag = TAG_TABLE});
    layout_copy(thread->top++, &(LuaValue){.bits = node->key, .tag = node->key_tag});
    lua_rawget(lua, -2);
    bool is_found = thread->top[-1].tag == node->tag && thread->top[-1].bits == node->bits;
    thread->top -= 2;
    return is_found;
}

static bool denies_a_metamethod(const LuaTable *metatable)
{
    static const char *const flagged[] = {"__index", "__newindex", "__gc",
                                          "__mode",  "__len",      "__eq"};
    for (size_t flag = 0; flag < COUNT_OF(flagged); flag++) {
        for (uint32_t i = 0; (metatable->flags >> flag & 1) && i < layout_node_count(metatable);
             i++) {
            const LuaNode *node = &metatable->nodes[i];
            if (node->key_tag == TAG_SHORT_STRING && !layout_is_nil((const LuaValue *)node) &&
                strcmp(((const LuaString *)(uintptr_t)node->key)->bytes, flagged[flag]) == 0) {
                return true;
            }
        }
    }
    return false;
}

static const char *check_keys(lua_State *lua, LuaTable *table)
{
    for (uint32_t i = 0; i < layout_node_count(table); i++) {
        const LuaNode *node = &table->nodes[i];
        if (!layout_is_nil((const LuaValue *)node) && !is_found_by_lua(lua, table, node)) {
            return "a table has a key where Lua doesn't look for it";
        }
    }
    if (table->metatable && denies_a_metamethod(table->metatable)) {
        return "a metatable's flags deny a metamethod that it has";
    }
    return NULL;
}

const char *heap_check_keys(lua_State *lua)
{
    const LuaHeap *heap = layout_thread(lua)->heap;
    const char *problem = NULL;
    for (LuaObject *object = heap->objects; object && !problem; object = object->next_object) {
        if (object->type == LUA_TTABLE && !(object->color & dead_color(heap))) {
            problem = check_keys(lua, (LuaTable *)object);
        }
    }
    return problem;
}
