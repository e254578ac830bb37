/* A C system's turn. */
#include "runtime/host/callback.h"
#include "runtime/host/systems.h"

#include <inttypes.h>

const char HOST_OUT_OF_MEMORY[] = "out of memory";

static const char *visit_block(BoundSystem *system, Turn *turn)
{
    HostBlock *block = &system->block;
    for (uint32_t lane = 0; system->entities && lane < block->batch.count; lane++) {
        system->entities[lane].bits = store_entity(block->store, batch_slot(&block->batch, lane));
    }
    const tess_block shown = {.user = system->given->user,
                              .dt = turn->dt,
                              .count = block->batch.count,
                              .writes = block->cells,
                              .reads = (const void *const *)block->cells + block->write_count,
                              .entities = system->entities};
    system->world->host_api.block = block;
    const char *failure = system->given->each(system->world, &shown);
    system->world->host_api.block = NULL;
    host_block_finish(block);
    turn->system->profile.visits += block->batch.count;
    /* cppcheck-suppress returnDanglingLifetime ; the text is the host's, not the block's */
    return failure;
}

/* Finding the matches costs a good share of what a simple system does with them, so they are kept
 * until the structure changes. An empty entity's spawn doesn't count as that, but a system with a
 * column can't match one. */
static bool find_matches(BoundSystem *system, const Store *store, Cursor *cursor)
{
    Matches *matches = &system->matches;
    if (system->matched_at != store->structure_version + 1 || system->block.column_count == 0) {
        if (!query_snapshot(store, system->spec.aspect, NULL, matches)) {
            return false;
        }
        system->matched_at = store->structure_version + 1;
    }
    *cursor = cursor_over(store, system->spec.aspect, matches->items, matches->count);
    return true;
}

static bool begin_each(BoundSystem *system, Turn *turn)
{
    const Store *store = &turn->world->store;
    if (system->spec.order.kind != ORDER_BY_SLOT) {
        return turn_begin_each(turn) &&
               ARRAY_RESERVE(store->memory, system->block.lanes, store->entities.slots.count);
    }
    if (system->spec.changed.count > 0) {
        return turn_begin_each(turn);
    }
    return find_matches(system, store, &turn->cursor);
}

/* For `changed`, as the block leaves them. */
static void remember_block(const HostBlock *block, ChangeFilter *filter)
{
    for (uint32_t lane = 0; lane < block->batch.count; lane++) {
        uint32_t slot = batch_slot(&block->batch, lane);
        if (bitset_has(&block->store->entities.alive, slot)) {
            change_filter_remember(filter, slot);
        }
    }
}

static const char *visit_matches(BoundSystem *system, Turn *turn)
{
    HostBlock *block = &system->block;
    bool filters = system->spec.changed.count > 0;
    if (!begin_each(system, turn)) {
        return HOST_OUT_OF_MEMORY;
    }
    while (host_block_take(block, &turn->cursor)) {
        const char *failure = visit_block(system, turn);
        if (failure || block->invalid) {
            return failure;
        }
        if (filters) {
            remember_block(block, &turn->system->filter);
        }
    }
    return filters && !turn_end_each(turn) ? HOST_OUT_OF_MEMORY : NULL;
}

/* Returns why it failed, or NULL. */
static const char *take_turn(BoundSystem *system, Turn *turn)
{
    const tess_system *given = system->given;
    const char *failure = host_systems_give_notices(system, turn);
    if (!failure && given->update) {
        failure = given->update(system->world, &(tess_block){.user = given->user, .dt = turn->dt});
    }
    if (!failure && given->each) {
        failure = visit_matches(system, turn);
    }
    return failure;
}

static void explain_invalid(const HostBlock *block, Buffer *out)
{
    const Schema *schema = block->store->components[block->invalid->component].schema;
    const Field *field = &schema->record.fields[block->invalid->field];
    buffer_format(out, "%s.%s was given %s", schema->name, field->name,
                  field->type->kind == KIND_ENUM
                      ? "a number that is none of its values, and has its first instead"
                      : "an entity that never existed, and has none instead");
}

bool host_systems_run(void *context, Turn *turn)
{
    BoundSystem *system = context;
    tess_world *world = system->world;
    system->block.store = &turn->world->store;
    system->block.lends = true;
    system->block.invalid = NULL;
    callback_begin(world, system->spec.phase == PHASE_DRAW);
    const char *failure = take_turn(system, turn);
    callback_end(world);
    if (!failure && !system->block.invalid) {
        return true;
    }
    if (failure == HOST_OUT_OF_MEMORY) {
        return diag_out_of_memory(&world->diagnostics);
    }
    Buffer why = {.memory = &world->memory};
    if (failure) {
        callback_explain(failure, &why);
    } else {
        explain_invalid(&system->block, &why);
    }
    diag_error(&world->diagnostics, (SourceLoc){0}, "%s\n  in C system '%s', tick %" PRId64,
               buffer_string(&why), system->spec.name, turn->world->clock.tick);
    buffer_free(&why);
    return false;
}
