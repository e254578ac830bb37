/* Only what differs between the old files and the new is acted on. So what a script removed or
 * destroyed stays so with no record of it: the files never changed there. */
#include "instance/spawn.h"
#include "reload/migration.h"

#include <string.h>

enum {
    HEADROOM_SHARE = 16
};

typedef struct NewCopies {
    const ChildInit *member;
    uint32_t first_copy;
    ReportLine *line;
} NewCopies;

typedef struct PartChange {
    const Schema *schema;
    const ComponentInit *part; /* NULL for one that was dropped. */
    ReportLine *line;
} PartChange;

/* What every entity of one old origin gains and loses. */
typedef struct Plan {
    ARRAY(NewCopies) members;
    ARRAY(PartChange) parts;
    uint32_t copies_left; /* Copies numbered higher are destroyed. */
    ReportLine *destroyed;
} Plan;

typedef struct Restructuring {
    Migration *migration;
    const Plan **plans; /* By old origin. */
    ARRAY(uint32_t) changing;
    ARRAY(uint32_t) spawned;
} Restructuring;

/* Whether the edit is to the prefab, or to the body of the one entity that has this origin. */
static bool prefab_has(const Instance *instance, uint32_t origin, const Schema *schema)
{
    const char *name = instance->origins.items[origin].prefab;
    const Prefab *prefab =
        name ? definition_find_prefab(instance->definition, name, strlen(name)) : NULL;
    return prefab && blueprint_find_part(prefab->blueprint, schema);
}

static ReportLine *line_for_count(Migration *migration, uint32_t holder, const char *name,
                                  const ChildInit *old, const ChildInit *next)
{
    Buffer *text = &migration->text;
    if (migration->report.silent) {
        return &migration->report.unheard;
    }
    buffer_clear(text);
    migration_write_label(migration, holder, false, text);
    buffer_format(text, "%s%s", holder == ORIGIN_SCENE ? "" : "/", name);
    if (old && next) {
        buffer_format(text, " count %u -> %u", old->count, next->count);
    } else {
        buffer_add(text, next ? " added" : " deleted");
    }
    return report_line(&migration->report, text);
}

static void plan_members(Migration *migration, uint32_t origin, const Blueprint *old,
                         const Blueprint *next, Plan *plan)
{
    for (uint32_t i = 0; i < next->member_count; i++) {
        const ChildInit *member = &next->members[i];
        const ChildInit *before = blueprint_find_counterpart(old, next, member);
        uint32_t had = before ? before->count : 0;
        if (member->count > had) {
            NewCopies copies = {member, had + 1,
                                line_for_count(migration, origin, member->name, before, member)};
            ARENA_PUSH(&migration->scratch, plan->members, copies);
        }
    }
}

static void plan_part(Migration *migration, uint32_t origin, PartChange change, bool in_prefab,
                      Plan *plan)
{
    Buffer *text = &migration->text;
    buffer_clear(text);
    migration_write_label(migration, origin, !in_prefab, text);
    buffer_format(text, "%s %s %s", origin == ORIGIN_SCENE ? "the world" : "",
                  change.part ? "gains" : "loses", change.schema->name);
    change.line = report_line(&migration->report, text);
    ARENA_PUSH(&migration->scratch, plan->parts, change);
}

static void plan_parts(Migration *migration, uint32_t origin, const Blueprint *old,
                       const Blueprint *next, Plan *plan)
{
    uint32_t next_origin = migration->mappings[origin].origin;
    for (uint32_t i = 0; old && i < old->part_count; i++) {
        const Schema *before = old->parts[i].schema;
        const Schema *schema = migration->successors[before->kind][before->index];
        if (schema && !blueprint_find_part(next, schema)) {
            bool in_prefab = prefab_has(migration->old, origin, before) &&
                             !prefab_has(migration->next, next_origin, schema);
            plan_part(migration, origin, (PartChange){.schema = schema}, in_prefab, plan);
        }
    }
    for (uint32_t i = 0; i < next->part_count; i++) {
        const ComponentInit *part = &next->parts[i];
        const Schema *before = migration->predecessors[part->schema->kind][part->schema->index];
        if (!blueprint_find_part(old, before)) {
            bool in_prefab = prefab_has(migration->next, next_origin, part->schema) &&
                             !prefab_has(migration->old, origin, before);
            plan_part(migration, origin, (PartChange){part->schema, part, NULL}, in_prefab, plan);
        }
    }
}

