/* The names of types, fields, methods and properties, as Lua has interned them. */
#ifndef SCRIPT_API_NAMES_H
#define SCRIPT_API_NAMES_H

#include "script/internals/layout.h"
#include "script/script.h"

#include <lua.h>

/* What a handle's number stands for. Numbers go by name, so the console's handles survive reloads.
 */
typedef struct SchemaBinding {
    Pool *pool;            /* NULL with no world, or if the type is gone. */
    const Schema *schema;  /* NULL if the type is gone. */
    const void **keys;     /* Each field's name, as Lua has interned it. */
    const Column *columns; /* The pool's. */
    uint32_t key_count;
    uint32_t recent_row; /* That of `recent_handle`, at the structure version `recent_version`. */
    uint64_t recent_handle;
    uint64_t recent_version;
    const char *name;
} SchemaBinding;

typedef ARRAY(SchemaBinding) BindingList;

/* Reads a property under the rules of direct_calls.h. There is a world. */
typedef bool (*DirectGetter)(Vm *vm, Entity entity, LuaValue *out);

/* What indexing an entity or `world` with one name gives: a handle, a method or a property. */
typedef struct Key {
    const void *interned;
    uint32_t number;
    lua_CFunction method;
    lua_CFunction getter;
    DirectGetter direct_getter;
} Key;

typedef struct KeyTable {
    Key *keys;
    uint32_t mask;
} KeyTable;

typedef struct TypeNames {
    const Type *type;
    const void **interned; /* An enum's values or a record's fields. NULL if one is too long. */
} TypeNames;

typedef struct TypeNameTable {
    TypeNames *entries;
    uint32_t mask;
    uint32_t count;
} TypeNameTable;

enum {
    LASTING_NAMES = 256
};

typedef struct LastingName {
    const char *name;
    const void *interned;
} LastingName;

/* A method or a property. A list of them ends with a NULL name. */
typedef struct Api {
    const char *name;
    lua_CFunction method;
    lua_CFunction getter;
    DirectGetter direct_getter; /* Or NULL. */
} Api;

static inline uint32_t api_names_hash(const void *address)
{
    return (uint32_t)((uintptr_t)address * 0x9e3779b97f4a7c15U >> 40);
}

/* An empty entry if the type isn't an enum or a record of the definition. */
static inline const TypeNames *api_names_of_type(const TypeNameTable *table, const Type *type)
{
    for (uint32_t i = api_names_hash(type);; i++) {
        const TypeNames *entry = &table->entries[i & table->mask];
        if (entry->type == type || !entry->type) {
            return entry;
        }
    }
}

/* The index of the field or the enum value, or NOT_FOUND. */
static inline uint32_t api_names_find_in_type(const TypeNames *names, const void *interned)
{
    for (uint32_t i = 0; names->interned && i < names->type->count; i++) {
        if (names->interned[i] == interned) {
            return i;
        }
    }
    return NOT_FOUND;
}

static inline const Key *api_names_find_key(const KeyTable *table, const void *interned)
{
    for (uint32_t i = api_names_hash(interned);; i++) {
        const Key *key = &table->keys[i & table->mask];
        if (key->interned == interned || !key->interned) {
            return key;
        }
    }
}

static inline uint32_t api_names_find_field(const SchemaBinding *binding, const void *interned)
{
    for (uint32_t i = 0; i < binding->key_count; i++) {
        if (binding->keys[i] == interned) {
            return i;
        }
    }
    return NOT_FOUND;
}

/* The number of the type that the value names, or zero. Never raises. */
static inline uint32_t api_names_number(const KeyTable *table, lua_State *lua, int index)
{
    return lua_type(lua, index) == LUA_TSTRING
               ? api_names_find_key(table, lua_topointer(lua, index))->number
               : 0;
}

void api_names_bind(lua_State *lua);
void api_names_unbind(Vm *vm);
void api_names_free(Vm *vm);

/* For a name whose address lasts as long as the world, such as an entity's. Pushing one, or nil for
 * NULL, lets the other find its anchored string for a while. That gives NULL otherwise. */
void api_names_push_lasting(lua_State *lua, const char *name);
const void *api_names_find_lasting(const Vm *vm, const char *name);

/* In type_names.c. */
void api_names_bind_types(lua_State *lua);
void api_names_free_types(Vm *vm);

/* The anchored names of an enum of the definition, in order, or NULL if one is too long to be
 * interned. Never allocates or raises. */
const void *const *api_names_enum_strings(const Vm *vm, const Type *type);

/* The type that the string at `index` names. */
const Schema *api_names_check_schema(lua_State *lua, int index, SchemaKind kind, const char *what);

/* Raises unless each key of the table names a type. Lua's order of keys differs between runs, so it
 * is the least wrong one that is told. */
void api_names_check_event_keys(lua_State *lua, int table, const char *what);

const Prefab *api_names_check_prefab(lua_State *lua, int index, const char *what);

#endif
