/* The direct paths of world:spawn and e:add. Every given field is converted before the world is
 * touched, so that a call can still be declined at its last field. */
#include "instance/spawn.h"
#include "module/module.h"
#include "script/api/direct_entities.h"

enum {
    MOST_COMPONENTS = 16,
    MOST_FIELDS = 64,
    MOST_PARAMS = 8,
};

typedef struct GivenField {
    const Pool *pool;
    uint32_t field;
    Value value;
} GivenField;

typedef struct Plan {
    const Blueprint *blueprint; /* The entity's, and which copy of it. */
    uint32_t copy;
    uint32_t slot; /* Zero if it is yet to be spawned. */
    bool meets_link;
    uint32_t pool_count;
    uint32_t field_count;
    uint32_t param_count;
    uint32_t parent;
    GivenParam params[MOST_PARAMS]; /* They own nothing. */
    Pool *pools[MOST_COMPONENTS];
    GivenField fields[MOST_FIELDS];
} Plan;

/* Leaves the arrays as they are, which is most of a plan. */
static void start_plan(Plan *plan, const Blueprint *blueprint, uint32_t copy, uint32_t slot)
{
    plan->blueprint = blueprint;
    plan->copy = copy;
    plan->slot = slot;
    plan->meets_link = false;
    plan->pool_count = plan->field_count = plan->param_count = plan->parent = 0;
}

static bool abandon(const Plan *plan)
{
    for (uint32_t i = 0; i < plan->field_count; i++) {
        const GivenField *given = &plan->fields[i];
        value_release(given->pool->columns[given->field].type, given->value);
    }
    return false;
}

/* A link in a default may name the entity's children, which don't exist yet. */
static Entity refuse_link(void *context, const Link *link)
{
    (void)link;
    ((Plan *)context)->meets_link = true;
    return 0;
}

/* What a record holds before the given fields go into it. */
static bool find_base(const Plan *plan, const Pool *pool, uint32_t field, Value *out)
{
    if (pool_has(pool, plan->slot)) {
        *out = pool_get(pool, plan->slot, field);
        return true;
    }
    const ComponentInit *component = blueprint_find_component(plan->blueprint, pool->schema);
    *out =
        (component ? component_init_values(component, plan->copy) : pool->schema->defaults)[field];
    /* A literal with no links is a value as it stands. */
    return !(component ? component->recipes : pool->schema->recipes) &&
           !literal_has_links(pool->columns[field].type, *out);
}

static bool plan_field(Vm *vm, Plan *plan, const Pool *pool, uint32_t field, const LuaValue *value)
{
    const Type *type = pool->columns[field].type;
    const ConvertOptions options = {true, &(LinkResolver){refuse_link, plan}};
    Value base = {0};
    Value converted;
    if (plan->field_count == MOST_FIELDS ||
        (type->kind == KIND_RECORD && !find_base(plan, pool, field, &base)) ||
        !direct_from_lua(vm, value, type, &base, &options, &converted)) {
        return false;
    }
    plan->fields[plan->field_count++] = (GivenField){pool, field, converted};
    return !plan->meets_link;
}

static bool plan_table(Vm *vm, Plan *plan, const SchemaBinding *binding, const LuaTable *table)
{
    for (uint32_t i = 0, count = layout_node_count(table); i < count; i++) {
        const LuaNode *node = &table->nodes[i];
        if (direct_node_is_empty(node)) {
            continue;
        }
        uint32_t field = api_names_find_field(binding, direct_node_key(node).string);
        if (node->key_tag != TAG_SHORT_STRING || field == NOT_FOUND ||
            !plan_field(vm, plan, binding->pool, field, (const LuaValue *)node)) {
            return false;
        }
    }
    return true;
}

/* From another entity's component of the same type, as in {Position = e.Position}. */
static bool plan_copy(const Vm *vm, Plan *plan, const SchemaBinding *binding, uint64_t handle)
{
    const Pool *pool = binding->pool;
    if (handle_binding(vm, handle) != binding || !handle_is_present(vm, binding, handle) ||
        pool->owns_memory || plan->field_count + pool->column_count > MOST_FIELDS) {
        return false;
    }
    for (uint32_t field = 0; field < pool->column_count; field++) {
        Value value = pool_get(pool, entity_slot(handle), field);
        if (!value_in_range(pool->columns[field].type, value)) {
            return false;
        }
        plan->fields[plan->field_count++] = (GivenField){pool, field, value};
    }
    return true;
}

static bool plan_component(Vm *vm, Plan *plan, const LuaValue *name, const LuaValue *fields)
{
    const SchemaBinding *binding =
        &vm->bindings[SCHEMA_COMPONENT].items[direct_key(&vm->entity_keys, name)->number];
    /* A default's formula might fail after the entity is made. */
    if (!binding->pool || binding->schema->recipes || plan->pool_count == MOST_COMPONENTS) {
        return false;
    }
    plan->pools[plan->pool_count++] = binding->pool;
    if (fields->tag == TAG_HANDLE) {
        return plan_copy(vm, plan, binding, fields->bits);
    }
    return direct_is_keyed_table(fields) && plan_table(vm, plan, binding, fields->table);
}

static bool spells(const LuaValue *name, const char *word)
{
    return name->tag == TAG_SHORT_STRING && strcmp(name->string->bytes, word) == 0;
}

