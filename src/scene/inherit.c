/* Ancestors apply once each, parents first, left to right. The first parent's ancestors are a
 * prefix of that order, so a draft starts as its finished blueprint, and shares with it all that
 * the later bodies leave alone. That keeps a long chain of `extends` linear. */
#include "scene/inherit.h"

#include "ecs/entities.h"
#include "scene/body_layers.h"
#include "scene/prefab_order.h"
#include "scene/read/value.h"

#include <string.h>

enum {
    FEW_CHILDREN = 8,
    /* Merging children through several parents can multiply without end. */
    MAX_EXTRA_MERGES = 5000000,
    /* A prefab copies what it inherits, so a chain whose links each add something is quadratic.
     * Past this many things, the copying counts as merges too. */
    FREELY_INHERITED = 64,
    VISITS_PER_MERGE = 16,
    MERGES_PER_CHILD = 10,
    /* Less, since a large scene may well have many entities that each override a child. */
    MERGES_PER_CHILD_OF_ENTITY = 2,
};

typedef struct DraftComponent {
    ComponentInit init;
    Value *values; /* These are set once the draft has copies of its own. */
    bool *pinned;
} DraftComponent;

typedef ARRAY(DraftComponent) DraftComponentList;
typedef ARRAY(const Body *) BodyList;

typedef struct Resolver {
    Reader *reader;
    Arena *arena;
    Arena *scratch;
    DraftComponentList components; /* The current draft's. Its children wait until it is done. */
    BodyList bodies;               /* A stack, for going through layers earliest first. */
    ARRAY(const Prefab *) ancestors;
    const void **applied_to; /* For each prefab, the last draft that took it as an ancestor. */
    uint64_t merges;
    bool gave_up; /* The limit on merges has been reported. */
} Resolver;

typedef struct Draft {
    Blueprint *blueprint;
    ChildInitList children; /* One with no blueprint is unresolved; with no name, dropped. */
    bool owns_children;
    NameTable positions;
    bool is_abstract;
} Draft;

static const Blueprint INVALID_BLUEPRINT = {.size = 1, .invalid = true};
static const Blueprint OVERSIZED_BLUEPRINT = {.size = 1, .invalid = true};

static DraftComponent *find_component(const Resolver *resolver, const Schema *schema)
{
    for (uint32_t i = 0; i < resolver->components.count; i++) {
        if (resolver->components.items[i].init.schema == schema) {
            return &resolver->components.items[i];
        }
    }
    return NULL;
}

static void write_field(Resolver *resolver, DraftComponent *draft, const FieldWrite *write,
                        bool pins)
{
    const Schema *schema = draft->init.schema;
    const Field *field = &schema->record.fields[write->field];
    if (!draft->values) {
        draft->init.values = draft->values = arena_duplicate(resolver->arena, draft->init.values,
                                                             schema->record.count, sizeof(Value));
    }
    Value *value = &draft->values[write->field];
    if (field->type->kind == KIND_RECORD && value->container != field->initial.container) {
        FieldPath field_path = {&(FieldPath){.name = schema->name}, field->name, 0};
        *value = read_value(resolver->reader, field->type, write->node, *value, &field_path);
    } else {
        *value = write->value;
    }
    if (pins && !draft->pinned) {
        draft->init.pinned = draft->pinned = ARENA_NEW(resolver->arena, bool, schema->record.count);
    }
    if (pins) {
        draft->pinned[write->field] = true;
    }
}

static void write_component(Resolver *resolver, const ComponentWrite *write, bool pins)
{
    DraftComponent *draft = find_component(resolver, write->schema);
    if (!draft) {
        ARENA_PUSH(
            resolver->scratch, resolver->components,
            (DraftComponent){.init = {.schema = write->schema, .values = write->schema->defaults}});
        draft = &resolver->components.items[resolver->components.count - 1];
    }
    for (uint32_t i = 0; i < write->field_count; i++) {
        write_field(resolver, draft, &write->fields[i], pins);
    }
}

