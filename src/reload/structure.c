/* Only what differs between the old files and the new is acted on. So what a script removed or
 * destroyed stays so with no record of it: the files never changed there. */
#include "instance/clone.h"
#include "instance/link_scope.h"
#include "instance/origins.h"
#include "instance/spawn.h"
#include "reload/migration.h"
#include "scene/formulas/recipe.h"

#include <string.h>

enum {
    HEADROOM_SHARE = 16
};

typedef struct NewCopies {
    const ChildInit *child;
    const ChildInit *before; /* Or NULL. */
    ReportLine *line;
} NewCopies;

typedef struct ComponentChange {
    const Schema *schema;
    const ComponentInit *component; /* NULL for one that was dropped. */
    ReportLine *line;
} ComponentChange;

/* What every entity of one old origin gains and loses. */
typedef struct Plan {
    ARRAY(NewCopies) children;
    ARRAY(ComponentChange) components;
    uint32_t copies_left; /* Copies numbered higher are destroyed. */
    bool count_varies;    /* So each entity's derivation says how many are left. */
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
    return prefab && blueprint_find_component(prefab->blueprint, schema);
}

/* Either is NULL where there is no such child. */
typedef struct CountEdit {
    const char *name;
    const ChildInit *old;
    const ChildInit *next;
} CountEdit;

static bool has_child_like(const Blueprint *blueprint, const char *name, const ChildInit *like)
{
    const ChildInit *child = blueprint_find_child(blueprint, name, strlen(name));
    if (child && like && child->placement && like->placement) {
        return child->placement->hash == like->placement->hash;
    }
    return child && like ? child->count == like->count : child == like;
}

static bool shows_count(const void *context, const Blueprint *old, const Blueprint *next)
{
    const CountEdit *edit = context;
    return has_child_like(old, edit->name, edit->old) &&
           has_child_like(next, edit->name, edit->next);
}

typedef struct ComponentEdit {
    const Schema *old;
    const Schema *next;
    bool gains;
} ComponentEdit;

static bool shows_component(const void *context, const Blueprint *old, const Blueprint *next)
{
    const ComponentEdit *edit = context;
    bool had = blueprint_find_component(old, edit->old) != NULL;
    bool has = blueprint_find_component(next, edit->next) != NULL;
    return has == edit->gains && had != has;
}

static ReportLine *line_for_count(Migration *migration, uint32_t holder, const char *name,
                                  const ChildInit *old, const ChildInit *next)
{
    Buffer *text = &migration->text;
    if (migration->report.silent) {
        return &migration->report.discarded;
    }
    buffer_clear(text);
    migration_write_edit_label(migration, holder, false,
                               (EditTest){shows_count, &(CountEdit){name, old, next}}, text);
    /* cppcheck-suppress nullPointerRedundantCheck ; one of the two is always there */
    const char *alias = blueprint_alias((next ? next : old)->blueprint);
    buffer_format(text, "%s%s", holder == ORIGIN_SCENE ? "" : "/", alias ? alias : name);
    if (old && next && (old->count_varies || next->count_varies)) {
        buffer_add(text, " count follows its formula");
    } else if (old && next) {
        buffer_format(text, " count %u -> %u", old->count, next->count);
    } else {
        buffer_add(text, next ? " added" : " deleted");
    }
    return report_line(&migration->report, text);
}

static void plan_children(Migration *migration, uint32_t origin, const Blueprint *old,
                          const Blueprint *next, Plan *plan)
{
    for (uint32_t i = 0; i < next->child_count; i++) {
        const ChildInit *child = &next->children[i];
        const ChildInit *before = blueprint_find_predecessor(old, next, child);
        bool varies = child->count_varies || (before && before->count_varies);
        if (varies || child->count > (before ? before->count : 0)) {
            NewCopies copies = {child, before, NULL};
            if (!varies) {
                copies.line = line_for_count(migration, origin, child->name, before, child);
            }
            ARENA_PUSH(&migration->scratch, plan->children, copies);
        }
    }
}