static void plan_survivors(Migration *migration, uint32_t origin, Plan *plan)
{
    OriginMapping mapping = migration->mappings[origin];
    const Origin *place = &migration->old->origins.items[origin];
    const ChildInit *old = instance_member_of(migration->old, origin);
    const ChildInit *next = mapping.change == ORIGIN_EDITED
                                ? instance_member_of(migration->next, mapping.origin)
                                : NULL;
    plan->copies_left = mapping.change == ORIGIN_DROPPED          ? 0
                        : old && next && next->count < old->count ? next->count
                                                                  : UINT32_MAX;
    if (plan->copies_left != UINT32_MAX) {
        plan->destroyed = line_for_count(migration, place->parent, place->name, old, next);
    }
}

static const Plan *plan_for(Restructuring *work, uint32_t slot)
{
    static const Plan nothing_to_do = {.copies_left = UINT32_MAX};
    Migration *migration = work->migration;
    uint32_t origin = migration->old->spawn_records[slot].origin;
    if (work->plans[origin]) {
        return work->plans[origin];
    }
    OriginMapping mapping = migration->mappings[origin];
    const Blueprint *next = migration->next->origins.items[mapping.origin].blueprint;
    Plan plan = {0};
    plan_survivors(migration, origin, &plan);
    if (next && (mapping.change == ORIGIN_EDITED || origin == ORIGIN_SCENE)) {
        const Blueprint *old = mapping.change == ORIGIN_EDITED
                                   ? migration->old->origins.items[origin].blueprint
                                   : NULL;
        plan_members(migration, origin, old, next, &plan);
        plan_parts(migration, origin, old, next, &plan);
    }
    bool idle = plan.members.count == 0 && plan.parts.count == 0 && !plan.destroyed;
    work->plans[origin] =
        idle ? &nothing_to_do : arena_duplicate(&migration->scratch, &plan, 1, sizeof plan);
    return work->plans[origin];
}

static void warn_about(Migration *migration, uint32_t slot, const char *what, Outcome outcome)
{
    buffer_clear(&migration->text);
    migration_write_label(migration, migration->old->spawn_records[slot].origin, true,
                          &migration->text);
    buffer_add(&migration->text, what);
    report_warning(&migration->report, &migration->text, outcome);
}

static void destroy_family(Migration *migration, uint32_t root)
{
    Store *store = &migration->next->ecs.store;
    for (uint32_t slot = root;
         (slot = hierarchy_next_within(&store->hierarchy, root, slot)) != 0;) {
        if (instance_origin(migration->old, slot)->parent == ORIGIN_SCENE &&
            migration->mappings[migration->old->spawn_records[slot].origin].change ==
                ORIGIN_EDITED) {
            warn_about(migration, slot, " was made a child of what this edit destroys",
                       OUTCOME_DESTROYED);
        }
    }
    migration_require(migration, store_destroy(store, root));
}

static void warn_if_left_behind(Migration *migration, uint32_t slot)
{
    uint32_t place = instance_origin(migration->old, slot)->parent;
    if (migration->mappings[place].change == ORIGIN_DROPPED && migration_keeps(migration, slot)) {
        warn_about(migration, slot,
                   " was moved away from what this edit deletes, and no edit reaches it now",
                   OUTCOME_LIVE_ON);
    }
}

static void destroy_or_list(Restructuring *work, uint32_t slot)
{
    Migration *migration = work->migration;
    const Plan *plan = plan_for(work, slot);
    if (migration->old->spawn_records[slot].copy > plan->copies_left) {
        plan->destroyed->counts[OUTCOME_DESTROYED]++;
        if (migration_keeps(migration, slot)) {
            destroy_family(migration, slot);
        }
    } else if (plan->members.count > 0 || plan->parts.count > 0) {
        ARENA_PUSH(&migration->scratch, work->changing, slot);
    }
}

/* False, after refusing the reload, when the world is full. */
static bool spawn_copies(Restructuring *work, uint32_t parent, const NewCopies *copies)
{
    Migration *migration = work->migration;
    Instance *next = migration->next;
    const ChildInit *member = copies->member;
    uint32_t origin = instance_member_origin(next, next->spawn_records[parent].origin, member);
    migration_require(migration, origin != NOT_FOUND);
    for (uint32_t copy = copies->first_copy; copy <= member->count; copy++) {
        if (instance_find_named(next, origin, copy)) {
            continue; /* Its namesake was kept through a switch. */
        }
        uint32_t slot = spawn_create_tree(next, (SpawnRecord){origin, copy}, parent);
        if (slot == 0 && entities_full(&next->ecs.store.entities)) {
            diag_error(migration->diagnostics, member->place,
                       "with this, the world is past the limit of 16 million entities");
            return false;
        }
        migration_require(migration, slot != 0);
        copies->line->counts[OUTCOME_SPAWNED]++;
        if (member->blueprint->has_links) {
            ARENA_PUSH(&migration->scratch, work->spawned, slot);
        }
    }
    return true;
}

