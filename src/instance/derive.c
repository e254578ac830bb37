/* An entity's formulas may read the parameters of those that it was made within. Those are worked
 * out again from its births, outermost first, since play may have destroyed the entities. Entities
 * mostly come with their siblings, so each level's scope is kept for the next. */
#include "instance/derive.h"

#include "instance/entity_paths.h"
#include "instance/origins.h"
#include "instance/stencil.h"
#include "scene/formulas/convert.h"
#include "scene/formulas/scope.h"

typedef struct Level {
    uint32_t origin;
    Placed placed;
    FormulaScope scope;
    Arena placed_arena;
    Arena scope_arena;
} Level;

typedef struct StencilEntry {
    Stencil *stencil; /* NULL if the prefab suits none. */
    bool is_known;
} StencilEntry;

struct Deriver {
    Reader reader;
    jmp_buf escape;
    Arena scratch;
    StringList texts;
    Diagnostics kept;
    FormulaScope scene;
    ARRAY(Level *) levels;
    uint32_t open_levels;   /* These have good scopes, */
    uint32_t placed_levels; /* and these good counts. */
    ARRAY(DerivedField) fields;
    ARRAY(Value) values;                /* For derive_own_values. */
    ARRAY(const Schema *) with_recipes; /* The components whose defaults vary. */
    ARRAY(StencilEntry) stencils;       /* By origin. */
    Arena stencil_arena;
};

/* Who an entity is, to its formulas. */
typedef struct Lineage {
    uint32_t origins[MAX_CHILD_DEPTH + 2];
    Birth births[MAX_CHILD_DEPTH + 2];
    uint32_t depth;
    Datum with;
    Entity root; /* For messages, if it is itself a spawned root. */
} Lineage;

void deriver_free(Deriver *deriver)
{
    if (!deriver) {
        return;
    }
    for (uint32_t i = 0; i < deriver->levels.count; i++) {
        arena_free(&deriver->levels.items[i]->placed_arena);
        arena_free(&deriver->levels.items[i]->scope_arena);
        mem_free(deriver->levels.items[i]);
    }
    string_list_clear(&deriver->texts);
    reader_free(&deriver->reader);
    arena_free(&deriver->scratch);
    diag_clear(&deriver->kept);
    mem_free(deriver->texts.items);
    mem_free(deriver->levels.items);
    mem_free(deriver->fields.items);
    mem_free(deriver->values.items);
    mem_free(deriver->with_recipes.items);
    mem_free(deriver->stencils.items);
    arena_free(&deriver->stencil_arena);
    mem_free(deriver);
}

static Deriver *create_deriver(const Instance *instance)
{
    Memory *memory = instance->memory;
    Deriver *deriver = mem_zeroed(memory, 1, sizeof *deriver);
    if (!deriver) {
        return NULL;
    }
    deriver->scratch = deriver->stencil_arena =
        (Arena){.memory = memory, .escape = &deriver->escape};
    deriver->kept.memory = memory;
    /* By now every formula is compiled, so the reader adds nothing to the definition. */
    deriver->reader = (Reader){.definition = (Definition *)instance->definition,
                               .texts = &deriver->texts,
                               .message = {.memory = memory}};
    const Catalog *catalog = &instance->definition->catalog;
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_COMPONENT].count; i++) {
        const Schema *schema = catalog->schemas[SCHEMA_COMPONENT].items[i];
        if (schema->recipes && !ARRAY_PUSH(memory, deriver->with_recipes, schema)) {
            deriver_free(deriver);
            return NULL;
        }
    }
    return deriver;
}

static Deriver *deriver_of(Instance *instance)
{
    if (!instance->deriver) {
        instance->deriver = create_deriver(instance);
    }
    return instance->deriver;
}

bool derive_set(Instance *instance, uint32_t slot, Derivation *derivation)
{
    if (!derivation || !deriver_of(instance) ||
        !ARRAY_RESERVE(instance->memory, instance->derivations, (size_t)slot + 1)) {
        derivation_release(derivation);
        return false;
    }
    derivation_release(instance->derivations.items[slot]);
    instance->derivations.items[slot] = derivation;
    return true;
}

static void reset(Deriver *deriver)
{
    string_list_clear(&deriver->texts);
    arena_reset(&deriver->scratch);
    deriver->reader.arena = &deriver->scratch;
    deriver->reader.site = (Site){0};
    deriver->reader.from_save = false;
    deriver->reader.mistakes = 0;
}

