/* Finds the edit behind a value that comes through formulas, + or -. One edit may reach many fields
 * of many heirs, and they all count on its line of the report. */
#include "reload/migration.h"
#include "scene/formulas/constants.h"
#include "scene/formulas/formula.h"
#include "scene/formulas/recipe.h"
#include "scene/provenance.h"

enum {
    MOST_SOURCES = 16,
    MOST_STEPS = 64, /* From a formula back through constants. */
    MOST_PARAMS = 64,
};

/* The writes that have a say in a field, the last applied first. */
typedef struct Sources {
    const Type *type;
    FieldSource items[MOST_SOURCES];
    uint32_t count;
    bool is_complete;
    bool has_formulas;
} Sources;

typedef struct Search {
    const Migration *migration;
    uint32_t origin;
    Buffer *out;
    const Constant *changed;         /* The first that has been met. */
    const char *params[MOST_PARAMS]; /* Those that may have a say in the field. */
    uint32_t param_count;
} Search;

static bool add_source(void *context, const FieldSource *source)
{
    Sources *sources = context;
    TypeKind kind = sources->type->kind;
    sources->items[sources->count++] = *source;
    sources->has_formulas |= source->write->needs != 0;
    sources->is_complete =
        !(source->write->needs & NEEDS_INHERITED) && kind != KIND_RECORD && kind != KIND_VARIANT;
    return !sources->is_complete && sources->count < MOST_SOURCES - 1;
}

/* The default has no place. */
static Sources find_sources(const Blueprint *blueprint, const Schema *schema, uint32_t index)
{
    const Field *field = &schema->record.fields[index];
    Sources sources = {.type = field->type};
    if (blueprint_find_component(blueprint, schema)) {
        provenance_each_source(blueprint, 1, schema, index, add_source, &sources);
    }
    if (!sources.is_complete) {
        sources.items[sources.count++] =
            (FieldSource){.value = field->initial, .write = field->formula};
        sources.has_formulas |= field->formula != NULL;
    }
    return sources;
}

static const Constant *find_old(const Search *search, const Constant *constant)
{
    return names_find(&search->migration->old->definition->constant_names, constant->name,
                      strlen(constant->name));
}

static void note_param(Search *search, const char *name)
{
    for (uint32_t i = 0; i < search->param_count; i++) {
        if (strcmp(search->params[i], name) == 0) {
            return;
        }
    }
    if (search->param_count < MOST_PARAMS) {
        search->params[search->param_count++] = name;
    }
}

static void find_changed_input(Search *search, const Node *node)
{
    for (uint32_t i = 0; node->kind != NODE_SCALAR && i < node->count; i++) {
        find_changed_input(search, node->kind == NODE_MAP ? node_value(node, i) : &node->items[i]);
    }
    const Formula *formula =
        formula_starts(node) ? formula_find(search->migration->next->definition, node) : NULL;
    for (uint32_t i = 0; formula && i < formula->expression.name_count; i++) {
        const Constant *constant = formula->names[i].constant;
        const Constant *old = constant ? find_old(search, constant) : NULL;
        if (formula->names[i].may_be_param) {
            note_param(search, formula->expression.names[i].text);
        }
        if (!search->changed && old && old->hash != constant->hash) {
            search->changed = constant;
        }
    }
}

static uint64_t hash_of_text(const Constant *constant)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < constant->nodes.count; i++) {
        hash = node_hash(hash, constant->nodes.items[i]);
    }
    return hash;
}

/* Narrows two maps or lists down to the one item in which they differ, if there is just one. */
static void write_difference(Datum old, Datum next, Buffer *out)
{
    uint32_t differing = 0;
    uint32_t at = 0;
    bool is_map = next.kind == DATUM_MAP;
    for (uint32_t i = 0; old.kind == next.kind && old.kind >= DATUM_LIST &&
                         old.count == next.count && i < next.count * (is_map ? 2 : 1);
         i++) {
        if (!datum_equal(old.items[i], next.items[i])) {
            differing += is_map && i % 2 == 0 ? 2 : 1;
            at = i;
        }
    }
    if (differing != 1) {
        buffer_add(out, " ");
        datum_describe(old, out);
        buffer_add(out, " -> ");
        datum_describe(next, out);
        return;
    }
    if (is_map) {
        buffer_format(out, ".%s", next.items[at - 1].text);
    } else {
        buffer_format(out, "[%u]", at + 1);
    }
    write_difference(old.items[at], next.items[at], out);
}

