/* Makes and grows Lua's objects in place. These never raise and never run the collector, so
 * compiled code can call them while its values are in the processor's registers. Those that
 * allocate fail, leaving the heap sound, when memory is short. The caller sees to the collector.
 * The state must be a Vm's. */
#ifndef SCRIPT_INTERNALS_OBJECTS_H
#define SCRIPT_INTERNALS_OBJECTS_H

#include "script/internals/layout.h"

static inline bool object_collector_is_due(const LuaThread *thread)
{
    return thread->heap->debt > 0;
}

/* Whether storing the value in that object would need the collector's barrier. */
static inline bool object_needs_barrier(const void *holder, const LuaValue *value)
{
    return (((const LuaObject *)holder)->color & COLOR_BLACK) && (value->tag & TAG_COLLECTABLE) &&
           (value->object->color & COLOR_WHITES);
}

/* As Lua's allocator, and counted as Lua counts it. */
void *object_resize(LuaThread *thread, void *block, size_t old_size, size_t new_size);

/* A table with the sizes and the keys of `shape`, and no values. A shape with no keys has the nodes
 * of any empty table. */
LuaTable *object_new_table(LuaThread *thread, const LuaTable *shape);

/* Frees a table that nothing refers to, and that the collector hasn't run since the making of. It
 * leaves it to the collector if many objects are newer. */
void object_discard_table(LuaThread *thread, LuaTable *table);

/* Fills zeroed nodes, of which `shape` says how many there are, with distinct short strings. */
void object_lay_out_keys(LuaTable *shape, const LuaString *const *keys, uint32_t count);

/* The caller must move any integer key of the table's nodes that the array then covers. No cell
 * that it loses may have a value. */
bool object_resize_array(LuaThread *thread, LuaTable *table, uint32_t size);

/* Stores into the array's cell at `index`, which counts from zero, with the collector's barrier. */
void object_set_item(LuaThread *thread, LuaTable *table, uint32_t index, const LuaValue *value);

/* The value under that key, which may be empty, or NULL. */
LuaValue *object_find_integer(LuaTable *table, int64_t key);

/* These take a key of any type, and have Lua search for it. The second fails unless the key has a
 * value already. */
LuaValue object_get(LuaThread *thread, LuaTable *table, const LuaValue *key);
bool object_replace(LuaThread *thread, LuaTable *table, const LuaValue *key, const LuaValue *value);

/* The `#` of a table with no metamethod for it. */
int64_t object_table_length(LuaThread *thread, LuaTable *table);

/* A closure as the function at `parent`, whose registers follow it, would make it. */
LuaClosure *object_new_closure(LuaThread *thread, const LuaProto *proto, LuaValue *parent);

/* Puts a string with those bytes in `out`. It also fails if it would have to allocate while the
 * collector is due. */
bool object_make_string(LuaThread *thread, const char *bytes, size_t length, LuaValue *out);

/* With no metatable, no user values and no finalizer. The caller fills its bytes. */
LuaUserdata *object_new_userdata(LuaThread *thread, size_t size);

LuaCClosure *object_new_c_closure(LuaThread *thread, lua_CFunction function,
                                  const LuaValue *upvalues, uint8_t count);

/* A closure with no upvalues yet. It keeps its prototype alive, and must never be called so. */
LuaClosure *object_new_bare_closure(LuaThread *thread, const LuaProto *proto);

/* Closes the upvalues from `level` up. No variable there may be waiting to be closed. */
void object_close_upvalues(LuaThread *thread, LuaValue *level);

/* Gives the running call a spare one to follow it, if it has none. */
bool object_reserve_call(LuaThread *thread);

#endif
