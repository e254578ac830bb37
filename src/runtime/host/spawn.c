/* The public calls that spawn. */
#include "instance/spawn.h"

#include "module/module.h"
#include "runtime/host/block.h"
#include "runtime/host/guards.h"
#include "runtime/host/ids.h"
#include "runtime/host/values.h"

static COLD tess_status fail_spawn(tess_world *world, const Prefab *prefab)
{
    const Instance *instance = world->current.instance;
    Buffer *error = runtime_error_begin(world);
    if (spawn_is_possible(instance, prefab, error) && !derive_explain_failure(instance, error)) {
        return guard_fail_out_of_memory(world);
    }
    return runtime_error_end(world, TESS_ERROR);
}

static ALWAYS_INLINE tess_status spawn(tess_world *world, const Prefab *prefab,
                                       SpawnOptions options, tess_entity *out)
{
    Instance *instance = world->current.instance;
    HostBlock *block = world->host_api.block;
    if (!spawn_is_possible(instance, prefab, &world->error)) {
        return fail_spawn(world, prefab);
    }
    if (block && prefab &&
        !host_block_expect_rows(block, prefab->blueprint->size_varies ? MAX_ENTITIES
                                                                      : prefab->blueprint->size)) {
        return guard_fail_out_of_memory(world);
    }
    /* The modules place a child by where its parent is. */
    if (block && options.parent != 0) {
        host_block_put_all(block);
    }
    Entity entity = spawn_prefab(instance, prefab, options);
    if (entity == 0) {
        return fail_spawn(world, prefab);
    }
    module_finish_spawn(instance->modules, instance->module_count, &instance->ecs.store,
                        entity_slot(entity));
    if (out) {
        out->bits = entity;
    }
    return TESS_OK;
}

/* As in Lua, a record's other fields are the parameter's own. One with links holds literals that
 * aren't values, so it takes its type's defaults. */
static tess_status convert_param(tess_world *world, const ComponentInit *params, tess_value with,
                                 uint32_t entry, GivenParam *out)
{
    const Type *record = &params->schema->record;
    tess_status status = values_field_of_entry(world, record, NULL, with, entry, &out->index);
    if (status != TESS_OK) {
        return status;
    }
    const Field *field = &record->fields[out->index];
    bool merges = field->type->kind == KIND_RECORD && !field->type->holds_entities;
    Destination to = {field->type, &(FieldPath){&(FieldPath){.name = "with"}, field->name, 0},
                      merges ? &params->values[out->index] : NULL, true};
    return values_from_host(world, to, with.entries[entry].value, &out->value);
}

/* Formulas take them in their declared order. */
static void insert_in_order(GivenParam *given, uint32_t count, GivenParam param)
{
    for (; count > 0 && given[count - 1].index > param.index; count--) {
        given[count] = given[count - 1];
    }
    given[count] = param;
}

static tess_status spawn_with_params(tess_world *world, const Prefab *prefab, SpawnOptions options,
                                     tess_value with, tess_entity *out)
{
    const ComponentInit *params = prefab ? prefab->blueprint->params : NULL;
    if (!params) {
        return runtime_fail(world, TESS_NOT_FOUND,
                            "%s has no parameters; a prefab declares them under 'params'",
                            prefab ? prefab->name : "an entity with no prefab");
    }
    const Type *record = &params->schema->record;
    GivenParam *given = mem_zeroed(&world->memory, record->count, sizeof *given);
    if (!given) {
        return guard_fail_out_of_memory(world);
    }
    options.given = given;
    tess_status status = TESS_OK;
    for (uint32_t i = 0; i < with.length && status == TESS_OK; i++) {
        GivenParam param;
        status = convert_param(world, params, with, i, &param);
        if (status == TESS_OK) {
            insert_in_order(given, options.given_count++, param);
        }
    }
    if (status == TESS_OK) {
        status = spawn(world, prefab, options, out);
    }
    for (uint32_t i = 0; i < options.given_count; i++) {
        value_release(record->fields[given[i].index].type, given[i].value);
    }
    mem_free(given);
    return status;
}

/* The checks that both calls begin with. *chosen is NULL for an empty entity. */
static ALWAYS_INLINE tess_status begin(tess_world *world, tess_id prefab, const Prefab **chosen,
                                       tess_entity *out)
{
    if (out) {
        *out = (tess_entity){0};
    }
    if (!guard_allows(world, MAY_WRITE)) {
        return guard_fail_access(world, true);
    }
    const ResolvedId *resolved = ids_get(world, prefab);
    *chosen = resolved ? resolved->prefab : NULL;
    if (!*chosen && prefab.bits != 0) {
        return guard_fail_id(world, prefab, ids_is(world, prefab, TESS_PREFAB, false), "a prefab");
    }
    return TESS_OK;
}

tess_status tess_spawn_with(tess_world *world, tess_id prefab, tess_entity parent, tess_value with,
                            tess_entity *out)
{
    const Prefab *chosen = NULL;
    tess_status status = begin(world, prefab, &chosen, out);
    if (status != TESS_OK) {
        return status;
    }
    if (parent.bits != 0 && !store_alive(runtime_store(world), parent.bits)) {
        return guard_fail_entity(world, parent);
    }
    SpawnOptions options = {.parent = entity_slot(parent.bits)};
    if (with.type == TESS_NIL || (with.type == TESS_MAP && with.length == 0)) {
        return spawn(world, chosen, options, out);
    }
    if (with.type != TESS_MAP) {
        return runtime_fail(world, TESS_WRONG_TYPE, "'with' is a TESS_MAP of parameters, or zero");
    }
    status = values_check_items(world, with);
    return status == TESS_OK ? spawn_with_params(world, chosen, options, with, out) : status;
}

tess_status tess_spawn(tess_world *world, tess_id prefab, tess_entity *out)
{
    const Prefab *chosen = NULL;
    tess_status status = begin(world, prefab, &chosen, out);
    return status == TESS_OK ? spawn(world, chosen, (SpawnOptions){0}, out) : status;
}