static void index_child(Resolver *resolver, Draft *draft, uint32_t position)
{
    const char *name = draft->children.items[position].name;
    uint32_t *held = arena_duplicate(resolver->scratch, &position, 1, sizeof position);
    uint32_t *earlier = names_add(&draft->positions, resolver->scratch, name, strlen(name), held);
    if (earlier) {
        *earlier = position;
    }
}

/* A draft shares its parent's children until it first looks for one to change. */
static void copy_children(Resolver *resolver, Draft *draft)
{
    draft->children.count = draft->children.capacity = draft->blueprint->child_count;
    draft->children.items = arena_duplicate(resolver->scratch, draft->blueprint->children,
                                            draft->children.count, sizeof(ChildInit));
    draft->owns_children = true;
}

static ChildInit *find_child(Resolver *resolver, Draft *draft, const Node *name)
{
    if (!draft->owns_children) {
        copy_children(resolver, draft);
    }
    ChildInit *children = draft->children.items;
    if (draft->children.count <= FEW_CHILDREN) {
        for (uint32_t i = 0; i < draft->children.count; i++) {
            if (children[i].name && node_is(name, children[i].name)) {
                return &children[i];
            }
        }
        return NULL;
    }
    if (draft->positions.count == 0) {
        for (uint32_t i = 0; i < draft->children.count; i++) {
            if (children[i].name) {
                index_child(resolver, draft, i);
            }
        }
    }
    const uint32_t *position = names_find(&draft->positions, name->text, name->count);
    return position && children[*position].name ? &children[*position] : NULL;
}

static void write_child(Resolver *resolver, Draft *draft, const ChildWrite *write)
{
    ChildInit *child = find_child(resolver, draft, write->name);
    if (!child) {
        ARENA_PUSH(resolver->scratch, draft->children,
                   (ChildInit){.name = write->name->text, .place = write->name->place});
        child = &draft->children.items[draft->children.count - 1];
        if (draft->positions.count > 0) {
            index_child(resolver, draft, draft->children.count - 1);
        }
    }
    child->layers = body_layers_push(resolver->arena, child->layers, write->body);
    child->blueprint = NULL;
}

static void report_nothing_dropped(Resolver *resolver, const Draft *draft, const Node *name)
{
    Reader *reader = resolver->reader;
    const Catalog *catalog = &reader->definition->catalog;
    bool is_component = catalog_find(catalog, SCHEMA_COMPONENT, name->text, name->count) != NULL;
    if (is_component && !draft->is_abstract) {
        diag_warning(reader->diagnostics, name->place,
                     "'without' drops nothing: %s isn't inherited here", name->text);
    }
    /* An abstract prefab may be mixed in after another that has what it drops. */
    if (is_component || (draft->is_abstract && (name->text[0] < 'A' || name->text[0] > 'Z'))) {
        return;
    }
    Suggestion suggestion = suggestion_for(name->text);
    for (uint32_t i = 0; i < draft->children.count; i++) {
        suggestion_offer(&suggestion,
                         draft->children.items[i].name ? draft->children.items[i].name : "");
    }
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_COMPONENT].count; i++) {
        suggestion_offer(&suggestion, catalog->schemas[SCHEMA_COMPONENT].items[i]->name);
    }
    buffer_format(reader_message(reader), "'%s' is neither a component nor an inherited child%s",
                  name->text, suggestion_hint(&suggestion));
    reader_report_unknown(reader, name);
}

static bool drop(Resolver *resolver, Draft *draft, const Node *name)
{
    const Catalog *catalog = &resolver->reader->definition->catalog;
    DraftComponent *component =
        find_component(resolver, catalog_find(catalog, SCHEMA_COMPONENT, name->text, name->count));
    ChildInit *child = find_child(resolver, draft, name);
    if (component) {
        const DraftComponent *end = resolver->components.items + --resolver->components.count;
        memmove(component, component + 1, (size_t)(end - component) * sizeof *component);
    }
    if (child) {
        child->name = NULL;
    }
    return component || child;
}

