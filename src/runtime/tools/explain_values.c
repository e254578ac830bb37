#include "runtime/tools/explain_values.h"

#include "scene/body_layers.h"
#include "scene/formulas/formula.h"
#include "scene/provenance.h"

#include <string.h>

enum {
    VALUE_COLUMN = 34
};

void explainer_begin_line(Explainer *explainer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explainer->line_start = explainer->out->length;
    buffer_vformat(explainer->out, format, arguments);
    va_end(arguments);
}

void explainer_end_line(Explainer *explainer, SourceLoc place, const char *owner)
{
    Buffer *out = explainer->out;
    size_t width = out->length - explainer->line_start;
    buffer_format(out, "%*s", width + 2 < VALUE_COLUMN ? (int)(VALUE_COLUMN - width) : 2, "");
    if (place.source->text && strcmp(place.source->path, "--set") == 0) {
        buffer_format(out, "--set %s\n", place.source->text);
    } else if (owner) {
        buffer_format(out, "%s:%u (%s)\n", place.source->path, place.line, owner);
    } else {
        buffer_format(out, "%s:%u\n", place.source->path, place.line);
    }
}

static void add_inputs(Explainer *explainer, const Node *node, const Formula *formula)
{
    const char *joint = ", with ";
    for (uint32_t i = 0; i < formula->expression.name_count; i++) {
        ExpressionInput input;
        if (formula_read_input(&explainer->reader, node, formula, i, &input) && input.is_given) {
            buffer_format(explainer->out, "%s%s = ", joint, formula->expression.names[i].text);
            datum_describe(input.value, explainer->out);
            joint = ", ";
        }
    }
}

/* A line for each formula within the node, as the site sees it. */
static void add_formulas(Explainer *explainer, const Node *node, Site site)
{
    for (uint32_t i = 0; node->kind != NODE_SCALAR && i < node->count; i++) {
        /* Within a record, `inherited` is that of an inner field. */
        site.field_type = node->kind == NODE_MAP ? NULL : site.field_type;
        add_formulas(explainer, node->kind == NODE_MAP ? node_value(node, i) : &node->items[i],
                     site);
    }
    const Formula *formula =
        formula_starts(node) ? formula_find(explainer->reader.definition, node) : NULL;
    if (formula) {
        buffer_add(explainer->out, "        ");
        node_write_briefly(node, explainer->out);
        explainer->reader.site = site;
        add_inputs(explainer, node, formula);
        explainer->reader.site = (Site){0};
        buffer_add(explainer->out, "\n");
    }
}

/* `type` is NULL if what it is written over isn't known. */
static void add_write(Explainer *explainer, FormulaScope *scope, const FieldWrite *write,
                      const Type *type, Value inherited)
{
    if (!write || write->needs == 0) {
        return;
    }
    if (write->op != FIELD_SET) {
        buffer_add(explainer->out, write->op == FIELD_ADD ? "        adds " : "        removes ");
        node_write_briefly(write->node, explainer->out);
        buffer_add(explainer->out, "\n");
    }
    add_formulas(
        explainer, write->node,
        (Site){.scope = scope, .reach = write->reach, .field_type = type, .inherited = inherited});
}

typedef struct SourceList {
    Arena *arena;
    ARRAY(FieldSource) sources;
} SourceList;

static bool add_source(void *context, const FieldSource *source)
{
    SourceList *list = context;
    ARENA_PUSH(list->arena, list->sources, *source);
    return true;
}

static Value value_of(Reader *reader, FieldState state, FormulaScope *scope)
{
    return recipe_varies(state.recipe) ? recipe_evaluate(reader, state.recipe, scope) : state.value;
}

/* Gives each source the value that the field has once it is applied. The default is the last. */
static void replay(Reader *reader, FormulaScope *scope, const Schema *schema, uint32_t index,
                   SourceList *list)
{
    const Field *field = &schema->record.fields[index];
    FieldState state = {field->initial, field->recipe};
    ARENA_PUSH(list->arena, list->sources,
               (FieldSource){.place = field->place,
                             .value = value_of(reader, state, scope),
                             .write = field->formula});
    for (uint32_t i = list->sources.count - 1; i-- > 0;) {
        FieldSource *source = &list->sources.items[i];
        FieldWrite write = *source->write;
        write.value = source->value;
        state = recipe_apply(reader, recipe_owner_of(schema), field, state, &write);
        if (write.needs != 0 || recipe_varies(state.recipe) || i == 0) {
            source->value = value_of(reader, state, scope);
        }
    }
}

