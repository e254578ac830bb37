/* Runs the steps of a reload. The first maps each old origin to its place in the new definition. */
#include "reload/migration.h"

#include "instance/origins.h"
#include "scene/formulas/recipe.h"
#include "scene/read/body.h"

#include <string.h>

/* Whether all that isn't the prefab's is written in the body of one of the scene's entities. */
static bool is_written_in_scene(const Blueprint *blueprint)
{
    const Layer *first = blueprint->layers;
    while (first && first->earlier) {
        first = first->earlier;
    }
    return first && first->body->pins;
}

void migration_write_label(const Migration *migration, uint32_t origin, bool by_path, Buffer *out)
{
    const Origin *place = &migration->old->origins.items[origin];
    OriginMapping mapping = migration->mappings[origin];
    const Origin *next = &migration->next->origins.items[mapping.origin];
    if (!by_path && mapping.change == ORIGIN_EDITED && next->prefab && place->prefab &&
        strcmp(next->prefab, place->prefab) == 0 && is_written_in_scene(next->blueprint)) {
        buffer_add(out, next->prefab);
    } else if (place->parent > ORIGIN_SCENE) {
        migration_write_label(migration, place->parent, by_path, out);
        buffer_format(out, "/%s", origin_step(migration->next, mapping.origin));
    } else if (place->name) {
        buffer_add(out, next->name);
    }
}

/* Two links are never equal as literals, so whatever has one gets a closer look. */
static bool says_the_same(const Migration *migration, const ComponentInit *old,
                          const ComponentInit *next)
{
    const Schema *schema = old->schema;
    if (migration->successors[schema->kind][schema->index] != next->schema ||
        migration->redeclared[schema->kind][schema->index] || old->copies != next->copies ||
        !old->pinned != !next->pinned) {
        return false;
    }
    uint32_t width = schema->record.count;
    for (size_t i = 0; i < (size_t)width * (old->copies > 0 ? old->copies : 1); i++) {
        uint32_t field = (uint32_t)(i < width ? i : i % width);
        if ((old->values[i].integer != next->values[i].integer &&
             !value_equal(schema->record.fields[field].type, old->values[i], next->values[i])) ||
            (old->pinned && old->pinned[field] != next->pinned[field])) {
            return false;
        }
    }
    return true;
}

static bool is_untouched(const Migration *migration, const Blueprint *old, const Blueprint *next)
{
    bool same = old->component_count == next->component_count &&
                old->child_count == next->child_count && old->disabled == next->disabled &&
                old->pins_enabled == next->pins_enabled;
    for (uint32_t i = 0; same && i < old->component_count; i++) {
        same = says_the_same(migration, &old->components[i], &next->components[i]);
    }
    for (uint32_t i = 0; same && i < old->child_count; i++) {
        same = old->children[i].count == next->children[i].count &&
               old->children[i].count_varies == next->children[i].count_varies &&
               blueprint_names_match(old->children[i].name, next->children[i].name);
    }
    return same;
}

static bool is_placed_alike(const ChildInit *old, const ChildInit *next)
{
    if (!old || !next) {
        return old == next;
    }
    if (old->placement && next->placement) {
        return old->placement->hash == next->placement->hash;
    }
    return !old->count_varies && !next->count_varies && old->count == next->count;
}

static void report_rename(Migration *migration, uint32_t origin, uint32_t next_origin)
{
    const char *old = migration->old->origins.items[origin].name;
    const Origin *next = &migration->next->origins.items[next_origin];
    if (!migration->report.silent && !blueprint_names_match(old, next->name)) {
        buffer_clear(&migration->text);
        buffer_format(&migration->text, "%s renamed from %s", next->name, old);
        report_line(&migration->report, &migration->text);
    }
}

static const ChildInit *find_successor(const Migration *migration, uint32_t origin,
                                       const Blueprint *holder)
{
    const Origin *old = &migration->old->origins.items[origin];
    const ChildInit *before = origin_child_init(migration->old, origin);
    if (before) {
        return blueprint_find_successor(migration->old->origins.items[old->parent].blueprint,
                                        holder, before);
    }
    const ChildInit *namesake = blueprint_find_child(holder, old->name, strlen(old->name));
    return namesake ? namesake : blueprint_find_former_child(holder, old->name, strlen(old->name));
}

