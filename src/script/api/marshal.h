/* Values between the world and Lua. */
#ifndef SCRIPT_API_MARSHAL_H
#define SCRIPT_API_MARSHAL_H

#include "script/api/proxies.h"
#include "types/explain.h"

/* `origin` matters only for a container, which is pushed as a proxy. */
void marshal_to_lua(lua_State *lua, const Type *type, Value value, const ProxyOrigin *origin);

void marshal_push_string(lua_State *lua, String *text);

/* A new reference to a String like the Lua string. False when memory ran out. Never raises. */
bool marshal_share_string(Vm *vm, int index, String **out);

typedef struct ConvertOptions {
    bool checks_range;
    const LinkResolver *resolver; /* For the defaults of what is left out. */
} ConvertOptions;

/* Makes a value from a Lua one. A record takes the fields that are left out from `base`, or
 * from its defaults if that is NULL. Never raises. */
bool marshal_from_lua(Vm *vm, int index, const Type *type, const Value *base,
                      const ConvertOptions *options, const FieldPath *field_path, Value *out);

/* Whether the container's type allows the string as a key. Never raises. */
bool marshal_check_key(Vm *vm, int index, const Type *type, const FieldPath *field_path);

static inline void marshal_set_given_field(Store *store, const Pool *pool, uint32_t slot,
                                           uint32_t field, Value value)
{
    uint32_t row = pool_row(pool, slot);
    store_write(store, pool, field, slot, row, value);
    pool_field_flags(pool, row)[field] = FIELD_FLAG_GIVEN;
}

/* Sets the fields that the Lua value gives, all or none, and marks them as given. Never raises. */
bool marshal_fields_from_lua(Vm *vm, int index, Pool *pool, uint32_t slot);

#endif