static uint64_t luck_at_birth(const Instance *instance, const Lineage *lineage, uint32_t level,
                              Entity entity)
{
    uint32_t origin = lineage->origins[level];
    const Origin *place = &instance->origins.items[origin];
    if (place->parent == ORIGIN_NONE) {
        return scope_luck_of_spawned(instance->ecs.seed, entity);
    }
    const ChildInit *child = origin_child_init(instance, origin);
    uint64_t outer = level > 0 ? lineage->births[level - 1].luck
                               : scope_of_scene(instance->definition, instance->ecs.seed).luck;
    return scope_luck_of_child(outer, child ? child_init_oldest_name(child) : place->name,
                               lineage->births[level].copy);
}

/* Luck is stored once a formula has needed it, and until then follows from the path or the id. A
 * parent that play has taken away by then counts as a first copy. `slot` is zero for such a one. */
static void find_births(const Instance *instance, const Instance *earlier, uint32_t slot,
                        uint32_t level, Entity entity, Lineage *lineage)
{
    const Derivation *stored = slot != 0 ? instance_derivation(earlier, slot) : NULL;
    if (stored) {
        ASSERT(stored->depth == level + 1);
        memcpy(lineage->births, stored->births, stored->depth * sizeof(Birth));
        lineage->with = stored->with;
        return;
    }
    entity = slot != 0 ? store_entity(&instance->ecs.store, slot) : entity;
    if (level > 0) {
        uint32_t parent = slot != 0 ? entity_path_spawned_parent(instance, slot) : 0;
        find_births(instance, earlier, parent, level - 1, entity, lineage);
    }
    lineage->births[level].copy = slot != 0 ? instance->spawn_records[slot].copy : 1;
    lineage->births[level].luck = luck_at_birth(instance, lineage, level, entity);
}

static void find_lineage(const Instance *instance, const Instance *earlier, uint32_t slot,
                         Lineage *lineage)
{
    uint32_t origin = instance->spawn_records[slot].origin;
    lineage->depth = origin_depth(instance, origin);
    lineage->with = (Datum){0};
    lineage->root = 0;
    ASSERT(lineage->depth <= COUNT_OF(lineage->origins));
    for (uint32_t level = lineage->depth; level-- > 0;
         origin = instance->origins.items[origin].parent) {
        lineage->origins[level] = origin;
    }
    if (lineage->depth > 0) {
        find_births(instance, earlier, slot, lineage->depth - 1, 0, lineage);
    }
}

static Datum make_with(Arena *arena, const Blueprint *blueprint, const DeriveRequest *request)
{
    Datum *pairs = ARENA_NEW(arena, Datum, (size_t)request->given_count * 2);
    for (uint32_t i = 0; i < request->given_count; i++) {
        const Field *field = &blueprint->params->schema->record.fields[request->given[i].index];
        pairs[(size_t)i * 2] = datum_of_text(field->name, strlen(field->name));
        pairs[(size_t)i * 2 + 1] =
            convert_live_to_datum(arena, field->type, request->given[i].value);
    }
    return datum_sorted_map(pairs, request->given_count);
}

static Level *level_at(Deriver *deriver, uint32_t depth)
{
    Memory *memory = deriver->scratch.memory;
    if (depth == deriver->levels.count) {
        arena_require(&deriver->scratch, ARRAY_RESERVE(memory, deriver->levels, (size_t)depth + 1));
        Level *level = mem_zeroed(memory, 1, sizeof *level);
        arena_require(&deriver->scratch, level != NULL);
        level->placed_arena = level->scope_arena =
            (Arena){.memory = memory, .escape = &deriver->escape};
        deriver->levels.items[deriver->levels.count++] = level;
    }
    return deriver->levels.items[depth];
}

static void place_level(Deriver *deriver, Level *level, const ChildInit *child, FormulaScope *outer)
{
    Reader *reader = &deriver->reader;
    arena_reset(&level->placed_arena);
    reader->arena = &level->placed_arena;
    level->placed = child ? scope_place_child(reader, outer, child) : (Placed){1, NULL};
    if (reader->mistakes > 0) {
        level->placed.count = UINT32_MAX; /* So that no copy is taken for one too many. */
    }
}

static void open_level(Deriver *deriver, const Instance *instance, const Lineage *lineage,
                       uint32_t depth, FormulaScope *outer)
{
    Level *level = deriver->levels.items[depth];
    const Origin *place = &instance->origins.items[level->origin];
    const ChildInit *child = origin_child_init(instance, level->origin);
    FormulaScope *scope = &level->scope;
    Birth birth = lineage->births[depth];
    *scope = child ? scope_of_child(outer, child, birth.copy, level->placed.count)
                   : scope_of_prefab(place->name ? place->name : "an entity", place->blueprint);
    scope->outer = outer;
    scope->luck = birth.luck;
    scope->copy = birth.copy;
    arena_reset(&level->scope_arena);
    deriver->reader.arena = &level->scope_arena;
    if (depth == 0 && lineage->with.count > 0) {
        char *room = arena_alloc(&level->scope_arena, 1, datum_packed_size(lineage->with));
        scope->with = datum_pack(lineage->with, &room);
    }
    scope->entity = depth == 0 ? lineage->root : 0;
    scope_open(&deriver->reader, scope);
}