static void plan_component(Migration *migration, uint32_t origin, ComponentChange change,
                           bool in_prefab, Plan *plan)
{
    Buffer *text = &migration->text;
    buffer_clear(text);
    ComponentEdit edit = {migration->predecessors[change.schema->kind][change.schema->index],
                          change.schema, change.component != NULL};
    migration_write_edit_label(migration, origin, !in_prefab, (EditTest){shows_component, &edit},
                               text);
    buffer_format(text, "%s %s %s", origin == ORIGIN_SCENE ? "the world" : "",
                  change.component ? "gains" : "loses", change.schema->name);
    change.line = report_line(&migration->report, text);
    ARENA_PUSH(&migration->scratch, plan->components, change);
}

static void plan_components(Migration *migration, uint32_t origin, const Blueprint *old,
                            const Blueprint *next, Plan *plan)
{
    uint32_t next_origin = migration->mappings[origin].origin;
    for (uint32_t i = 0; old && i < old->component_count; i++) {
        const Schema *before = old->components[i].schema;
        const Schema *schema = migration->successors[before->kind][before->index];
        if (schema && !blueprint_find_component(next, schema)) {
            bool in_prefab = prefab_has(migration->old, origin, before) &&
                             !prefab_has(migration->next, next_origin, schema);
            plan_component(migration, origin, (ComponentChange){.schema = schema}, in_prefab, plan);
        }
    }
    for (uint32_t i = 0; i < next->component_count; i++) {
        const ComponentInit *component = &next->components[i];
        const Schema *before =
            migration->predecessors[component->schema->kind][component->schema->index];
        if (!blueprint_find_component(old, before)) {
            bool in_prefab = prefab_has(migration->next, next_origin, component->schema) &&
                             !prefab_has(migration->old, origin, before);
            plan_component(migration, origin, (ComponentChange){component->schema, component, NULL},
                           in_prefab, plan);
        }
    }
}

static void plan_survivors(Migration *migration, uint32_t origin, Plan *plan)
{
    OriginMapping mapping = migration->mappings[origin];
    const Origin *place = &migration->old->origins.items[origin];
    const ChildInit *old = origin_child_init(migration->old, origin);
    const ChildInit *next =
        mapping.change == ORIGIN_EDITED ? origin_child_init(migration->next, mapping.origin) : NULL;
    if (mapping.change == ORIGIN_DROPPED) {
        plan->copies_left = 0;
    } else if (old && next && (old->count_varies || next->count_varies)) {
        plan->copies_left = UINT32_MAX;
        plan->count_varies = true;
    } else if (old && next && next->count < old->count) {
        plan->copies_left = next->count;
    } else {
        plan->copies_left = UINT32_MAX;
    }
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
        plan_children(migration, origin, old, next, &plan);
        plan_components(migration, origin, old, next, &plan);
    }
    bool idle = plan.children.count == 0 && plan.components.count == 0 && !plan.destroyed &&
                !plan.count_varies;
    if (idle) {
        work->plans[origin] = &nothing_to_do;
    } else {
        work->plans[origin] = arena_duplicate(&migration->scratch, &plan, 1, sizeof plan);
    }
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

static void destroy_tree(Migration *migration, uint32_t root)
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
    migration_destroy(migration, root);
}

static void warn_if_left_behind(Migration *migration, uint32_t slot)
{
    const Instance *old = migration->old;
    if (!migration_keeps(migration, slot)) {
        return;
    }
    bool is_dropped = migration->mappings[old->spawn_records[slot].origin].change == ORIGIN_DROPPED;
    bool holder_is_dropped =
        migration->mappings[instance_origin(old, slot)->parent].change == ORIGIN_DROPPED;
    if (instance_is_clone(old, slot) && (is_dropped || holder_is_dropped)) {
        warn_about(migration, slot, " was deleted, and no edit reaches its clones now",
                   OUTCOME_LIVE_ON);
    } else if (holder_is_dropped && !clone_contains(old, slot)) {
        warn_about(migration, slot,
                   " was moved away from what this edit deletes, and no edit reaches it now",
                   OUTCOME_LIVE_ON);
    }
}

