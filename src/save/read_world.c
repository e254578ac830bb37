/* Rebuilds the world that a save holds: its clock, systems, events, resources and entities. */
#include "ecs/enabled.h"
#include "instance/origins.h"
#include "save/sections.h"
#include "scene/read/value.h"
#include "types/scalar.h"

#include <string.h>

static void require(const SaveReader *save, bool succeeded)
{
    arena_require(&save->scratch, succeeded);
}

static uint32_t living_slot(SaveReader *save, Entity entity, SourceLoc place)
{
    if (!store_alive(&save->saved->instance->ecs.store, entity)) {
        save_reader_fail(save, place, "the save has no living entity with this id");
    }
    return entity_slot(entity);
}

uint32_t sections_read_living(SaveReader *save, const Node *id)
{
    return living_slot(save, save_reader_id(save, id), id->place);
}

/* Values are read as literals whose links are ids. It can't stop the reading from here, since a
 * half-made value would be lost. */
static Entity bind_id(void *context, const Link *link)
{
    static const Type id = {.kind = KIND_INT};
    SaveReader *save = context;
    Value value;
    if (scalar_parse(&id, link->path, strlen(link->path), &value) != FIT_OK || value.integer < 1 ||
        value.integer > LARGEST_ID) {
        reader_error(&save->reader, link->place, "expected an entity's id here");
        return 0;
    }
    return value.entity;
}

Value sections_read_record(SaveReader *save, const Schema *schema, const Node *key)
{
    Value record;
    require(save, literal_instantiate(save->scratch.memory, &schema->record,
                                      save_reader_record(save, schema, key),
                                      &(LinkResolver){bind_id, save}, &record));
    return record;
}

static int64_t read_count(SaveReader *save, const Node *map, const char *key, int64_t most)
{
    return save_reader_integer(save, save_reader_get(save, map, key, NODE_SCALAR), 0, most);
}

static void read_clock(SaveReader *save, const Node *map, World *world)
{
    static const char *const keys[] = {
        "tick", "unpaused", "paused", "rate", "unpaused_at_rate_change", "seconds_at_rate_change",
        "seed", "generator"};
    save_reader_allow_keys(save, map, false, keys, COUNT_OF(keys));
    Clock *clock = &world->clock;
    clock->tick = read_count(save, map, "tick", LONGEST_WAIT);
    clock->unpaused = read_count(save, map, "unpaused", clock->tick);
    clock->paused = save_reader_bool(save, map, "paused");
    clock->rate = save_reader_real(save, map, "rate", LEAST_RATE, GREATEST_RATE);
    clock->unpaused_at_rate_change =
        read_count(save, map, "unpaused_at_rate_change", clock->unpaused);
    clock->seconds_at_rate_change = save_reader_real(save, map, "seconds_at_rate_change", 0, 1e300);
    world->seed = save_reader_integer(save, save_reader_get(save, map, "seed", NODE_SCALAR),
                                      INT64_MIN, INT64_MAX);
    const Node *generator = save_reader_get(save, map, "generator", NODE_LIST);
    uint64_t any_bits = 0;
    for (uint32_t i = 0; i < generator->count && i < COUNT_OF(world->random.state); i++) {
        any_bits |= world->random.state[i] =
            (uint64_t)save_reader_integer(save, &generator->items[i], INT64_MIN, INT64_MAX);
    }
    if (generator->count != COUNT_OF(world->random.state) || any_bits == 0) {
        save_reader_fail(save, generator->place, "the generator is four numbers, not all zero");
    }
}

Event *sections_read_event(SaveReader *save, const Node *map)
{
    static const char *const keys[] = {"target", "due"};
    save_reader_allow_keys(save, map, true, keys, COUNT_OF(keys));
    const Node *target = node_get(map, "target");
    Entity entity = 0;
    if (target) {
        entity = save_reader_id(save, target);
    }
    for (uint32_t i = 0; i < map->count; i++) {
        const Schema *schema = save_reader_schema(save, SCHEMA_EVENT, node_key(map, i));
        if (schema) {
            Event *event = event_create(save->scratch.memory, schema, entity,
                                        sections_read_record(save, schema, node_key(map, i)));
            require(save, event != NULL);
            return event;
        }
    }
    save_reader_fail(save, map->place, "the event's name is missing here");
}

static void read_delayed(SaveReader *save, const Node *list, World *world)
{
    for (uint32_t i = 0; i < list->count; i++) {
        int64_t due = read_count(save, &list->items[i], "due", 2 * LONGEST_WAIT);
        Event *event = sections_read_event(save, &list->items[i]);
        bool added = event_queue_add(&world->queue, world->store.memory, event, (uint64_t)due);
        event_release(event);
        require(save, added);
    }
}