static bool is_open_for(const Level *level, const Lineage *lineage, uint32_t depth)
{
    Birth birth = lineage->births[depth];
    return level->scope.luck == birth.luck && level->scope.copy == birth.copy &&
           (depth > 0 || (level->scope.entity == lineage->root &&
                          datum_equal(level->scope.with, lineage->with)));
}

static FormulaScope *open_scopes(Deriver *deriver, const Instance *instance, const Lineage *lineage)
{
    FormulaScope *scope = &deriver->scene;
    if (!scope->blueprint) {
        *scope = scope_of_scene(instance->definition, instance->ecs.seed);
    }
    for (uint32_t depth = 0; depth < lineage->depth; depth++) {
        Level *level = level_at(deriver, depth);
        if (depth >= deriver->placed_levels || level->origin != lineage->origins[depth]) {
            deriver->open_levels = deriver->placed_levels = depth;
            level->origin = lineage->origins[depth];
            place_level(deriver, level, origin_child_init(instance, level->origin), scope);
        }
        if (depth >= deriver->open_levels || !is_open_for(level, lineage, depth)) {
            deriver->open_levels = deriver->placed_levels = depth;
            open_level(deriver, instance, lineage, depth, scope);
            deriver->open_levels = deriver->placed_levels = depth + 1;
        }
        scope = &level->scope;
    }
    deriver->reader.arena = &deriver->scratch;
    return scope;
}

static void add_field(Deriver *deriver, const Schema *schema, uint32_t field, Value literal)
{
    DerivedField derived = {
        schema->index, field,
        convert_to_datum(&deriver->scratch, schema->record.fields[field].type, literal)};
    arena_require(&deriver->scratch, ARRAY_PUSH(deriver->scratch.memory, deriver->fields, derived));
}

static void derive_component(Deriver *deriver, FormulaScope *scope, const Schema *schema,
                             const Recipe *const *recipes)
{
    for (uint32_t i = 0; recipes && i < schema->record.count; i++) {
        if (recipe_varies(recipes[i])) {
            add_field(deriver, schema, i, recipe_evaluate(&deriver->reader, recipes[i], scope));
        }
    }
}

static void derive_fields(Deriver *deriver, const Instance *instance, const DeriveRequest *request,
                          FormulaScope *scope)
{
    const Blueprint *blueprint = scope->blueprint;
    deriver->fields.count = 0;
    for (uint32_t i = 0; blueprint && i < blueprint->component_count; i++) {
        derive_component(deriver, scope, blueprint->components[i].schema,
                         blueprint->components[i].recipes);
    }
    for (uint32_t i = 0; request->slot != RESOURCE_SLOT && i < deriver->with_recipes.count; i++) {
        const Schema *schema = deriver->with_recipes.items[i];
        bool has = schema == request->adding ||
                   pool_has(store_pool(&instance->ecs.store, schema), request->slot);
        if (has && !blueprint_find_component(blueprint, schema)) {
            derive_component(deriver, scope, schema, schema->recipes);
        }
    }
}

static void derive_point(Deriver *deriver, const Level *level, const ChildInit *child)
{
    const Container *points = level->placed.points;
    uint32_t copy = level->scope.copy;
    const Schema *schema =
        points && copy <= points->count ? scope_component_of_points(child) : NULL;
    for (uint32_t i = 0; schema && i < points->items[copy - 1].container->count; i++) {
        add_field(deriver, schema, i, points->items[copy - 1].container->items[i]);
    }
}

static void derive_counts(Deriver *deriver, FormulaScope *scope, Derivation *parts)
{
    const Blueprint *blueprint = scope->blueprint;
    bool any_varies = false;
    for (uint32_t i = 0; blueprint->size_varies && i < blueprint->child_count; i++) {
        any_varies |= blueprint->children[i].count_varies;
    }
    if (!any_varies) {
        return;
    }
    uint32_t *counts = ARENA_NEW(&deriver->scratch, uint32_t, blueprint->child_count);
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        counts[i] = scope_place_child(&deriver->reader, scope, &blueprint->children[i]).count;
    }
    parts->child_counts = counts;
    parts->child_count = blueprint->child_count;
}