static uint32_t count_of_copies(const Instance *instance, uint32_t slot, const ChildInit *child)
{
    const Derivation *derivation = instance_derivation(instance, slot);
    return child->count_varies && derivation ? derivation->count : child->count;
}

/* Where the count varies, a line is made only once it has something to tell. */
static uint32_t count_copies_left(Migration *migration, uint32_t slot, Plan *plan)
{
    uint32_t origin = migration->old->spawn_records[slot].origin;
    const ChildInit *old = origin_child_init(migration->old, origin);
    const ChildInit *next = origin_child_init(migration->next, migration->mappings[origin].origin);
    uint32_t count = count_of_copies(migration->next, slot, next);
    if (count >= count_of_copies(migration->old, slot, old) ||
        count >= migration->old->spawn_records[slot].copy) {
        return UINT32_MAX;
    }
    if (!plan->destroyed) {
        plan->destroyed = line_for_count(migration, migration->old->origins.items[origin].parent,
                                         next->name, old, next);
    }
    return count;
}

static void destroy_or_list(Restructuring *work, uint32_t slot)
{
    Migration *migration = work->migration;
    Plan *plan = (Plan *)plan_for(work, slot);
    uint32_t copies_left =
        plan->count_varies ? count_copies_left(migration, slot, plan) : plan->copies_left;
    /* Play made a clone, so the files can't take it away. */
    if (migration->old->spawn_records[slot].copy > copies_left &&
        !instance_is_clone(migration->old, slot)) {
        plan->destroyed->counts[OUTCOME_DESTROYED]++;
        if (migration_keeps(migration, slot)) {
            destroy_tree(migration, slot);
        }
    } else if (plan->children.count > 0 || plan->components.count > 0) {
        ARENA_PUSH(&migration->scratch, work->changing, slot);
    }
}

static void unshare_for_tree(const Migration *migration, const Blueprint *blueprint)
{
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        migration_unshare(migration,
                          store_pool(&migration->next->ecs.store, blueprint->components[i].schema));
    }
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        if (blueprint->children[i].count > 0 || blueprint->children[i].count_varies) {
            unshare_for_tree(migration, blueprint->children[i].blueprint);
        }
    }
}

static uint32_t first_new_copy(const Migration *migration, uint32_t parent, const NewCopies *copies)
{
    return copies->before ? derive_child_count(migration->old, parent, copies->before) + 1 : 1;
}

/* False, after failing the reload, when a formula fails or the world is full. */
static bool spawn_copies(Restructuring *work, uint32_t parent, NewCopies *copies)
{
    Migration *migration = work->migration;
    Instance *next = migration->next;
    const ChildInit *child = copies->child;
    uint32_t first = first_new_copy(migration, parent, copies);
    uint32_t last = derive_child_count(next, parent, child);
    if (first > last) {
        return true;
    }
    if (!copies->line) {
        copies->line = line_for_count(migration, migration->old->spawn_records[parent].origin,
                                      child->name, copies->before, child);
    }
    uint32_t errors_before = migration->diagnostics->error_count;
    uint32_t origin = origin_for_child(next, next->spawn_records[parent].origin, child);
    migration_require(migration, origin != NOT_FOUND);
    unshare_for_tree(migration, child->blueprint);
    for (uint32_t copy = first; copy <= last; copy++) {
        if (instance_find_named(next, origin, copy)) {
            continue; /* Its namesake was kept through a switch. */
        }
        uint32_t slot =
            spawn_create_tree(next, (SpawnRecord){origin, copy}, parent, migration->diagnostics);
        if (slot == 0 && migration->diagnostics->error_count != errors_before) {
            return false;
        }
        if (slot == 0 && entities_full(&next->ecs.store.entities)) {
            diag_error(migration->diagnostics, child->place,
                       "with this, the world is past the limit of 16 million entities");
            return false;
        }
        migration_require(migration, slot != 0);
        migration_require(migration, bitset_reserve(&next->created, next->memory, slot));
        bitset_add(&next->created, slot);
        copies->line->counts[OUTCOME_SPAWNED]++;
        if (child->blueprint->has_links) {
            ARENA_PUSH(&migration->scratch, work->spawned, slot);
        }
    }
    return true;
}