/* Goes back to the constant whose own text was edited. */
static void write_constant(Search *search)
{
    const Constant *constant = search->changed;
    for (int i = 0;
         i < MOST_STEPS && hash_of_text(constant) == hash_of_text(find_old(search, constant));
         i++) {
        search->changed = NULL;
        for (uint32_t j = 0; j < constant->nodes.count; j++) {
            find_changed_input(search, constant->nodes.items[j]);
        }
        constant = search->changed ? search->changed : constant;
    }
    buffer_add(search->out, constant->name);
    write_difference(find_old(search, constant)->value, constant->value, search->out);
}

/* One parameter in one version of a blueprint. */
typedef struct ParamState {
    const Field *field;
    Value value;
    const Recipe *recipe; /* If it varies. */
} ParamState;

static ParamState state_of_param(const Blueprint *blueprint, const char *name)
{
    const ComponentInit *params = blueprint ? blueprint->params : NULL;
    uint32_t index =
        params ? type_find_field(&params->schema->record, name, strlen(name)) : NOT_FOUND;
    if (index == NOT_FOUND) {
        return (ParamState){0};
    }
    return (ParamState){&params->schema->record.fields[index], params->values[index],
                        component_init_varies(params, index) ? params->recipes[index] : NULL};
}

static bool is_same_param(ParamState a, ParamState b)
{
    if (!a.field || !b.field || !type_same_layout(a.field->type, b.field->type)) {
        return false;
    }
    if (a.recipe || b.recipe) {
        return a.recipe && b.recipe && a.recipe->hash == b.recipe->hash;
    }
    return literal_equal(a.field->type, a.value, b.value);
}

static bool shows_param(const void *edit, const Blueprint *old, const Blueprint *next)
{
    const ParamState *versions = edit;
    return is_same_param(state_of_param(old, versions[1].field->name), versions[0]) &&
           is_same_param(state_of_param(next, versions[1].field->name), versions[1]);
}

static void write_node_or_value(const Node *node, const Type *type, Value value, Buffer *out)
{
    if (node && node->kind == NODE_SCALAR) {
        node_write_briefly(node, out);
    } else {
        literal_describe(out, type, value);
    }
}

static void write_param_edit(Search *search, uint32_t origin, const ParamState versions[2])
{
    const Recipe *recipe = versions[1].recipe;
    if (recipe && versions[0].recipe &&
        node_hash(0, recipe->write.node) == node_hash(0, versions[0].recipe->write.node)) {
        find_changed_input(search, recipe->write.node);
    }
    if (search->changed) {
        write_constant(search);
        return;
    }
    migration_write_edit_label(search->migration, origin, true, (EditTest){shows_param, versions},
                               search->out);
    buffer_format(search->out, ".params.%s ", versions[1].field->name);
    for (int i = 0; i < 2; i++) {
        write_node_or_value(versions[i].recipe ? versions[i].recipe->write.node : NULL,
                            versions[i].field->type, versions[i].value, search->out);
        buffer_add(search->out, i == 0 ? " -> " : "");
    }
}

/* Adds the parameters that the noted ones follow from. */
static void note_inputs_of_params(Search *search, const Blueprint *blueprint)
{
    for (uint32_t i = 0; i < search->param_count; i++) {
        for (const Recipe *recipe = state_of_param(blueprint, search->params[i]).recipe; recipe;
             recipe = recipe->earlier) {
            find_changed_input(search, recipe->write.node);
        }
    }
    search->changed = NULL;
}