static void derive_structure(Deriver *deriver, const DeriveRequest *request, FormulaScope *scope,
                             Derivation *parts)
{
    Reader *reader = &deriver->reader;
    const Blueprint *blueprint = scope->blueprint;
    parts->disabled = blueprint->disabled;
    if (recipe_varies(blueprint->enabled_recipe)) {
        parts->disabled = !recipe_evaluate(reader, blueprint->enabled_recipe, scope).integer;
    }
    derive_counts(deriver, scope, parts);
    if (request->room && blueprint->size_varies && reader->mistakes == 0) {
        uint64_t size = scope_measure(reader, scope, *request->room);
        *request->room -= reader->mistakes == 0 ? size : 0;
    }
}

static NOINLINE Derivation *derive_parts(Deriver *deriver, const Instance *instance,
                                         const DeriveRequest *request)
{
    uint32_t slot = request->slot;
    const Instance *earlier = request->earlier ? request->earlier : instance;
    Lineage lineage;
    find_lineage(instance, earlier, slot, &lineage);
    if (request->given_count > 0) {
        lineage.with =
            make_with(&deriver->scratch, instance_origin(instance, slot)->blueprint, request);
    }
    if (request->earlier && slot != RESOURCE_SLOT &&
        instance_origin(instance, slot)->parent == ORIGIN_NONE) {
        lineage.root = store_entity(&instance->ecs.store, slot);
    }
    FormulaScope *scope = open_scopes(deriver, instance, &lineage);
    Derivation parts = {.depth = lineage.depth,
                        .births = lineage.births,
                        .params = scope->params,
                        .count = scope->count};
    derive_fields(deriver, instance, request, scope);
    if (lineage.depth > 0) {
        parts.with = deriver->levels.items[0]->scope.with;
        derive_point(deriver, deriver->levels.items[lineage.depth - 1],
                     origin_child_init(instance, instance->spawn_records[slot].origin));
    }
    if (scope->blueprint) {
        derive_structure(deriver, request, scope, &parts);
    } else if (instance_derivation(earlier, slot)) {
        parts.params =
            instance_derivation(earlier, slot)->params; /* An orphan keeps what it had. */
    }
    parts.fields = deriver->fields.items;
    parts.field_count = deriver->fields.count;
    return derivation_pack(instance->memory, &parts);
}

static Stencil *stencil_of(Deriver *deriver, const Instance *instance, uint32_t origin)
{
    Reader *reader = &deriver->reader;
    arena_require(reader->arena,
                  ARRAY_RESERVE(instance->memory, deriver->stencils, (size_t)origin + 1));
    StencilEntry *entry = &deriver->stencils.items[origin];
    if (!entry->is_known) {
        Muting muting = reader->muting;
        reader->muting = MUTE_ALL;
        reader->arena = &deriver->stencil_arena;
        *entry =
            (StencilEntry){stencil_create(reader, instance->origins.items[origin].blueprint), true};
        reader->muting = muting;
        reset(deriver);
    }
    return entry->stencil;
}

static NOINLINE Derivation *derive_by_stencil(Deriver *deriver, const Instance *instance,
                                              const DeriveRequest *request)
{
    Stencil *stencil = stencil_of(deriver, instance, instance->spawn_records[request->slot].origin);
    Entity entity = store_entity(&instance->ecs.store, request->slot);
    uint64_t luck = scope_luck_of_spawned(instance->ecs.seed, entity);
    return stencil ? stencil_fill(stencil, &deriver->scratch, luck, request) : NULL;
}

static Derivation *try_derive(Deriver *deriver, const Instance *instance,
                              const DeriveRequest *request)
{
    if (setjmp(deriver->escape)) {
        return NULL;
    }
    Derivation *direct = request->is_spawn ? derive_by_stencil(deriver, instance, request) : NULL;
    return direct ? direct : derive_parts(deriver, instance, request);
}

DeriveResult derive(Instance *instance, const DeriveRequest *request)
{
    Deriver *deriver = deriver_of(instance);
    if (!deriver) {
        return DERIVE_OUT_OF_MEMORY;
    }
    Reader *reader = &deriver->reader;
    reset(deriver);
    reader->diagnostics = request->diagnostics ? request->diagnostics : &deriver->kept;
    reader->muting = request->is_quiet ? MUTE_ALL : MUTE_NOTHING;
    if (deriver->kept.list.count > 0 || deriver->kept.out_of_memory) {
        diag_clear(&deriver->kept);
    }
    if (!request->diagnostics && (reader->blamed.count > 0 || reader->overruns > 0)) {
        idmap_free(&reader->blamed);
        reader->overruns = 0;
    }
    Derivation *derivation = try_derive(deriver, instance, request);
    if (!derivation || reader->mistakes > 0) {
        deriver->open_levels = deriver->placed_levels = 0;
    }
    if (!derive_set(instance, request->slot, derivation)) {
        diag_clear(&deriver->kept);
        return DERIVE_OUT_OF_MEMORY;
    }
    return reader->mistakes == 0 ? DERIVED : DERIVE_FAILED;
}

