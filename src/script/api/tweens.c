#include "script/api/tweens.h"

#include "base/suggest.h"
#include "instance/link_scope.h"
#include "script/api/field_arguments.h"
#include "script/api/marshal.h"
#include "script/arguments.h"
#include "script/errors.h"

#include <math.h>
#include <string.h>

enum {
    AT_FIELD = 2,
    AT_GOAL,
    AT_SECONDS,
    AT_OPTIONS,
};

static int64_t check_ticks(lua_State *lua, int index, const char *what, const char *expected)
{
    double seconds = lua_tonumber(lua, index);
    if (lua_type(lua, index) != LUA_TNUMBER || !isfinite(seconds) || seconds < 0) {
        argument_error(lua, index, what, expected);
    }
    return clock_ticks_in(&vm_of(lua)->instance->ecs.clock, seconds);
}

static Value check_goal(lua_State *lua, FieldRef ref)
{
    const Field *field = field_ref_declaration(ref);
    FieldPath field_path = {&(FieldPath){.name = ref.schema->name}, field->name, 0};
    Value goal;
    if (!marshal_from_lua(vm_of(lua), AT_GOAL, field->type, NULL, &(ConvertOptions){0}, &field_path,
                          &goal)) {
        error_raise_message(lua);
    }
    if (kind_is_real(field->type->kind) && !isfinite(goal.real)) {
        argument_error(lua, AT_GOAL, "tween", "a finite number to move to");
    }
    return goal;
}

static Ease check_ease(lua_State *lua, int index)
{
    const char *name = argument_check_string(lua, index, "'ease'", "a name such as \"out\"");
    for (Ease ease = 0; ease < EASE_COUNT; ease++) {
        if (strcmp(name, EASE_NAMES[ease]) == 0) {
            return ease;
        }
    }
    Suggestion suggestion = suggestion_for(name);
    suggestion_offer_all(&suggestion, EASE_NAMES, EASE_COUNT);
    error_raise(lua, "unknown ease '%s'%s", name,
                suggestion.nearest ? suggestion_hint(&suggestion)
                                   : "; choose from linear, in, out, in_out");
}

/* Raw, so that no script runs between the checks and the start. */
static bool push_option(lua_State *lua, const char *key)
{
    lua_pushstring(lua, key);
    return lua_rawget(lua, AT_OPTIONS) != LUA_TNIL;
}

/* Returns the type of the event to send, or NULL. */
static const Schema *check_options(lua_State *lua, Tween *tween)
{
    static const char *const keys[] = {"ease", "delay", "on_done", "while_paused"};
    if (lua_isnil(lua, AT_OPTIONS)) {
        return NULL;
    }
    if (!lua_istable(lua, AT_OPTIONS)) {
        argument_error(lua, AT_OPTIONS, "tween", "a table of options, such as {ease = \"out\"}");
    }
    argument_check_keys(lua, AT_OPTIONS, "a tween", keys, COUNT_OF(keys));
    if (push_option(lua, "ease")) {
        tween->ease = check_ease(lua, -1);
    }
    if (push_option(lua, "delay")) {
        tween->delay = check_ticks(lua, -1, "'delay'", "zero or more seconds");
    }
    if (push_option(lua, "while_paused") && !lua_isboolean(lua, -1)) {
        argument_error(lua, -1, "'while_paused'", "true or false");
    }
    tween->while_paused = lua_toboolean(lua, -1);
    if (!push_option(lua, "on_done")) {
        return NULL;
    }
    return api_names_check_schema(lua, -1, SCHEMA_EVENT, "'on_done'");
}

static Event *create_event(lua_State *lua, const Schema *schema, Entity target)
{
    Instance *instance = vm_of(lua)->instance;
    LinkScope scope;
    Value payload;
    error_check_memory(lua,
                       value_default(instance->memory, &schema->record,
                                     link_scope_init(&scope, instance, RESOURCE_SLOT), &payload));
    Event *event = event_create(instance->memory, schema, target, payload);
    error_check_memory(lua, event != NULL);
    return event;
}

int tween_api_call(lua_State *lua, Entity entity)
{
    argument_check_no_surplus(lua, AT_OPTIONS, "tween(field, to, seconds, options)");
    World *world = &vm_world_to_change(lua)->ecs;
    const FieldDemand *demand = entity != 0 ? &FIELD_FOR_ENTITY_TWEEN : &FIELD_FOR_WORLD_TWEEN;
    Tween tween = {.entity = entity, .field = field_argument_check(lua, demand, AT_FIELD)};
    bool is_alive = entity == 0 || store_alive(&world->store, entity);
    if (lua_gettop(lua) == AT_FIELD) {
        if (is_alive) {
            tweens_cancel(&world->tweens, entity, tween.field);
        }
        return 0;
    }
    if (!is_alive) {
        error_raise(lua, "can't tween '%s' of an entity that has been destroyed",
                    lua_tostring(lua, AT_FIELD));
    }
    if (!pool_has(store_pool(&world->store, tween.field.schema), entity_slot(entity))) {
        error_raise(lua, "can't tween '%s': this entity has no %s", lua_tostring(lua, AT_FIELD),
                    tween.field.schema->name);
    }
    lua_settop(lua, AT_OPTIONS);
    tween.to = check_goal(lua, tween.field);
    int64_t ticks = check_ticks(lua, AT_SECONDS, "tween", "a length of zero or more seconds");
    tween.duration = ticks > 0 ? ticks : 1;
    const Schema *on_done = check_options(lua, &tween);
    if (on_done) {
        tween.on_done = create_event(lua, on_done, entity);
    }
    error_check_memory(lua, tweens_start(&world->tweens, world->store.memory, tween));
    return 0;
}