static OriginMapping mapping_of(Migration *migration, uint32_t origin)
{
    OriginMapping *mapping = &migration->mappings[origin];
    if (mapping->change != ORIGIN_UNDECIDED) {
        return *mapping;
    }
    const Origin *old = &migration->old->origins.items[origin];
    OriginMapping parent = mapping_of(migration, old->parent);
    /* The children of what is dropped go with it, but one that play has moved elsewhere stays. */
    bool compares = old->blueprint && !migration->keep && parent.change == ORIGIN_EDITED;
    const Blueprint *holder = migration->next->origins.items[parent.origin].blueprint;
    const ChildInit *before = origin_child_init(migration->old, origin);
    const ChildInit *child = find_successor(migration, origin, holder);
    uint32_t next;
    if (child) {
        next = origin_for_child(migration->next, parent.origin, child);
    } else {
        next = origin_for_name(migration->next, parent.origin, old);
    }
    migration_require(migration, next != NOT_FOUND);
    report_rename(migration, origin, next);
    if (compares && old->parent != ORIGIN_NONE && !child) {
        *mapping = (OriginMapping){.change = ORIGIN_DROPPED, .origin = next};
        return *mapping;
    }
    const Blueprint *blueprint = migration->next->origins.items[next].blueprint;
    compares = compares && blueprint;
    bool untouched = compares && (!child || (before && before->count == child->count)) &&
                     is_untouched(migration, old->blueprint, blueprint);
    bool derives_alike = compares && parent.derives_alike && migration->old->deriver &&
                         is_placed_alike(before, child) &&
                         old->blueprint->disabled == blueprint->disabled &&
                         old->blueprint->recipes_hash == blueprint->recipes_hash;
    *mapping =
        (OriginMapping){compares ? ORIGIN_EDITED : ORIGIN_CARRIED, next, untouched, derives_alike};
    return *mapping;
}

static void warn_of_orphan(Migration *migration, const Origin *old)
{
    buffer_clear(&migration->text);
    buffer_format(&migration->text,
                  "the prefab %s was deleted, and no edit reaches its instances until it is back",
                  old->name);
    report_warning(&migration->report, &migration->text, OUTCOME_LIVE_ON);
}

static void migrate_entities(Migration *migration)
{
    const Store *old = &migration->old->ecs.store;
    Instance *next = migration->next;
    migration_require(migration,
                      entities_copy(&next->ecs.store.entities, next->memory, &old->entities));
    migration_require(migration,
                      hierarchy_copy(&next->ecs.store.hierarchy, next->memory, &old->hierarchy));
    migration_require(migration, instance_reserve_spawn_records(next, old->entities.slots.count));
    /* As a restore does. A slot that was emptied since the last tick may be taken. */
    entities_recycle(&next->ecs.store.entities);
    migration->mappings =
        ARENA_NEW(&migration->scratch, OriginMapping, migration->old->origins.count);
    migration->mappings[ORIGIN_NONE] = (OriginMapping){ORIGIN_EDITED, ORIGIN_NONE, true, true};
    migration->mappings[ORIGIN_SCENE] = (OriginMapping){
        migration->keep ? ORIGIN_CARRIED : ORIGIN_EDITED, ORIGIN_SCENE, false, true};
    uint32_t words = old->entities.alive.word_count;
    migration->affected = (Bitset){ARENA_NEW(&migration->scratch, uint64_t, words), words};
    bitset_add(&migration->affected, RESOURCE_SLOT);
    BITSET_EACH (slot, &old->entities.alive) {
        SpawnRecord spawned = migration->old->spawn_records[slot];
        OriginMapping mapping = migration->mappings[spawned.origin];
        if (mapping.change == ORIGIN_UNDECIDED) {
            mapping = mapping_of(migration, spawned.origin);
        }
        migration_require(migration, instance_record_spawn(
                                         next, slot, (SpawnRecord){mapping.origin, spawned.copy}));
        if (mapping.untouched) {
            continue;
        }
        bitset_add(&migration->affected, slot);
        const Origin *origin = instance_origin(migration->old, slot);
        if (mapping.change == ORIGIN_CARRIED && origin->parent == ORIGIN_NONE &&
            origin->blueprint) {
            warn_of_orphan(migration, origin);
        }
    }
}