static void read_inbox_item(SaveReader *save, const Node *item, Inbox *inbox)
{
    Memory *memory = save->scratch.memory;
    if (item->kind == NODE_SCALAR && save->format >= 2) {
        int64_t number = save_reader_integer(save, item, 1, INT64_MAX);
        if (number > save->inbox_events.count) {
            save_reader_fail(save, item->place, "the inboxes above have no event %s", item->text);
        }
        require(save, inbox_add(inbox, memory, save->inbox_events.items[number - 1]));
        return;
    }
    Event *event = sections_read_event(save, item);
    bool added = inbox_add(inbox, memory, event);
    event_release(event);
    require(save, added);
    require(save, ARRAY_PUSH(memory, save->inbox_events, event));
}

static SpecList read_specs(SaveReader *save, const Node *list)
{
    static const char *const keys[] = {
        "name",  "phase",   "listed_enabled", "enabled", "moved",   "started",   "last_turn",
        "inbox", "members", "departed",       "changed", "visited", "visited_as"};
    SpecList specs = {0};
    NameTable names = {0};
    for (uint32_t i = 0; i < list->count && !node_get(&list->items[i], "retired"); i++) {
        const Node *map = &list->items[i];
        save_reader_allow_keys(save, map, false, keys, COUNT_OF(keys));
        SystemSpec *spec = ARENA_NEW(save->reader.arena, SystemSpec, 1);
        spec->name = save_reader_word(save, save_reader_get(save, map, "name", NODE_SCALAR));
        spec->enabled = save_reader_bool(save, map, "listed_enabled");
        spec->changed = sections_read_watched(save, map);
        spec->phase = (Phase)reader_word_among(&save->reader,
                                               save_reader_get(save, map, "phase", NODE_SCALAR),
                                               "phase", PHASE_NAMES, PHASE_COUNT);
        save_reader_check(save);
        if (names_add(&names, save->reader.arena, spec->name, strlen(spec->name), spec)) {
            save_reader_fail(save, map->place, "this system is listed twice");
        }
        ARENA_PUSH(save->reader.arena, specs, spec);
    }
    return specs;
}

static void read_text(SaveReader *save, const Node *node, String **out)
{
    if (node) {
        const char *word = save_reader_word(save, node);
        require(save, string_create(save->scratch.memory, word, node->count, out));
    }
}

static void read_removal(SaveReader *save, const Node *map, Tracker *tracker)
{
    static const char *const keys[] = {"id", "name", "prefab"};
    Memory *memory = save->scratch.memory;
    save_reader_allow_keys(save, map, true, keys, COUNT_OF(keys));
    PendingRemoval *removal = tracker_open_removal(
        tracker, memory, save_reader_id(save, save_reader_get(save, map, "id", NODE_SCALAR)));
    require(save, removal != NULL);
    require(save, ARRAY_RESERVE(memory, removal->last, map->count));
    read_text(save, node_get(map, "name"), &removal->identity.name);
    read_text(save, node_get(map, "prefab"), &removal->identity.prefab);
    for (uint32_t i = 0; i < map->count; i++) {
        const Schema *schema = save_reader_schema(save, SCHEMA_COMPONENT, node_key(map, i));
        if (schema) {
            LastValues last_values = {schema, sections_read_record(save, schema, node_key(map, i))};
            removal->last.items[removal->last.count++] = last_values;
        }
    }
}

static void read_system(SaveReader *save, const Node *map, System *system)
{
    const World *world = &save->saved->instance->ecs;
    Memory *memory = world->store.memory;
    const Node *last_turn = node_get(map, "last_turn");
    system->state =
        (SystemState){.enabled = save_reader_bool(save, map, "enabled"),
                      .moved = save_reader_bool(save, map, "moved"),
                      .start = save_reader_bool(save, map, "started") ? START_DONE : START_DUE,
                      .has_run = last_turn != NULL};
    if (last_turn) {
        system->state.last_turn =
            save_reader_integer(save, last_turn, -2 * LONGEST_WAIT, world->clock.unpaused);
    }
    NodeSpan inbox = save_reader_items(save, map, "inbox");
    for (uint32_t i = 0; i < inbox.count; i++) {
        read_inbox_item(save, &inbox.items[i], &system->inbox);
    }
    NodeSpan members = save_reader_items(save, map, "members");
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t slot = sections_read_living(save, &members.items[i]);
        require(save, bitset_reserve(&system->tracker.known, memory, slot));
        bitset_add(&system->tracker.known, slot);
    }
    NodeSpan departed = save_reader_items(save, map, "departed");
    for (uint32_t i = 0; i < departed.count; i++) {
        read_removal(save, &departed.items[i], &system->tracker);
    }
    sections_read_filter(save, map, &system->filter);
}