bool derive_as_clone(Instance *instance, uint32_t slot, uint32_t original)
{
    Derivation *stored = instance_derivation(instance, original);
    if (stored) {
        return derive_set(instance, slot, derivation_retain(stored));
    }
    const Blueprint *blueprint = instance_origin(instance, original)->blueprint;
    const ChildInit *child = origin_child_init(instance, instance->spawn_records[original].origin);
    Lineage lineage;
    find_lineage(instance, instance, original, &lineage);
    Derivation parts = {.depth = lineage.depth,
                        .births = lineage.births,
                        .with = lineage.with,
                        .count = child ? child->count : 1,
                        .disabled = blueprint && blueprint->disabled};
    return derive_set(instance, slot, derivation_pack(instance->memory, &parts));
}

bool derive_explain_failure(const Instance *instance, Buffer *out)
{
    Diagnostics *kept = instance->deriver ? &instance->deriver->kept : NULL;
    for (uint32_t i = 0; kept && i < kept->list.count; i++) {
        const Diagnostic *entry = &kept->list.items[i];
        if (entry->severity != SEVERITY_ERROR) {
            continue;
        }
        /* The message, and then the place with its line of the file. */
        const char *excerpt = entry->rendered + strcspn(entry->rendered, "\n");
        buffer_format(out, "%.*s\n  at %s:%u:%u%.*s", (int)strcspn(entry->message, "\n"),
                      entry->message, entry->path ? entry->path : "", entry->line, entry->column,
                      (int)strlen(excerpt) - 1, excerpt);
        diag_clear(kept);
        return true;
    }
    return false;
}

static NOINLINE Value convert_derived(Deriver *deriver, const Field *field, Datum datum, Value base)
{
    return convert_to_literal(&deriver->reader, field->type, datum, base, field->place,
                              &(FieldPath){.name = field->name});
}

/* They were checked when they were made, so only memory can fail. */
static bool try_convert_derived(Deriver *deriver, const Field *field, Datum datum, Value *value)
{
    deriver->reader.from_save = true;
    deriver->reader.muting = MUTE_ALL;
    if (setjmp(deriver->escape)) {
        return false;
    }
    *value = convert_derived(deriver, field, datum, *value);
    return true;
}

const Value *derive_own_values(const Instance *instance, const Derivation *derivation,
                               const Schema *schema, const Value *shared)
{
    const DerivedField *derived = derivation->fields;
    const DerivedField *end = derived + derivation->field_count;
    while (derived < end && derived->schema != schema->index) {
        derived++;
    }
    if (derived == end) {
        return shared;
    }
    Deriver *deriver = instance->deriver;
    if (!ARRAY_RESERVE(instance->memory, deriver->values, schema->record.count)) {
        return NULL;
    }
    Value *values = deriver->values.items;
    for (uint32_t i = 0; i < schema->record.count; i++) {
        values[i] = shared[i];
    }
    bool is_reset = false;
    for (; derived < end; derived++) {
        if (derived->schema != schema->index) {
            continue;
        }
        const Field *field = &schema->record.fields[derived->field];
        if (convert_is_identity(field->type, derived->value)) {
            values[derived->field].integer = derived->value.integer;
            continue;
        }
        if (!is_reset) {
            reset(deriver);
            is_reset = true;
        }
        if (!try_convert_derived(deriver, field, derived->value, &values[derived->field])) {
            return NULL;
        }
    }
    return values;
}

uint32_t derive_child_count(const Instance *instance, uint32_t slot, const ChildInit *child)
{
    const Derivation *derivation = child->count_varies ? instance_derivation(instance, slot) : NULL;
    size_t index = (size_t)(child - instance_origin(instance, slot)->blueprint->children);
    return derivation && index < derivation->child_count ? derivation->child_counts[index]
                                                         : child->count;
}

bool derive_is_disabled(const Instance *instance, uint32_t slot)
{
    const Derivation *derivation = instance_derivation(instance, slot);
    return derivation ? derivation->disabled : instance_origin(instance, slot)->blueprint->disabled;
}