/* Only a draft's latest body is held to its `without`: earlier ones were, in their own drafts. */
static void apply_body(Resolver *resolver, Draft *draft, const Body *body, bool is_latest)
{
    resolver->merges += !is_latest;
    draft->blueprint->invalid |= body->invalid;
    if (body->has_enabled) {
        draft->blueprint->disabled = !body->enabled;
        draft->blueprint->pins_enabled = body->pins;
    }
    for (uint32_t i = 0; i < body->without.count; i++) {
        const Node *name = &body->without.items[i];
        if (!drop(resolver, draft, name) && is_latest && !draft->blueprint->invalid) {
            report_nothing_dropped(resolver, draft, name);
        }
    }
    for (uint32_t i = 0; i < body->component_count; i++) {
        write_component(resolver, &body->components[i], body->pins);
    }
    for (uint32_t i = 0; i < body->child_count; i++) {
        write_child(resolver, draft, &body->children[i]);
    }
}

static void apply_layers(Resolver *resolver, Draft *draft, const Layer *layers, bool own)
{
    for (; layers; layers = layers->earlier) {
        ARENA_PUSH(resolver->scratch, resolver->bodies, layers->body);
    }
    while (resolver->bodies.count > 0) {
        const Body *body = resolver->bodies.items[--resolver->bodies.count];
        apply_body(resolver, draft, body, own && resolver->bodies.count == 0);
    }
}

static void join_ancestors(Resolver *resolver, Blueprint *blueprint, const Prefab *prefab)
{
    blueprint->ancestors = arena_duplicate(
        resolver->arena, &(Ancestors){prefab, blueprint->ancestors}, 1, sizeof(Ancestors));
    resolver->applied_to[prefab->index] = blueprint;
}

static uint64_t excess(uint64_t inherited)
{
    return inherited > FREELY_INHERITED ? inherited - FREELY_INHERITED : 0;
}

/* Children that the draft leaves alone are only visited, not copied. */
static uint64_t cost_of_inheriting(const Draft *draft, uint64_t merges_per_child)
{
    uint64_t children = excess(draft->blueprint->child_count);
    return excess(draft->blueprint->component_count) +
           (draft->owns_children ? children * merges_per_child : children / VISITS_PER_MERGE);
}

static void mix_in(Resolver *resolver, Draft *draft, const Blueprint *parent)
{
    uint64_t walked = 0;
    for (const Ancestors *at = parent->ancestors; at; at = at->earlier, walked++) {
        if (resolver->applied_to[at->prefab->index] != draft->blueprint) {
            ARENA_PUSH(resolver->scratch, resolver->ancestors, at->prefab);
        }
    }
    resolver->merges += excess(walked) / VISITS_PER_MERGE;
    while (resolver->ancestors.count > 0) {
        const Prefab *ancestor = resolver->ancestors.items[--resolver->ancestors.count];
        join_ancestors(resolver, draft->blueprint, ancestor);
        apply_layers(resolver, draft, ancestor->layers, false);
    }
    draft->blueprint->invalid |= parent->invalid;
}

/* A prefab in a cycle has no blueprint yet. */
static const Blueprint *blueprint_of(const Base *base)
{
    return base->prefab->blueprint ? base->prefab->blueprint : &INVALID_BLUEPRINT;
}

static void inherit(Resolver *resolver, Draft *draft, const Body *bases)
{
    ASSERT(bases->base_count > 0);
    Blueprint *blueprint = draft->blueprint;
    *blueprint = *blueprint_of(&bases->bases[0]);
    blueprint->prefab = NULL;
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        ARENA_PUSH(resolver->scratch, resolver->components,
                   (DraftComponent){.init = blueprint->components[i]});
    }
    uint64_t walked = 0;
    for (const Ancestors *at = blueprint->ancestors; at && bases->base_count > 1;
         at = at->earlier) {
        resolver->applied_to[at->prefab->index] = blueprint;
        walked++;
    }
    resolver->merges += excess(walked) / VISITS_PER_MERGE;
    for (uint32_t i = 0; i < bases->base_count; i++) {
        const Prefab *prefab = bases->bases[i].prefab;
        if (!blueprint->prefab && !prefab->abstract) {
            blueprint->prefab = prefab->name;
        }
        if (i > 0) {
            mix_in(resolver, draft, blueprint_of(&bases->bases[i]));
        }
    }
}