static void read_retired_system(SaveReader *save, const Node *map, Schedule *schedule)
{
    static const char *const keys[] = {"retired", "members"};
    save_reader_allow_keys(save, map, false, keys, COUNT_OF(keys));
    const char *name = save_reader_word(save, save_reader_get(save, map, "retired", NODE_SCALAR));
    RetiredSystem *system = schedule_retire(schedule, save->scratch.memory, name);
    require(save, system != NULL);
    NodeSpan members = save_reader_items(save, map, "members");
    for (uint32_t i = 0; i < members.count; i++) {
        Entity member = save_reader_id(save, &members.items[i]);
        require(save, ARRAY_PUSH(save->scratch.memory, system->members, member));
    }
}

/* With no flag, the list names the components that scripts added. */
static void read_flags(SaveReader *save, const Node *map, uint32_t slot, const char *key,
                       uint8_t flag)
{
    NodeSpan names = save_reader_items(save, map, key);
    for (uint32_t i = 0; i < names.count; i++) {
        uint32_t field = 0;
        SchemaKind kind = slot == RESOURCE_SLOT ? SCHEMA_RESOURCE : SCHEMA_COMPONENT;
        Pool *pool =
            store_pool(&save->saved->instance->ecs.store,
                       save_reader_field_name(save, kind, &names.items[i], flag ? &field : NULL));
        if (!pool_has(pool, slot)) {
            save_reader_fail(save, names.items[i].place, "this entity has no such component");
        }
        if (flag) {
            pool_field_flags(pool, pool_row(pool, slot))[field] |= flag;
        } else {
            bitset_add(&pool->added, slot);
        }
    }
}

static uint32_t read_components(SaveReader *save, const Node *map, uint32_t slot)
{
    Store *store = &save->saved->instance->ecs.store;
    uint32_t count = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        const Schema *schema = save_reader_schema(
            save, slot == RESOURCE_SLOT ? SCHEMA_RESOURCE : SCHEMA_COMPONENT, node_key(map, i));
        if (schema) {
            const Value *values =
                save_reader_record(save, schema, node_key(map, i)).container->items;
            require(save, store_add_from(store, store_pool(store, schema), slot, values,
                                         &(LinkResolver){bind_id, save}) != NOT_FOUND);
            count++;
        }
    }
    read_flags(save, map, slot, "added", 0);
    read_flags(save, map, slot, "given", FIELD_FLAG_GIVEN);
    read_flags(save, map, slot, "changed", FIELD_FLAG_CHANGED);
    return count;
}

static SpawnRecord read_spawn_record(SaveReader *save, const Node *map)
{
    const Node *from = node_get(map, "from");
    const Node *copy = node_get(map, "copy");
    const Node *prefab = node_get(map, "prefab");
    SpawnRecord spawned = {ORIGIN_NONE, 1};
    if (copy) {
        spawned.copy = (uint32_t)save_reader_integer(save, copy, 1, MAX_ENTITIES);
    }
    if (!from) {
        return spawned;
    }
    char *name = arena_string(&save->scratch, save_reader_word(save, from), from->count);
    if (name[0] == '/') {
        spawned.origin = ORIGIN_SCENE;
        name++;
    }
    for (int depth = 0; name; depth++) {
        char *slash = strchr(name, '/');
        if (slash) {
            *slash = '\0';
        }
        if (name[0] == '\0' || depth > MAX_CHILD_DEPTH) {
            save_reader_fail(save, from->place, "no entity can come from this path");
        }
        Origin traits = {.name = name, .numbered = copy && !slash};
        if (prefab && !slash) {
            traits.prefab = save_reader_word(save, prefab);
        }
        spawned.origin = origin_for_name(save->saved->instance, spawned.origin, &traits);
        require(save, spawned.origin != NOT_FOUND);
        name = slash ? slash + 1 : NULL;
    }
    return spawned;
}

/* For a key that is left out unless it is true. */
static void read_mark(SaveReader *save, const Node *map, const char *key, Bitset *set,
                      uint32_t slot)
{
    if (node_get(map, key) && save_reader_bool(save, map, key)) {
        require(save, bitset_reserve(set, save->scratch.memory, slot));
        bitset_add(set, slot);
    }
}

static void read_enabled(SaveReader *save, const Node *map, uint32_t slot)
{
    Store *store = &save->saved->instance->ecs.store;
    if (node_get(map, "enabled") && !save_reader_bool(save, map, "enabled")) {
        require(save, enabled_set(store, slot, false));
    }
    read_mark(save, map, "enabled_changed", &store->entities.owns_enabled, slot);
}

