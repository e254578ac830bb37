#include "script/api/direct_values.h"

#include "script/api/handles.h"

bool direct_index(Vm *vm, const LuaValue *object, const LuaValue *key, LuaValue *out)
{
    (void)vm, (void)object, (void)key, (void)out;
    return false;
}

bool direct_assign(Vm *vm, const LuaValue *object, const LuaValue *key, const LuaValue *value)
{
    (void)vm, (void)object, (void)key, (void)value;
    return false;
}

/* A proxy may outlive its owner, and then changes only a container that the world has let go. */
void direct_note_edit(Vm *vm, const ContainerProxy *proxy)
{
    uint64_t owner = proxy->origin.owner;
    if (owner == 0) {
        return;
    }
    const SchemaBinding *binding = handle_binding(vm, owner);
    if (handle_is_present(vm, binding, owner)) {
        uint32_t slot = entity_slot(owner);
        store_note_write(vm->store, binding->pool, proxy->origin.field, slot,
                         pool_row(binding->pool, slot));
    }
}