void explain_field(Explainer *explainer, FormulaScope *scope, const ComponentInit *component,
                   uint32_t index)
{
    const Field *field = &component->schema->record.fields[index];
    SourceList list = {.arena = explainer->reader.arena};
    bool is_placed = component->schema == explainer->point_of;
    provenance_each_source(scope->blueprint, is_placed ? 1 : scope->copy, component->schema, index,
                           add_source, &list);
    if (is_placed && index < explainer->point->count && list.sources.count > 0) {
        list.sources.items[0].value = explainer->point->items[index];
    }
    replay(&explainer->reader, scope, component->schema, index, &list);
    for (uint32_t i = 0; i < list.sources.count; i++) {
        const FieldSource *source = &list.sources.items[i];
        bool is_default = i + 1 == list.sources.count;
        if (i == 0) {
            explainer_begin_line(explainer, "    %s: ", field->name);
        } else {
            explainer_begin_line(explainer, "      overrides ");
        }
        literal_describe(explainer->out, field->type, source->value);
        const char *owner = source->prefab ? source->prefab->name : NULL;
        explainer_end_line(explainer, source->place, is_default ? "default" : owner);
        Value inherited = {0};
        if (!is_default) {
            inherited = source[1].value;
        }
        add_write(explainer, scope, source->write, is_default ? NULL : field->type, inherited);
    }
}

/* The last body that gives the parameter its value, and what it wrote, which may be nothing. */
typedef struct ParamSource {
    const Body *body;
    const Node *node;
    Reach reach;
} ParamSource;

static ParamSource find_param_in(const Layer *layers, const char *name)
{
    for (; layers; layers = layers->earlier) {
        const Body *body = layers->body;
        const BodyKeywords *keywords = body->keywords;
        const Node *given = keywords->with ? node_get(keywords->with, name) : NULL;
        uint32_t index =
            keywords->params ? type_find_field(keywords->params, name, strlen(name)) : NOT_FOUND;
        if (given) {
            return (ParamSource){body, given, body_reach_of_with(body)};
        }
        if (index != NOT_FOUND) {
            return (ParamSource){body, keywords->param_defaults[index].node,
                                 keywords->param_defaults[index].reach};
        }
    }
    return (ParamSource){0};
}

void explain_params(Explainer *explainer, FormulaScope *scope)
{
    const Blueprint *blueprint = scope->blueprint;
    buffer_add(explainer->out, scope->params.count > 0 ? "  params\n" : "");
    for (uint32_t i = 0; i < scope->params.count; i++) {
        const Field *field = &blueprint->params->schema->record.fields[i];
        ParamSource source = find_param_in(blueprint->layers, field->name);
        const char *owner = NULL;
        for (const Ancestors *at = blueprint->ancestors; at && !source.body; at = at->earlier) {
            source = find_param_in(at->prefab->layers, field->name);
            owner = at->prefab->name;
        }
        explainer_begin_line(explainer, "    %s: ", field->name);
        datum_describe(*datum_value(scope->params, i), explainer->out);
        explainer_end_line(explainer, source.node ? source.node->place : field->place, owner);
        if (source.node) {
            scope->innermost_open = i + 1;
            add_formulas(explainer, source.node, (Site){.scope = scope, .reach = source.reach});
            scope->innermost_open = 0;
        }
    }
}

static const Body *find_enabling(const Layer *layers)
{
    while (layers && !layers->body->keywords->enabled) {
        layers = layers->earlier;
    }
    return layers ? layers->body : NULL;
}

void explain_enabled(Explainer *explainer, FormulaScope *scope)
{
    const Blueprint *blueprint = scope->blueprint;
    const Body *body = find_enabling(blueprint->layers);
    const char *owner = NULL;
    for (const Ancestors *at = blueprint->ancestors; at && !body; at = at->earlier) {
        body = find_enabling(at->prefab->layers);
        owner = at->prefab->name;
    }
    if (body) {
        FieldState state = {{.integer = !blueprint->disabled}, blueprint->enabled_recipe};
        explainer_begin_line(explainer, "  enabled: %s",
                             value_of(&explainer->reader, state, scope).integer ? "true" : "false");
        explainer_end_line(explainer, body->place, owner);
        add_write(explainer, scope, body->keywords->enabled, NULL, (Value){0});
    }
}

void explain_placement(Explainer *explainer, FormulaScope *parent, const ChildInit *child)
{
    const Body *body = body_layers_find_count(child->layers);
    if (body) {
        const BodyKeywords *keywords = body->keywords;
        add_write(explainer, parent, keywords->points ? keywords->points : keywords->count, NULL,
                  (Value){0});
    }
}

void explain_constant(Explainer *explainer, const Constant *constant)
{
    for (uint32_t i = constant->nodes.count; i-- > 0;) {
        const Node *node = constant->nodes.items[i];
        if (i + 1 == constant->nodes.count) {
            explainer_begin_line(explainer, "constant %s: ", constant->name);
            datum_describe(constant->value, explainer->out);
        } else {
            explainer_begin_line(explainer, "      overrides ");
            node_write_briefly(node, explainer->out);
        }
        explainer_end_line(explainer, node->place, NULL);
        add_formulas(explainer, node, (Site){0});
    }
}