static void resolve_child(Resolver *resolver, ChildInit *child);

static void resolve_children(Resolver *resolver, ChildInit *children, uint32_t count)
{
    uint64_t size = 0;
    for (ChildInit *child = children; child < children + count; child++) {
        /* The whole is about to be rejected, so the rest isn't worth its memory. */
        if (size > MAX_ENTITIES) {
            child->blueprint = &INVALID_BLUEPRINT;
        }
        resolve_child(resolver, child);
        size += child->count * child->blueprint->size;
    }
}

static void finish_children(Resolver *resolver, Draft *draft)
{
    ChildInit *children = ARENA_NEW(resolver->arena, ChildInit, draft->children.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < draft->children.count; i++) {
        if (draft->children.items[i].name) {
            children[count++] = draft->children.items[i];
        }
    }
    resolve_children(resolver, children, count);
    draft->blueprint->children = children;
    draft->blueprint->child_count = count;
    draft->blueprint->child_names = (NameTable){0};
}

static void finish(Resolver *resolver, Draft *draft)
{
    ComponentInit *components =
        ARENA_NEW(resolver->arena, ComponentInit, resolver->components.count);
    for (uint32_t i = 0; i < resolver->components.count; i++) {
        components[i] = resolver->components.items[i].init;
    }
    draft->blueprint->components = components;
    draft->blueprint->component_count = resolver->components.count;
    resolver->components.count = 0;
    if (draft->owns_children) {
        finish_children(resolver, draft);
    }
    blueprint_finish(draft->blueprint, resolver->arena);
}

static bool extends_oversized(const Body *bases)
{
    for (uint32_t i = 0; bases && i < bases->base_count; i++) {
        if (bases->bases[i].prefab->blueprint == &OVERSIZED_BLUEPRINT) {
            return true;
        }
    }
    return false;
}

static bool holds_oversized(const Draft *draft)
{
    for (uint32_t i = 0; draft->owns_children && i < draft->blueprint->child_count; i++) {
        if (draft->blueprint->children[i].blueprint == &OVERSIZED_BLUEPRINT) {
            return true;
        }
    }
    return false;
}

/* What is past a limit is replaced, so that nothing that holds it is reported as well. */
static const Blueprint *within_limits(Resolver *resolver, const Blueprint *blueprint,
                                      SourceLoc place)
{
    if (blueprint->size > MAX_ENTITIES) {
        reader_error(
            resolver->reader, place,
            "with its children and their counts, this is past the limit of 16 million entities");
    } else if (blueprint->depth > MAX_CHILD_DEPTH) {
        reader_error(resolver->reader, place, "children nest deeper than the limit of %d levels",
                     MAX_CHILD_DEPTH);
    } else if (resolver->merges > MAX_EXTRA_MERGES) {
        if (!resolver->gave_up) {
            reader_error(resolver->reader, place,
                         "inheritance multiplies past the limit of 5 million merges");
        }
        resolver->gave_up = resolver->reader->definition->incomplete = true;
    } else {
        return blueprint;
    }
    return &OVERSIZED_BLUEPRINT;
}

/* What is written for each copy wins over what is written for all. */
static void write_copies(Resolver *resolver, const Body *counting)
{
    DraftComponent *all =
        counting && counting->copies ? find_component(resolver, counting->copies->schema) : NULL;
    if (!all) {
        return;
    }
    uint32_t width = all->init.schema->record.count;
    Value *values = ARENA_NEW(resolver->arena, Value, (size_t)counting->count * width);
    const Value *shared = all->init.values;
    for (uint32_t i = 0; i < counting->count; i++) {
        all->values = memcpy(values + (size_t)i * width, shared, width * sizeof(Value));
        write_component(resolver, &counting->copies[i], counting->pins);
    }
    all->init.values = values;
    all->init.copies = counting->count;
}

