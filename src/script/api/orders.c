#include "script/api/orders.h"

#include "base/suggest.h"
#include "script/api/aspects.h"
#include "script/api/field_names.h"
#include "script/api/world.h"
#include "script/arguments.h"
#include "script/errors.h"

#include <string.h>

static Order order_named(lua_State *lua, const char *name)
{
    static const char *const words[] = {"parents", "random"};
    if (strcmp(name, "parents") == 0) {
        return (Order){.kind = ORDER_BY_DEPTH};
    }
    if (strcmp(name, "random") == 0) {
        return (Order){.kind = ORDER_AT_RANDOM};
    }
    Suggestion suggestion = suggestion_for(name);
    suggestion_offer_all(&suggestion, words, COUNT_OF(words));
    if (suggestion.nearest && !strchr(name, '.') && (name[0] < 'A' || name[0] > 'Z')) {
        error_raise(lua, "order_by can't take '%s'%s", name, suggestion_hint(&suggestion));
    }
    bool descends = name[0] == '-';
    return (Order){ORDER_BY_FIELD, descends,
                   field_names_check(lua, &FIELD_FOR_ORDER_BY, name + descends)};
}

Order order_api_check(lua_State *lua, int table)
{
    Order order = {.kind = ORDER_BY_SLOT};
    if (lua_getfield(lua, table, "order_by") != LUA_TNIL) {
        order = order_named(lua, argument_check_string(
                                     lua, -1, "'order_by'",
                                     "a field such as \"Position.y\", \"parents\" or \"random\""));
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