static void change_component(Migration *migration, uint32_t slot, const ComponentChange *change)
{
    Store *store = &migration->next->ecs.store;
    Pool *pool = store_pool(store, change->schema);
    if (change->component && !pool_has(pool, slot)) {
        migration_unshare(migration, pool);
        LinkScope scope;
        const LinkResolver *resolver = link_scope_init(&scope, migration->next, slot);
        const Value *values =
            derive_body_values(migration->next, slot, change->schema, change->component);
        migration_require(
            migration, values && store_add_from(store, pool, slot, values, resolver) != NOT_FOUND);
        change->line->counts[OUTCOME_ADDED]++;
    } else if (change->component || bitset_has(&pool->added, slot)) {
        change->line->counts[OUTCOME_KEPT_ADDED]++;
    } else if (pool_has(pool, slot)) {
        migration_unshare(migration, pool);
        migration_require(migration, store_remove(store, pool, slot));
        change->line->counts[OUTCOME_REMOVED]++;
    }
}

/* Adds to what each component is wanted by, and returns the number of entities. */
static uint64_t tally_tree(const Blueprint *blueprint, uint64_t copies, uint64_t *wanted)
{
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        wanted[blueprint->components[i].schema->index] += copies;
    }
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        if (child->count > 0) {
            tally_tree(child->blueprint, copies * child->count, wanted);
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
    for (uint32_t i = 0; i < plan->children.count; i++) {
        const NewCopies *copies = &plan->children.items[i];
        uint32_t first = first_new_copy(migration, RESOURCE_SLOT, copies);
        uint32_t last = derive_child_count(next, RESOURCE_SLOT, copies->child);
        if (first <= last) {
            added += tally_tree(copies->child->blueprint, last - first + 1, wanted);
        }
    }
    if (store->entities.count + added > MAX_ENTITIES) {
        return;
    }
    uint32_t total = store->entities.count + 1 + with_headroom(added);
    migration_require(migration, ARRAY_RESERVE(next->memory, store->entities.slots, total));
    migration_require(migration, instance_reserve_spawn_records(next, total));
    for (uint32_t i = 0; i < store->component_count; i++) {
        if (wanted[i] > 0) {
            migration_unshare(migration, &store->components[i]);
        }
        migration_require(
            migration, pool_reserve(&store->components[i], next->memory, with_headroom(wanted[i])));
    }
}

static bool spawn_new_children(Restructuring *work)
{
    for (uint32_t i = 0; i < work->changing.count; i++) {
        uint32_t slot = work->changing.items[i];
        const Plan *plan = plan_for(work, slot);
        for (uint32_t j = 0; migration_keeps(work->migration, slot) && j < plan->children.count;
             j++) {
            if (!spawn_copies(work, slot, &plan->children.items[j])) {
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

bool migrate_structure(Migration *migration)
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
    if (!migration_check_derivations(migration)) {
        return false;
    }
    make_room_for(migration, plan_for(&work, RESOURCE_SLOT));
    if (!spawn_new_children(&work)) {
        return false;
    }
    for (uint32_t i = 0; i < work.changing.count; i++) {
        uint32_t slot = work.changing.items[i];
        const Plan *plan = plan_for(&work, slot);
        for (uint32_t j = 0; migration_keeps(migration, slot) && j < plan->components.count; j++) {
            change_component(migration, slot, &plan->components.items[j]);
        }
    }
    return true;
}