/* The outermost first, since a child's may follow from its parent's. */
static bool write_param(Search *search, uint32_t origin)
{
    const Migration *migration = search->migration;
    const Origin *place = &migration->old->origins.items[origin];
    const Blueprint *next =
        migration->next->origins.items[migration->mappings[origin].origin].blueprint;
    note_inputs_of_params(search, next);
    if (place->parent > ORIGIN_SCENE && write_param(search, place->parent)) {
        return true;
    }
    for (uint32_t i = 0; i < search->param_count; i++) {
        const ParamState versions[] = {state_of_param(place->blueprint, search->params[i]),
                                       state_of_param(next, search->params[i])};
        if (versions[0].field && versions[1].field &&
            type_same_layout(versions[0].field->type, versions[1].field->type) &&
            !is_same_param(versions[0], versions[1])) {
            write_param_edit(search, origin, versions);
            return true;
        }
    }
    return false;
}

static bool says_the_same(const Sources *old, const Sources *next, uint32_t at)
{
    const FieldSource *a = &old->items[at];
    const FieldSource *b = &next->items[at];
    if (a->write && b->write) {
        return a->write->op == b->write->op &&
               node_hash(0, a->write->node) == node_hash(0, b->write->node);
    }
    return !a->write && !b->write && type_same_layout(old->type, next->type) &&
           literal_equal(next->type, a->value, b->value);
}

static void write_source(const Type *type, const FieldSource *source, Buffer *out)
{
    const FieldWrite *write = source->write;
    if (write && write->node->kind != NODE_SCALAR && write->needs != 0) {
        buffer_add(out, write->op == FIELD_SET ? "" : (write->op == FIELD_ADD ? "+" : "-"));
        node_write_briefly(write->node, out);
    } else {
        write_node_or_value(write && write->needs != 0 ? write->node : NULL, type, source->value,
                            out);
    }
}

/* A write that has been edited, in the version that has it. */
typedef struct EditedWrite {
    FieldPair pair;
    const FieldWrite *write;
    bool is_old;
} EditedWrite;

static bool shows_write(const void *context, const Blueprint *old, const Blueprint *next)
{
    const EditedWrite *edit = context;
    const Sources sources = edit->is_old
                                ? find_sources(old, edit->pair.old_schema, edit->pair.old_field)
                                : find_sources(next, edit->pair.schema, edit->pair.field);
    for (uint32_t i = 0; i < sources.count; i++) {
        if (edit->write && sources.items[i].write == edit->write) {
            return true;
        }
    }
    return false;
}

static void write_edit(const Search *search, FieldPair pair, const Sources *old,
                       const Sources *next, uint32_t at)
{
    /* Where a write has come or gone, the body that has it is the one that was edited. */
    const FieldSource *edited = old->count > next->count ? &old->items[at] : &next->items[at];
    Buffer *out = search->out;
    if (edited->prefab) {
        buffer_add(out, edited->prefab->name);
    } else if (edited->place.source) {
        const EditedWrite write = {pair, edited->write, old->count > next->count};
        migration_write_edit_label(search->migration, search->origin, true,
                                   (EditTest){shows_write, &write}, out);
    }
    buffer_format(out, "%s%s.%s ", out->length > 0 ? "." : "", pair.schema->name,
                  pair.schema->record.fields[pair.field].name);
    write_source(old->type, &old->items[at], out);
    buffer_add(out, " -> ");
    write_source(next->type, &next->items[at], out);
}

bool migration_write_cause(const Migration *migration, uint32_t origin, FieldPair pair, Buffer *out)
{
    const Definition *before = migration->old->definition;
    if (migration->report.silent || !before->is_resolved) {
        return false;
    }
    const Origin *place = &migration->next->origins.items[migration->mappings[origin].origin];
    const Sources old = find_sources(migration->old->origins.items[origin].blueprint,
                                     pair.old_schema, pair.old_field);
    const Sources next = find_sources(place->blueprint, pair.schema, pair.field);
    Search search = {.migration = migration, .origin = origin, .out = out};
    for (uint32_t i = 0; (old.has_formulas || next.has_formulas) && i < old.count && i < next.count;
         i++) {
        if (!says_the_same(&old, &next, i)) {
            write_edit(&search, pair, &old, &next, i);
            return true;
        }
        if (next.items[i].write) {
            find_changed_input(&search, next.items[i].write->node);
        }
        if (search.changed) {
            write_constant(&search);
            return true;
        }
    }
    return search.param_count > 0 && write_param(&search, origin);
}