static void read_slot(SaveReader *save, const Node *map)
{
    static const char *const keys[] = {
        "id",     "from",      "copy",    "added",           "given", "changed", "children",
        "prefab", "destroyed", "enabled", "enabled_changed", "clone", "luck",    "copies",
        "with",   "derived",   "away"};
    Instance *instance = save->saved->instance;
    Entities *entities = &instance->ecs.store.entities;
    save_reader_allow_keys(save, map, true, keys, COUNT_OF(keys));
    const char *id_key = "id";
    if (map->count == 1 && (node_get(map, "destroyed") || node_get(map, "away"))) {
        id_key = node_key(map, 0)->text;
    }
    bool alive = strcmp(id_key, "id") == 0;
    Entity id = save_reader_id(save, save_reader_get(save, map, id_key, NODE_SCALAR));
    uint32_t slot = entities->slots.count;
    if (entity_slot(id) != slot || (alive && entities->count >= MAX_ENTITIES)) {
        save_reader_fail(save, map->place, "entities are listed by slot, and slot %u is due here",
                         slot);
    }
    require(save, entities_append(entities, instance->memory, (uint32_t)(id >> SLOT_BITS), alive));
    if (strcmp(id_key, "away") == 0) {
        require(save, entities_assign(entities, instance->memory, id, SLOT_AWAY));
    }
    read_mark(save, map, "clone", &entities->clones, slot);
    require(save, instance_record_spawn(instance, slot, read_spawn_record(save, map)));
    read_enabled(save, map, slot);
    sections_read_derivation(save, map, slot);
    read_components(save, map, slot);
    NodeSpan children = save_reader_items(save, map, "children");
    for (uint32_t i = 0; i < children.count; i++) {
        PendingChild pending = {slot, save_reader_id(save, &children.items[i]),
                                children.items[i].place};
        require(save, ARRAY_PUSH(instance->memory, save->pending_children, pending));
    }
}

/* One at a time, so that a large save never stands in memory as a tree. */
static void read_entities(SaveReader *save)
{
    save_reader_expect_key(save, "entities");
    yaml_enter(save->parser, NODE_LIST);
    save->reader.arena = &save->scratch;
    save->reader.texts = &save->scratch_texts;
    for (Node map; yaml_next_member(save->parser, &save->scratch, &map);) {
        read_slot(save, &map);
        string_list_clear(&save->scratch_texts);
        arena_reset(&save->scratch);
    }
    save_reader_check(save);
    Store *store = &save->saved->instance->ecs.store;
    for (uint32_t i = 0; i < save->pending_children.count; i++) {
        const PendingChild *pending = &save->pending_children.items[i];
        uint32_t child = living_slot(save, pending->child, pending->place);
        if (hierarchy_node(&store->hierarchy, child).parent != 0 ||
            hierarchy_contains(&store->hierarchy, child, pending->parent)) {
            save_reader_fail(save, pending->place,
                             "this entity has two parents, or is its own ancestor");
        }
        require(save, enabled_set_parent(store, child, pending->parent));
    }
    entities_recycle(&store->entities);
}

static void read_resources(SaveReader *save)
{
    static const char *const keys[] = {"changed", "derived"};
    const Node *map = save_reader_section(save, "world", NODE_MAP);
    save_reader_allow_keys(save, map, true, keys, COUNT_OF(keys));
    sections_read_derivation(save, map, RESOURCE_SLOT);
    if (read_components(save, map, RESOURCE_SLOT) !=
        save->saved->instance->ecs.store.resource_count) {
        save_reader_fail(save, map->place, "a resource is missing here");
    }
}

void sections_read_world(SaveReader *save)
{
    const Node *clock = save_reader_section(save, "clock", NODE_MAP);
    const Node *systems = save_reader_section(save, "systems", NODE_LIST);
    SpecList specs = read_specs(save, systems);
    save->saved->instance = instance_create(save->scratch.memory, save->saved->definition, &specs);
    require(save, save->saved->instance != NULL);
    World *world = &save->saved->instance->ecs;
    read_clock(save, clock, world);
    read_delayed(save, save_reader_section(save, "delayed", NODE_LIST), world);
    read_resources(save);
    read_entities(save);
    for (uint32_t i = 0; i < specs.count; i++) {
        read_system(save, &systems->items[i], &world->schedule.systems[i]);
    }
    for (uint32_t i = specs.count; i < systems->count; i++) {
        read_retired_system(save, &systems->items[i], &world->schedule);
    }
}