/* Numbers and bools only. */
static bool plan_params(Vm *vm, Plan *plan, const LuaValue *with)
{
    const ComponentInit *params = plan->blueprint ? plan->blueprint->params : NULL;
    if (!params || !direct_is_keyed_table(with)) {
        return false;
    }
    const Type *record = &params->schema->record;
    for (uint32_t i = 0, count = layout_node_count(with->table); i < count; i++) {
        const LuaNode *node = &with->table->nodes[i];
        if (direct_node_is_empty(node)) {
            continue;
        }
        const LuaString *name = direct_node_key(node).string;
        uint32_t index = node->key_tag == TAG_SHORT_STRING
                             ? type_find_field(record, name->bytes, name->short_length)
                             : NOT_FOUND;
        if (index == NOT_FOUND || plan->param_count == MOST_PARAMS ||
            record->fields[index].type->kind > KIND_F32) {
            return false;
        }
        GivenParam *given = &plan->params[plan->param_count++];
        given->index = index;
        if (!direct_from_lua(vm, (const LuaValue *)node, record->fields[index].type, NULL,
                             &(ConvertOptions){.checks_range = true}, &given->value)) {
            return false;
        }
    }
    return true;
}

static bool plan_entry(Vm *vm, Plan *plan, const LuaValue *name, const LuaValue *value)
{
    if (direct_key(&vm->entity_keys, name)->number != 0) {
        return plan_component(vm, plan, name, value);
    }
    if (spells(name, "parent")) {
        plan->parent = entity_slot(direct_entity(value));
        return store_alive(vm->store, direct_entity(value));
    }
    return spells(name, "with") && plan_params(vm, plan, value);
}

static bool plan_components(Vm *vm, Plan *plan, const LuaValue *components)
{
    if (!direct_is_keyed_table(components)) {
        return false;
    }
    for (uint32_t i = 0, count = layout_node_count(components->table); i < count; i++) {
        const LuaNode *node = &components->table->nodes[i];
        LuaValue name = direct_node_key(node);
        if (!direct_node_is_empty(node) && !plan_entry(vm, plan, &name, (const LuaValue *)node)) {
            return false;
        }
    }
    return true;
}

static inline bool add_if_lacking(const Vm *vm, Pool *pool, uint32_t slot)
{
    return pool_has(pool, slot) || spawn_component(vm->instance, slot, pool) != NOT_FOUND;
}

/* If memory runs out, no field is set and the plan is abandoned. */
static bool carry_out(const Vm *vm, const Plan *plan, uint32_t slot)
{
    for (uint32_t i = 0; i < plan->pool_count; i++) {
        if (!add_if_lacking(vm, plan->pools[i], slot)) {
            return abandon(plan);
        }
    }
    for (uint32_t i = 0; i < plan->field_count; i++) {
        const GivenField *given = &plan->fields[i];
        marshal_set_given_field(vm->store, given->pool, slot, given->field, given->value);
    }
    return true;
}

static NOINLINE bool add_with_fields(Vm *vm, uint32_t slot, const LuaValue *name,
                                     const LuaValue *fields)
{
    Plan plan;
    start_plan(&plan, instance_origin(vm->instance, slot)->blueprint,
               vm->instance->spawn_records[slot].copy, slot);
    if (!plan_component(vm, &plan, name, fields)) {
        return abandon(&plan);
    }
    return carry_out(vm, &plan, slot);
}

bool direct_entity_add(Vm *vm, LuaValue *call, int count)
{
    if (count < 2 || count > 3 || !vm_may_change_at_once(vm) ||
        !store_alive(vm->store, direct_entity(&call[1]))) {
        return false;
    }
    uint32_t slot = entity_slot(call[1].bits);
    if (count == 3 && !layout_is_nil(&call[3])) {
        return add_with_fields(vm, slot, &call[2], &call[3]);
    }
    Pool *pool = direct_pool(vm, &call[2]);
    return pool && add_if_lacking(vm, pool, slot);
}

bool direct_world_spawn(Vm *vm, LuaValue *call, int count)
{
    if (count < 1 || count > 3 || vm->spawn_failed || !direct_is_world(vm, &call[1]) ||
        !vm_may_change_at_once(vm)) {
        return false;
    }
    const Prefab *prefab = count > 1 ? direct_prefab(vm, &call[2]) : NULL;
    int components = prefab ? 3 : 2;
    if (count > components || !spawn_is_possible(vm->instance, prefab, &vm->message)) {
        return false;
    }
    Plan plan;
    start_plan(&plan, prefab ? prefab->blueprint : NULL, 1, 0);
    if (count == components && !plan_components(vm, &plan, &call[components])) {
        return abandon(&plan);
    }
    Entity entity = spawn_prefab(vm->instance, prefab,
                                 (SpawnOptions){plan.params, plan.param_count, plan.parent});
    if (entity == 0) {
        vm->spawn_failed = prefab && prefab->blueprint->tree_varies;
        return abandon(&plan);
    }
    if (!carry_out(vm, &plan, entity_slot(entity))) {
        store_destroy(vm->store, entity_slot(entity));
        return false;
    }
    module_finish_spawn(vm->instance->modules, vm->instance->module_count, vm->store,
                        entity_slot(entity));
    direct_set_entity(call, entity);
    return true;
}
