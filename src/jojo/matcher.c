/* The functions by which jojo.lua uses a store of tags. */
#include "jojo/matcher.h"

#include "ecs/query.h"

#include <lauxlib.h>

static const char MATCHER[] = "jojo matcher";
static const char TEST[] = "jojo test";

typedef struct Matcher {
    Memory memory;
    Store store;
    ARRAY(Schema *) tags;
    uint32_t pool_capacity;
} Matcher;

typedef struct Test {
    Aspect aspect;
    AspectStep steps[];
} Test;

static void need_memory(lua_State *lua, bool granted)
{
    if (!granted) {
        luaL_error(lua, "not enough memory");
    }
}

static Matcher *check_matcher(lua_State *lua)
{
    Matcher *matcher = luaL_checkudata(lua, 1, MATCHER);
    /* Another object's finalizer can still reach a world after this one's has run. */
    if (!matcher->store.memory) {
        luaL_error(lua, "this world has been collected");
    }
    return matcher;
}

static uint32_t check_slot(lua_State *lua, const Matcher *matcher)
{
    lua_Integer slot = luaL_checkinteger(lua, 2);
    bool alive =
        slot > 0 && slot <= SLOT_MASK && bitset_has(&matcher->store.entities.alive, (uint32_t)slot);
    luaL_argcheck(lua, alive, 2, "no entity has this slot");
    return (uint32_t)slot;
}

static int new_matcher(lua_State *lua)
{
    static const Catalog empty = {0};
    Matcher *matcher = lua_newuserdatauv(lua, sizeof *matcher, 0);
    *matcher = (Matcher){0};
    luaL_setmetatable(lua, MATCHER);
    need_memory(lua, store_init(&matcher->store, &matcher->memory, &empty));
    return 1;
}

static int free_matcher(lua_State *lua)
{
    Matcher *matcher = luaL_checkudata(lua, 1, MATCHER);
    store_free(&matcher->store);
    for (uint32_t i = 0; i < matcher->tags.count; i++) {
        mem_free(matcher->tags.items[i]);
    }
    mem_free(matcher->tags.items);
    *matcher = (Matcher){0};
    return 0;
}

/* A scene knows its components beforehand, but keys arrive with each new system. Nothing points
 * at a matcher's pools, so they may move. */
static bool add_tag_set(Matcher *matcher)
{
    Store *store = &matcher->store;
    uint32_t index = store->component_count;
    if (!ARRAY_RESERVE(store->memory, matcher->tags, index + 1) ||
        (index == matcher->pool_capacity &&
         !mem_grow(store->memory, &store->components, &matcher->pool_capacity, index + 1,
                   sizeof(Pool)))) {
        return false;
    }
    Schema *tag = mem_zeroed(store->memory, 1, sizeof *tag);
    if (!tag || !pool_init(&store->components[index], store->memory, tag)) {
        mem_free(tag);
        return false;
    }
    tag->index = index;
    matcher->tags.items[matcher->tags.count++] = tag;
    store->component_count++;
    return true;
}

static bool set_tag(Matcher *matcher, uint32_t slot, uint32_t component, bool present)
{
    Store *store = &matcher->store;
    while (component >= store->component_count) {
        if (!add_tag_set(matcher)) {
            return false;
        }
    }
    Pool *pool = &store->components[component];
    if (pool_has(pool, slot) == present) {
        return true;
    }
    if (present) {
        return store_add(store, pool, slot) != NOT_FOUND;
    }
    return store_remove(store, pool, slot);
}

/* The entity is argument 3 and the keys are argument 4. This may run an __index metamethod. */
static bool has_key(lua_State *lua, uint32_t component)
{
    lua_rawgeti(lua, 4, (lua_Integer)component + 1);
    bool present = lua_gettable(lua, 3) != LUA_TNIL;
    lua_pop(lua, 1);
    return present;
}

static int create(lua_State *lua)
{
    Store *store = &check_matcher(lua)->store;
    if (entities_full(&store->entities)) {
        return luaL_error(lua, "a world holds at most %d entities", MAX_ENTITIES);
    }
    Entity entity = entities_create(&store->entities, store->memory);
    need_memory(lua, entity != 0);
    lua_pushinteger(lua, entity_slot(entity));
    return 1;
}

static int destroy(lua_State *lua)
{
    Matcher *matcher = check_matcher(lua);
    need_memory(lua, store_destroy(&matcher->store, check_slot(lua, matcher)));
    return 0;
}

static int settle(lua_State *lua)
{
    store_end_tick(&check_matcher(lua)->store);
    return 0;
}