static void change_part(Migration *migration, uint32_t slot, const PartChange *change)
{
    Store *store = &migration->next->ecs.store;
    Pool *pool = store_pool(store, change->schema);
    if (change->part && !pool_has(pool, slot)) {
        LinkScope scope;
        const LinkResolver *resolver = link_scope_init_indexed(&scope, migration->next, slot);
        migration_require(
            migration,
            store_add_from(store, pool, slot,
                           part_values(change->part, migration->next->spawn_records[slot].copy),
                           resolver) != NOT_FOUND);
        change->line->counts[OUTCOME_ADDED]++;
    } else if (change->part || bitset_has(&pool->added, slot)) {
        change->line->counts[OUTCOME_KEPT_ADDED]++;
    } else if (pool_has(pool, slot)) {
        migration_require(migration, store_remove(store, pool, slot));
        change->line->counts[OUTCOME_REMOVED]++;
    }
}

/* Adds to what each component is wanted by, and returns the number of entities. */
static uint64_t tally_instances(const Blueprint *blueprint, uint64_t copies, uint64_t *wanted)
{
    for (uint32_t i = 0; i < blueprint->part_count; i++) {
        wanted[blueprint->parts[i].schema->index] += copies;
    }
    for (uint32_t i = 0; i < blueprint->member_count; i++) {
        const ChildInit *member = &blueprint->members[i];
        if (member->count > 0) {
            tally_instances(member->blueprint, copies * member->count, wanted);
        }
    }
    return copies * blueprint->size;
}

/* So that the first spawns after a load move no array. */
static uint32_t with_headroom(uint64_t count)
{
    return (uint32_t)(count + count / HEADROOM_SHARE);
}

/* A first load would otherwise grow each array dozens of times. */
static void make_room_for(Migration *migration, const Plan *plan)
{
    Instance *next = migration->next;
    Store *store = &next->ecs.store;
    uint64_t *wanted = ARENA_NEW(&migration->scratch, uint64_t, store->component_count);
    uint64_t added = 0;
    for (uint32_t i = 0; i < plan->members.count; i++) {
        const NewCopies *copies = &plan->members.items[i];
        added += tally_instances(copies->member->blueprint,
                                 copies->member->count - copies->first_copy + 1, wanted);
    }
    if (store->entities.count + added > MAX_ENTITIES) {
        return;
    }
    uint32_t total = store->entities.count + 1 + with_headroom(added);
    migration_require(migration, ARRAY_RESERVE(next->memory, store->entities.slots, total) &&
                                     instance_reserve_spawn_records(next, total));
    for (uint32_t i = 0; i < store->component_count; i++) {
        migration_require(
            migration, pool_reserve(&store->components[i], next->memory, with_headroom(wanted[i])));
    }
}

static bool spawn_new_members(Restructuring *work)
{
    for (uint32_t i = 0; i < work->changing.count; i++) {
        uint32_t slot = work->changing.items[i];
        const Plan *plan = plan_for(work, slot);
        for (uint32_t j = 0; migration_keeps(work->migration, slot) && j < plan->members.count;
             j++) {
            if (!spawn_copies(work, slot, &plan->members.items[j])) {
                return false;
            }
        }
    }
    for (uint32_t i = 0; i < work->spawned.count; i++) {
        migration_require(work->migration,
                          spawn_link_tree(work->migration->next, work->spawned.items[i]));
    }
    return true;
}

void migrate_structure(Migration *migration)
{
    Restructuring work = {
        .migration = migration,
        .plans = ARENA_NEW(&migration->scratch, const Plan *, migration->old->origins.count)};
    BITSET_EACH (slot, &migration->affected) {
        destroy_or_list(&work, slot);
    }
    BITSET_EACH (slot, &migration->affected) {
        warn_if_left_behind(migration, slot);
    }
    make_room_for(migration, plan_for(&work, RESOURCE_SLOT));
    if (!spawn_new_members(&work)) {
        return;
    }
    for (uint32_t i = 0; i < work.changing.count; i++) {
        uint32_t slot = work.changing.items[i];
        const Plan *plan = plan_for(&work, slot);
        for (uint32_t j = 0; migration_keeps(migration, slot) && j < plan->parts.count; j++) {
            change_part(migration, slot, &plan->parts.items[j]);
        }
    }
}
