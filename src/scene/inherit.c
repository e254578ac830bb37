/* Ancestors apply once each, parents first, left to right. The first parent's ancestors are a
 * prefix of that order, so a draft starts as its finished blueprint, and shares with it all that
 * the later bodies leave alone. That keeps a long chain of `extends` linear. */
#include "scene/inherit.h"

#include "ecs/entities.h"
#include "scene/body_layers.h"
#include "scene/draft_values.h"
#include "scene/prefab_order.h"
#include "scene/renames.h"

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

typedef struct Resolver {
    Reader *reader;
    Arena *arena;
    Arena *scratch;
    DraftValues values;          /* The current draft's. Its children wait until it is done. */
    ARRAY(const Layer *) layers; /* A stack, for going through them earliest first. */
    ARRAY(const Prefab *) ancestors;
    const void **applied_to; /* For each prefab, the last draft that took it as an ancestor. */
    uint64_t merges;
    bool gave_up; /* The limit on merges has been reported. */
} Resolver;

typedef struct Draft {
    Blueprint *blueprint;
    ChildInitList children; /* One with no blueprint is unresolved; with no name, dropped. */
    const ChildInit *cells; /* `children` is in the definition's arena while it is this. */
    bool owns_children;
    NameTable positions;
    bool is_abstract;
} Draft;

static const Blueprint INVALID_BLUEPRINT = {.size = 1, .invalid = true};
static const Blueprint OVERSIZED_BLUEPRINT = {.size = 1, .invalid = true};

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

/* As find_child, but a name that an author wrote may be an imported child's alias. */
static ChildInit *find_meant_child(Resolver *resolver, Draft *draft, const Node *name)
{
    ChildInit *found = find_child(resolver, draft, name);
    if (found || !draft->blueprint->import || name->place.source->is_data) {
        return found;
    }
    for (uint32_t i = 0; i < draft->children.count; i++) {
        ChildInit *child = &draft->children.items[i];
        const Import *import = child->name ? body_layers_find_imported_child(child->layers) : NULL;
        if (!import || !import->alias || !node_is(name, import->alias)) {
            continue;
        }
        if (found) {
            reader_error(resolver->reader, name->place,
                         "more than one child is called '%s'; use an id, such as '%s' or '%s'",
                         name->text, found->name, child->name);
            break;
        }
        found = child;
    }
    return found;
}

/* A body's import takes the place of one that it inherits. */
static void take_import(Resolver *resolver, Draft *draft, const Import *import)
{
    bool replaces = draft->blueprint->import && !import->is_child;
    if (replaces && !draft->owns_children) {
        copy_children(resolver, draft);
    }
    for (uint32_t i = 0; replaces && i < draft->children.count; i++) {
        if (body_layers_find_imported_child(draft->children.items[i].layers)) {
            draft->children.items[i].name = NULL;
        }
    }
    draft->blueprint->import = import;
}

static void write_child(Resolver *resolver, Draft *draft, const ChildWrite *write)
{
    ChildInit *child = write->cell ? find_child(resolver, draft, write->name)
                                   : find_meant_child(resolver, draft, write->name);
    if (!child) {
        ARENA_PUSH(resolver->scratch, draft->children,
                   (ChildInit){.name = write->name->text, .place = write->name->place});
        child = &draft->children.items[draft->children.count - 1];
        if (draft->positions.count > 0) {
            index_child(resolver, draft, draft->children.count - 1);
        }
    }
    child->layers = body_layers_push(resolver->arena, child->layers, write->body, write->cell);
    child->blueprint = NULL;
}

/* Cells have different names, so with no other children there is nothing to merge them with. */
static bool is_lone_grid(const Draft *draft, const Body *body)
{
    bool has_none =
        draft->owns_children ? draft->children.count == 0 : draft->blueprint->child_count == 0;
    return has_none && body->child_count > 0 && body->children[0].cell &&
           body->children[body->child_count - 1].cell;
}