/* `prefab` is NULL for an entity or a child. */
static const Blueprint *resolve(Resolver *resolver, const Layer *layers, const Prefab *prefab)
{
    ASSERT(layers);
    ASSERT(resolver->components.count == 0);
    if (resolver->merges > MAX_EXTRA_MERGES) {
        return within_limits(resolver, &INVALID_BLUEPRINT, layers->body->place);
    }
    Draft draft = {.blueprint = ARENA_NEW(resolver->arena, Blueprint, 1),
                   .is_abstract = prefab && prefab->abstract};
    const Body *bases = body_layers_find_bases(layers);
    if (extends_oversized(bases)) {
        return &OVERSIZED_BLUEPRINT;
    }
    if (bases && bases->base_count > 0) {
        inherit(resolver, &draft, bases);
    }
    apply_layers(resolver, &draft, layers, true);
    write_copies(resolver, body_layers_find_count(layers));
    draft.blueprint->layers = prefab ? NULL : layers;
    if (prefab) {
        join_ancestors(resolver, draft.blueprint, prefab);
        draft.blueprint->prefab = prefab->name;
    }
    resolver->merges +=
        cost_of_inheriting(&draft, prefab ? MERGES_PER_CHILD : MERGES_PER_CHILD_OF_ENTITY);
    finish(resolver, &draft);
    if (holds_oversized(&draft)) {
        return &OVERSIZED_BLUEPRINT;
    }
    return within_limits(resolver, draft.blueprint, layers->body->place);
}

static void resolve_child(Resolver *resolver, ChildInit *child)
{
    if (child->blueprint) {
        return;
    }
    body_layers_check_copies(resolver->reader, child->layers);
    const Body *counting = body_layers_find_count(child->layers);
    child->numbered = counting != NULL;
    child->count = counting ? counting->count : 1;
    Body *only = child->layers->earlier ? NULL : (Body *)child->layers->body;
    if (only && only->alone) {
        child->blueprint = only->alone;
        return;
    }
    child->blueprint = resolve(resolver, child->layers, NULL);
    if (only) {
        only->alone = child->blueprint;
    }
}

static void check_scene_size(Reader *reader, const Blueprint *scene)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < scene->child_count; i++) {
        total += scene->children[i].count * scene->children[i].blueprint->size;
        if (total > MAX_ENTITIES) {
            reader_error(reader, scene->children[i].place,
                         "with this, the scene is past the limit of 16 million entities");
            return;
        }
    }
}

void inherit_resolve_scene(Reader *reader, Arena *scratch, ChildInitList entities,
                           NameTable entity_names, const Layer *resource_patches)
{
    Definition *definition = reader->definition;
    Resolver resolver = {.reader = reader,
                         .arena = reader->arena,
                         .scratch = scratch,
                         .applied_to = ARENA_NEW(scratch, const void *, definition->prefabs.count)};
    Prefab **order = prefab_order_sort(reader, scratch);
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        order[i]->blueprint = resolve(&resolver, order[i]->layers, order[i]);
    }
    resolve_children(&resolver, entities.items, entities.count);
    Draft scene = {.blueprint = ARENA_NEW(reader->arena, Blueprint, 1)};
    *scene.blueprint = (Blueprint){
        .children = entities.items, .child_count = entities.count, .child_names = entity_names};
    for (uint32_t i = 0; i < definition->catalog.schemas[SCHEMA_RESOURCE].count; i++) {
        ComponentWrite untouched = {.schema =
                                        definition->catalog.schemas[SCHEMA_RESOURCE].items[i]};
        write_component(&resolver, &untouched, false);
    }
    apply_layers(&resolver, &scene, resource_patches, false);
    scene.blueprint->layers = resource_patches;
    finish(&resolver, &scene);
    check_scene_size(reader, scene.blueprint);
    definition->scene = scene.blueprint;
}