static int read_keys(lua_State *lua)
{
    Matcher *matcher = check_matcher(lua);
    uint32_t slot = check_slot(lua, matcher);
    luaL_checktype(lua, 4, LUA_TTABLE);
    uint32_t count = (uint32_t)lua_rawlen(lua, 4);
    for (uint32_t component = 0; component < count; component++) {
        need_memory(lua, set_tag(matcher, slot, component, has_key(lua, component)));
    }
    return 0;
}

static int passes(lua_State *lua)
{
    const Matcher *matcher = check_matcher(lua);
    uint32_t slot = check_slot(lua, matcher);
    const Test *test = luaL_checkudata(lua, 3, TEST);
    lua_pushboolean(lua, query_matches(&matcher->store, test->aspect, slot));
    return 1;
}

/* Every key is read before any tag is set, because an __index may test another table in the
 * same slot. */
static int read_and_test(lua_State *lua)
{
    Matcher *matcher = check_matcher(lua);
    uint32_t slot = check_slot(lua, matcher);
    luaL_checktype(lua, 4, LUA_TTABLE);
    Aspect aspect = ((const Test *)luaL_checkudata(lua, 5, TEST))->aspect;
    uint64_t words[MAX_ASPECT_STEPS / 64] = {0};
    Bitset present = {words, COUNT_OF(words)};
    for (uint32_t i = 0; i < aspect.count; i++) {
        AspectStep step = aspect.steps[i];
        if (aspect_step_has_component(step) && has_key(lua, step.component)) {
            bitset_add(&present, i);
        }
    }
    for (uint32_t i = 0; i < aspect.count; i++) {
        AspectStep step = aspect.steps[i];
        if (aspect_step_has_component(step)) {
            need_memory(lua, set_tag(matcher, slot, step.component, bitset_has(&present, i)));
        }
    }
    lua_pushboolean(lua, query_matches(&matcher->store, aspect, slot));
    return 1;
}

static Test *push_test(lua_State *lua, size_t steps)
{
    luaL_argcheck(lua, steps <= MAX_ASPECT_STEPS, 1, "too many steps");
    Test *test = lua_newuserdatauv(lua, sizeof *test + steps * sizeof(AspectStep), 0);
    luaL_setmetatable(lua, TEST);
    return test;
}

/* The result lives in a userdata that is left on the stack. */
static ComponentList check_tags(lua_State *lua, int argument)
{
    luaL_checktype(lua, argument, LUA_TTABLE);
    uint32_t count = (uint32_t)lua_rawlen(lua, argument);
    uint32_t *components = lua_newuserdatauv(lua, count * sizeof *components, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(lua, argument, (lua_Integer)i + 1);
        components[i] = (uint32_t)lua_tointeger(lua, -1) - 1;
        lua_pop(lua, 1);
    }
    return (ComponentList){components, count};
}

static int test_of_lists(lua_State *lua)
{
    ComponentList all = check_tags(lua, 1);
    ComponentList none = check_tags(lua, 2);
    ComponentList any = check_tags(lua, 3);
    Test *test = push_test(lua, (size_t)all.count + none.count + any.count + 1);
    test->aspect = aspect_of_lists(test->steps, all, none, any);
    return 1;
}

static int test_of_nothing(lua_State *lua)
{
    Test *test = push_test(lua, 1);
    test->steps[0] = (AspectStep){ASPECT_NOTHING, 0};
    test->aspect = (Aspect){test->steps, 1};
    return 1;
}

static int test_of_both(lua_State *lua)
{
    const Test *a = luaL_checkudata(lua, 1, TEST);
    const Test *b = luaL_checkudata(lua, 2, TEST);
    Test *test = push_test(lua, (size_t)a->aspect.count + b->aspect.count + 1);
    test->aspect = aspect_combine(test->steps, ASPECT_AND, a->aspect, b->aspect);
    return 1;
}

void matcher_push_functions(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"new_matcher", new_matcher},
        {"create", create},
        {"destroy", destroy},
        {"settle", settle},
        {"read_keys", read_keys},
        {"passes", passes},
        {"read_and_test", read_and_test},
        {"test_of_lists", test_of_lists},
        {"test_of_nothing", test_of_nothing},
        {"test_of_both", test_of_both},
        {NULL, NULL},
    };
    luaL_newmetatable(lua, TEST);
    luaL_newmetatable(lua, MATCHER);
    lua_pushcfunction(lua, free_matcher);
    lua_setfield(lua, -2, "__gc");
    lua_pop(lua, 2);
    luaL_newlib(lua, functions);
    lua_pushinteger(lua, MAX_ASPECT_STEPS);
    lua_setfield(lua, -2, "MAX_STEPS");
}