static void take_cells(Resolver *resolver, Draft *draft, const Body *body)
{
    draft->owns_children = true;
    draft->children = (ChildInitList){ARENA_NEW(resolver->arena, ChildInit, body->child_count),
                                      body->child_count, body->child_count};
    draft->cells = draft->children.items;
    for (uint32_t i = 0; i < body->child_count; i++) {
        const ChildWrite *write = &body->children[i];
        draft->children.items[i] = (ChildInit){
            .name = write->name->text,
            .place = write->name->place,
            .layers = body_layers_push(resolver->arena, NULL, write->body, write->cell)};
    }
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
    const ChildInit *renamed =
        blueprint_find_former_child(draft->blueprint, name->text, name->count);
    if (renamed) {
        reader_error(reader, name->place, "the child '%s' is now called '%s'", name->text,
                     renamed->name);
        return;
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
    bool component = draft_values_drop(
        &resolver->values, catalog_find(catalog, SCHEMA_COMPONENT, name->text, name->count));
    ChildInit *child =
        component ? find_child(resolver, draft, name) : find_meant_child(resolver, draft, name);
    if (child) {
        child->name = NULL;
    }
    return component || child;
}

/* Only a draft's latest body is held to its `without`: earlier ones were, in their own drafts. */
static void apply_layer(Resolver *resolver, Draft *draft, const Layer *layer, bool is_latest,
                        WithCheck check)
{
    const Body *body = layer->body;
    resolver->merges += !is_latest;
    draft->blueprint->invalid |= body->invalid;
    for (uint32_t i = 0; i < body->without.count; i++) {
        const Node *name = &body->without.items[i];
        if (!drop(resolver, draft, name) && is_latest && !draft->blueprint->invalid) {
            report_nothing_dropped(resolver, draft, name);
        }
    }
    resolver->reader->warns_of_removals = is_latest && !draft->is_abstract;
    draft_values_apply(&resolver->values, layer, draft->blueprint->invalid ? WITH_UNCHECKED : check,
                       draft->blueprint->prefab);
    if (body->keywords->import) {
        take_import(resolver, draft, body->keywords->import);
    }
    if (is_lone_grid(draft, body)) {
        take_cells(resolver, draft, body);
        return;
    }
    for (uint32_t i = 0; i < body->child_count; i++) {
        write_child(resolver, draft, &body->children[i]);
    }
}

static void apply_layers(Resolver *resolver, Draft *draft, const Layer *layers, bool own)
{
    const Body *bases = own ? body_layers_find_bases(layers) : NULL;
    WithCheck strictest = draft->is_abstract ? WITH_OF_MIXIN : WITH_CHECKED;
    WithCheck check = own && !bases ? strictest : WITH_UNCHECKED;
    for (; layers; layers = layers->earlier) {
        ARENA_PUSH(resolver->scratch, resolver->layers, layers);
    }
    while (resolver->layers.count > 0) {
        const Layer *layer = resolver->layers.items[--resolver->layers.count];
        check = layer->body == bases ? strictest : check;
        apply_layer(resolver, draft, layer, own && resolver->layers.count == 0, check);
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
    draft_values_begin(&resolver->values, blueprint);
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

static void resolve_child(Resolver *resolver, ChildInit *child, FormulaScope *parent);

static void resolve_children(Resolver *resolver, ChildInit *children, uint32_t count,
                             FormulaScope *parent)
{
    uint64_t size = 0;
    for (ChildInit *child = children; child < children + count; child++) {
        /* The whole is about to be rejected, so the rest isn't worth its memory. */
        if (size > MAX_ENTITIES) {
            child->blueprint = &INVALID_BLUEPRINT;
        }
        resolve_child(resolver, child, parent);
        size += child->count * child->blueprint->size;
    }
}

static void finish_children(Resolver *resolver, Draft *draft, FormulaScope *scope)
{
    ChildInit *children = draft->children.items;
    if (children != draft->cells) {
        children = ARENA_NEW(resolver->arena, ChildInit, draft->children.count);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < draft->children.count; i++) {
        if (draft->children.items[i].name) {
            children[count++] = draft->children.items[i];
        }
    }
    resolve_children(resolver, children, count, scope);
    draft->blueprint->children = children;
    draft->blueprint->child_count = count;
    draft->blueprint->child_names = (NameTable){0};
    draft->blueprint->aliases = NULL;
}

static void finish(Resolver *resolver, Draft *draft, FormulaScope *scope)
{
    resolver->merges += draft_values_finish(&resolver->values, draft->blueprint, scope);
    if (draft->owns_children) {
        finish_children(resolver, draft, scope);
    }
    blueprint_finish(draft->blueprint, resolver->arena);
    draft_values_note_variation(resolver->reader, draft->blueprint);
    if (draft->owns_children) {
        renames_index_children(resolver->reader, draft->blueprint);
    }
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

/* `prefab` is NULL for an entity or a child. */
static const Blueprint *resolve(Resolver *resolver, const Layer *layers, const Prefab *prefab,
                                FormulaScope *scope)
{
    ASSERT(layers);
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
    } else {
        draft_values_begin(&resolver->values, NULL);
    }
    if (prefab) {
        draft.blueprint->prefab = prefab->name;
    }
    apply_layers(resolver, &draft, layers, true);
    draft_values_write_copies(&resolver->values, body_layers_find_count(layers));
    draft.blueprint->layers = prefab ? NULL : layers;
    if (prefab) {
        join_ancestors(resolver, draft.blueprint, prefab);
    }
    resolver->merges +=
        cost_of_inheriting(&draft, prefab ? MERGES_PER_CHILD : MERGES_PER_CHILD_OF_ENTITY);
    finish(resolver, &draft, scope);
    if (holds_oversized(&draft)) {
        return &OVERSIZED_BLUEPRINT;
    }
    return within_limits(resolver, draft.blueprint, layers->body->place);
}

static void count_child(Resolver *resolver, ChildInit *child, FormulaScope *parent)
{
    Reader *reader = resolver->reader;
    body_layers_check_copies(reader, child->layers);
    child->was = body_layers_find_was(child->layers);
    body_layers_count(reader, resolver->scratch, child);
    if (child->placement) {
        reader->muting = MUTE_ALL;
        uint32_t count = scope_place_child(reader, parent, child).count;
        reader->muting = MUTE_NOTHING;
        child->count = count > MAX_ENTITIES ? MAX_ENTITIES + 1 : count;
    }
}

static void resolve_child(Resolver *resolver, ChildInit *child, FormulaScope *parent)
{
    if (child->blueprint) {
        return;
    }
    count_child(resolver, child, parent);
    Body *only = child->layers->earlier ? NULL : (Body *)child->layers->body;
    if (only && only->alone) {
        child->blueprint = child->layers->cell
                               ? draft_values_move_cell(resolver->arena, only->alone, child->layers)
                               : only->alone;
        return;
    }
    FormulaScope scope = scope_of_child(parent, child, 1, child->count > 0 ? child->count : 1);
    child->blueprint = resolve(resolver, child->layers, NULL, &scope);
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
    resolver.values = (DraftValues){.reader = reader, .scratch = scratch};
    Prefab **order = prefab_order_sort(reader, scratch);
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        FormulaScope scope = scope_of_prefab(order[i]->name, NULL);
        scope.middling = true;
        order[i]->blueprint = resolve(&resolver, order[i]->layers, order[i], &scope);
    }
    FormulaScope scope = scope_of_scene(definition, 0);
    scope.middling = true;
    resolve_children(&resolver, entities.items, entities.count, &scope);
    Draft scene = {.blueprint = ARENA_NEW(reader->arena, Blueprint, 1)};
    *scene.blueprint = (Blueprint){
        .children = entities.items, .child_count = entities.count, .child_names = entity_names};
    draft_values_begin(&resolver.values, NULL);
    for (uint32_t i = 0; i < definition->catalog.schemas[SCHEMA_RESOURCE].count; i++) {
        ComponentWrite untouched = {.schema =
                                        definition->catalog.schemas[SCHEMA_RESOURCE].items[i]};
        draft_values_write_component(&resolver.values, &untouched, false);
    }
    apply_layers(&resolver, &scene, resource_patches, false);
    scene.blueprint->layers = resource_patches;
    finish(&resolver, &scene, &scope);
    renames_index_children(reader, scene.blueprint);
    check_scene_size(reader, scene.blueprint);
    definition->scene = scene.blueprint;
    definition->is_resolved = true;
}