static bool renames_prefabs(const Migration *migration)
{
    const Definition *next = migration->next->definition;
    for (uint32_t i = 0; next->former_prefabs.count > 0 && i < next->prefabs.count; i++) {
        FormerNames was = next->prefabs.items[i]->was;
        for (uint32_t j = 0; j < was.count; j++) {
            if (!definition_find_former_prefab(migration->old->definition, was.names[j],
                                               strlen(was.names[j]))) {
                return true;
            }
        }
    }
    return false;
}

static void migrate(Migration *migration, const ReloadRequest *request)
{
    World *world = &migration->next->ecs;
    migration->next->remembered =
        migration->keep ? NULL : remembered_retain(migration->old->remembered);
    migration->renames_prefabs = renames_prefabs(migration);
    migrate_pair_schemas(migration);
    migrate_entities(migration);
    migrate_pools(migration);
    if (request->old && !request->keep) {
        migrate_schedule(migration);
    } else {
        world->seed = request->seed;
        world->random = random_seeded((uint64_t)request->seed);
    }
    if (migration->keep) {
        migrate_destroy_unkept(migration);
    }
    migrate_suggest_renames(migration);
    migrate_derivations(migration);
    if (!migrate_structure(migration)) {
        return;
    }
    migrate_values(migration);
    migrate_enabled(migration);
    if (!migration->keep) {
        migrate_links(migration);
    }
    migrate_tweens(migration);
    migrate_check_values(migration);
    migrate_check_prefabs(migration);
    store_end_tick(&world->store);
}

static bool try_migrate(Migration *migration, const ReloadRequest *request)
{
    Diagnostics *diagnostics = migration->diagnostics;
    uint32_t errors_before = diagnostics->error_count;
    if (setjmp(migration->escape)) {
        return diag_out_of_memory(migration->diagnostics);
    }
    migrate(migration, request);
    if (diagnostics->error_count == errors_before) {
        report_publish(&migration->report, &migration->text, diagnostics);
        if (migration->overrules_saved_values) {
            diag_info(diagnostics, "edits to entities' own bodies overruled saved play; "
                                   "'settings: {keep_saved_values: true}' prevents that");
        }
    }
    if (request->losses) {
        *request->losses = report_losses(&migration->report);
    }
    return diagnostics->error_count == errors_before;
}

Instance *reload_apply(Memory *memory, const ReloadRequest *request, Diagnostics *diagnostics)
{
    static const Blueprint empty_scene = {.size = 1};
    static const Definition nothing = {.scene = &empty_scene};
    Instance *empty = NULL;
    if (!request->old) {
        empty = instance_create(memory, &nothing, &(SpecList){0});
    }
    Migration migration = {
        .old = request->old ? request->old : empty,
        .next = instance_create(memory, request->definition, request->specs),
        .keep = request->old ? request->keep : NULL,
        .reason = request->reason,
        .diagnostics = diagnostics,
        .scratch = {.memory = memory, .escape = &migration.escape},
        .report = {.arena = &migration.scratch, .silent = !request->old || request->keep},
        .text = {.memory = memory},
    };
    bool done = false;
    if (!migration.old || !migration.next) {
        diag_out_of_memory(diagnostics);
    } else if (schedule_sort(&migration.next->ecs.schedule, diagnostics)) {
        done = try_migrate(&migration, request);
    }
    idmap_free(&migration.event_numbers);
    arena_free(&migration.scratch);
    buffer_free(&migration.text);
    instance_free(empty);
    if (!done) {
        instance_free(migration.next);
        return NULL;
    }
    return migration.next;
}
