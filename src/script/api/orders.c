#include "script/api/orders.h"

#include "ecs/field_names.h"
#include "script/api/aspects.h"
#include "script/api/world.h"
#include "script/arguments.h"
#include "script/errors.h"

#include <string.h>

Order order_api_check(lua_State *lua, int table)
{
    Vm *vm = vm_of(lua);
    Order order = {.kind = ORDER_BY_SLOT};
    if (lua_getfield(lua, table, "order_by") != LUA_TNIL) {
        const char *name = argument_check_string(
            lua, -1, "'order_by'", "a field such as \"Position.y\", \"parents\" or \"random\"");
        if (!field_names_find_order(&vm->definition->catalog, name, &order, error_message(vm))) {
            vm->met_unknown_name = true;
            error_raise_message(lua);
        }
    }
    lua_pop(lua, 1);
    return order;
}

int order_api_each(lua_State *lua)
{
    static const char *const keys[] = {"order_by"};
    Vm *vm = vm_of(lua);
    argument_check_no_surplus(lua, 3, "world:each(aspect, options)");
    argument_check_keys(lua, 3, "the second argument of world:each", keys, COUNT_OF(keys));
    Order order = order_api_check(lua, 3);
    Aspect aspect = aspect_api_check(lua, 2, "each");
    error_check_memory(lua, query_snapshot(vm->store, aspect, NULL, &vm->matches));
    Cursor cursor = cursor_over(vm->store, aspect, vm->matches.items, vm->matches.count);
    error_check_memory(lua, order_list(&vm->ordered, &cursor, order, vm_random(vm)));

    const Matches no_words = {0};
    size_t size = world_api_loop_size(aspect, &no_words);
    uint32_t count = vm->ordered.slots.count;
    MatchLoop *loop = lua_newuserdatauv(lua, size + sizeof(Sequence) + count * sizeof(uint32_t), 0);
    world_api_start_loop(vm, loop, aspect, &no_words);
    Sequence *sequence = (Sequence *)((char *)loop + size);
    *sequence = (Sequence){.slots = (const uint32_t *)(sequence + 1), .count = count};
    if (count > 0) {
        memcpy(sequence + 1, vm->ordered.slots.items, count * sizeof(uint32_t));
    }
    loop->cursor.sequence = sequence;
    lua_pushcclosure(lua, world_api_next_match, 1);
    return 1;
}
