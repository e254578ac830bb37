/* The arguments of `log_changes`. The runtime keeps the log, since that outlives every Lua state.
 */
#include "script/api/field_arguments.h"
#include "script/api/handles.h"
#include "script/arguments.h"
#include "script/console/console.h"
#include "script/errors.h"

static const FieldDemand OF_ENTITY = {"log_changes", SCHEMA_COMPONENT, true, NULL, NULL};
static const FieldDemand OF_RESOURCE = {"log_changes", SCHEMA_RESOURCE, true, NULL, NULL};

static FieldRef check_resource(lua_State *lua)
{
    FieldRef ref;
    argument_check_no_surplus(lua, 1, "log_changes(\"Resource.field\")");
    const char *name = lua_tostring(lua, 1);
    if (field_names_find(&vm_of(lua)->definition->catalog, &OF_ENTITY, name, &ref)) {
        error_raise(lua, "%s is a component, so say whose: log_changes(e, \"%s\")",
                    ref.schema->name, name);
    }
    return field_argument_check(lua, &OF_RESOURCE, 1);
}

int console_log_changes(lua_State *lua)
{
    const Store *store = &vm_world(lua)->ecs.store;
    const VmConfig *config = vm_of(lua)->config;
    Entity entity = handle_entity_at(lua, 1);
    FieldRef ref = {0};
    if (lua_type(lua, 1) == LUA_TSTRING) {
        ref = check_resource(lua);
    } else if (entity != 0) {
        argument_check_no_surplus(lua, 2, "log_changes(e, \"Component.field\")");
        ref = field_argument_check(lua, &OF_ENTITY, 2);
    } else if (lua_gettop(lua) > 0) {
        argument_error(lua, 1, "log_changes", "an entity, or the name of a resource's field");
    }
    if (entity != 0 && !store_alive(store, entity)) {
        error_raise(lua, "can't log the changes of an entity that has been destroyed");
    }
    error_check_memory(lua, config->log_changes(config->context, entity, ref));
    return 0;
}
