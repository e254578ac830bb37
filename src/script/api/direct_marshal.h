/* Values between the world and Lua, in place and under the rules of direct_calls.h. Whatever is
 * rare or wrong is declined, and left to marshal.h. */
#ifndef SCRIPT_API_DIRECT_MARSHAL_H
#define SCRIPT_API_DIRECT_MARSHAL_H

#include "script/api/handles.h"
#include "script/api/marshal.h"
#include "types/container.h"
#include "types/scalar.h"

static inline void direct_set(LuaValue *out, LuaTag tag, uint64_t bits)
{
    out->bits = bits;
    out->tag = (uint8_t)tag;
}

/* Nil for none. */
static inline void direct_set_entity(LuaValue *out, Entity entity)
{
    direct_set(out, entity != 0 ? TAG_HANDLE : TAG_NIL, entity);
}

/* Zero if the value isn't an entity. */
static inline Entity direct_entity(const LuaValue *value)
{
    return value->tag == TAG_HANDLE && value->bits <= HANDLE_ENTITY_MASK ? value->bits : 0;
}

/* The key of that name, or an empty one. */
static inline const Key *direct_key(const KeyTable *table, const LuaValue *name)
{
    return api_names_find_key(table, name->tag == TAG_SHORT_STRING ? name->string : NULL);
}

/* The node's key, if the node has a value. */
static inline LuaValue direct_node_key(const LuaNode *node)
{
    return (LuaValue){.bits = node->key, .tag = node->key_tag};
}

static inline bool direct_node_is_empty(const LuaNode *node)
{
    return layout_is_nil((const LuaValue *)node);
}

/* How many items the table has if they are all in its array, from the first on. Otherwise
 * NOT_FOUND. */
uint32_t direct_list_length(const LuaTable *table);

/* Whether the value is a table with nothing in its array. */
bool direct_is_keyed_table(const LuaValue *value);

/* A new table with room for that many items, or NULL. */
LuaTable *direct_new_list(Vm *vm, uint32_t size);

static inline bool direct_string_to_lua(const Vm *vm, const String *text, LuaValue *out)
{
    const void *twin = text ? text->interned : vm->anchors.empty_string;
    if (!twin || !vm->anchors.strong) {
        return false;
    }
    direct_set(out, TAG_SHORT_STRING, (uintptr_t)twin);
    return true;
}

/* It declines a container that has no proxy yet. */
static ALWAYS_INLINE bool direct_to_lua(const Vm *vm, const Type *type, Value value, LuaValue *out)
{
    TypeKind kind = type->kind;
    if (kind_is_real(kind) || kind_is_integer(kind)) {
        direct_set(out, kind_is_real(kind) ? TAG_FLOAT : TAG_INTEGER, (uint64_t)value.integer);
    } else if (kind_is_container(kind)) {
        if (value_is_nil_variant(type, value)) {
            out->tag = TAG_NIL;
            return true;
        }
        if (!value.container->proxy || !vm->anchors.strong) {
            return false;
        }
        direct_set(out, TAG_USERDATA, (uintptr_t)proxy_userdata(value.container->proxy));
    } else if (kind == KIND_BOOL) {
        out->tag = value.integer ? TAG_TRUE : TAG_FALSE;
    } else if (kind == KIND_ENTITY) {
        direct_set_entity(out, store_alive(vm->store, value.entity) ? value.entity : 0);
    } else if (kind == KIND_PREFAB && !value.text) {
        out->tag = TAG_NIL;
    } else if (kind_is_text(kind)) {
        return direct_string_to_lua(vm, value.text, out);
    } else {
        const void *const *names = api_names_of_type(&vm->type_names, type)->interned;
        if (!names) {
            return false;
        }
        direct_set(out, TAG_SHORT_STRING, (uintptr_t)names[value.integer]);
    }
    return true;
}

/* For what direct_to_lua has declined: gives a container its proxy. */
bool direct_new_proxy(Vm *vm, const Type *type, Value value, const ProxyOrigin *origin,
                      LuaValue *out);

/* For a number that the type takes as it is, whatever its range. */
static inline bool direct_number_from_lua(TypeKind kind, const LuaValue *value, Value *out)
{
    if (value->tag == TAG_INTEGER && kind_is_integer(kind)) {
        out->integer = value->integer;
        return kind == KIND_INT || value->integer == (int32_t)value->integer;
    }
    if (!kind_is_real(kind) || (value->tag & TAG_TYPE_MASK) != LUA_TNUMBER) {
        return false;
    }
    double real = value->tag == TAG_FLOAT ? value->real : (double)value->integer;
    out->real = kind == KIND_F32 ? (double)(float)real : real;
    return isfinite(out->real);
}

/* As marshal_from_lua. After declining, *out owns nothing and must not be released. */
bool direct_from_lua(Vm *vm, const LuaValue *value, const Type *type, const Value *base,
                     const ConvertOptions *options, Value *out);

#endif
