#include "instance/stencil.h"

#include "scene/formulas/convert.h"
#include "scene/formulas/formula.h"
#include "scene/formulas/scope.h"
#include "types/scalar.h"

enum {
    MOST_PARAMS = 64, /* One bit for each. */
    MOST_FIELDS = 64,
};

/* An input that differs from one spawn to the next. */
typedef struct Wire {
    ExpressionInput *input;
    const Datum *source;
} Wire;

typedef struct Step {
    const Expression *expression;
    ExpressionInput *inputs;
    ARRAY(Wire) wires;
    uint64_t key;
    uint64_t param_bit; /* If it works out a parameter, which `spawn` may give instead. */
    const Type *type;
    Datum *blank;
} Step;

typedef struct Reset {
    Datum *blank;
    Datum value;
} Reset;

struct Stencil {
    Evaluator *evaluator;
    const Type *params; /* A record, or NULL. */
    Derivation *model;  /* Filled in place, and then copied. */
    size_t size;
    ARRAY(Reset) resets;
    ARRAY(Step) steps;
};

static bool is_plain(const Type *type)
{
    return type->kind == KIND_BOOL || kind_is_integer(type->kind) || kind_is_real(type->kind);
}

static Datum *param_blank(const Stencil *stencil, uint32_t index)
{
    return (Datum *)datum_value(stencil->model->params, index);
}

static uint32_t find_param(const Stencil *stencil, const Recipe *recipe, uint32_t name,
                           uint32_t own)
{
    const FormulaName *meaning = &recipe->formula->names[name];
    const ExpressionName *spelling = &recipe->formula->expression.names[name];
    Reach reach = recipe->write.reach;
    if (!stencil->params || !meaning->may_be_param || reach.first > 0 || reach.end == 0) {
        return NOT_FOUND;
    }
    uint32_t index = type_find_field(stencil->params, spelling->text, spelling->length);
    return index == own && meaning->constant ? NOT_FOUND : index;
}

/* `own` is the parameter that the step works out, or NOT_FOUND. It may read only earlier ones. */
static bool wire_inputs(Reader *reader, const Stencil *stencil, const Recipe *recipe, uint32_t own,
                        Step *step)
{
    const Formula *formula = recipe->formula;
    for (uint32_t i = 0; i < formula->expression.name_count; i++) {
        ExpressionInput *input = &step->inputs[i];
        uint32_t param = find_param(stencil, recipe, i, own);
        if (param != NOT_FOUND && param >= own) {
            return false;
        }
        if (param != NOT_FOUND || formula->names[i].meaning == MEANS_INHERITED) {
            input->is_given = true;
            ARENA_PUSH(
                reader->arena, step->wires,
                (Wire){input, param != NOT_FOUND ? param_blank(stencil, param) : step->blank});
        } else if (!formula_read_input(reader, recipe->write.node, formula, i, input)) {
            return false;
        }
    }
    return true;
}

static bool add_steps(Reader *reader, Stencil *stencil, const Recipe *recipe, uint32_t own,
                      Datum *blank)
{
    const Type *type = recipe->field->type;
    if (!recipe->formula || !is_plain(type) || recipe->length > MOST_FIELDS) {
        return false;
    }
    if (!recipe->earlier) {
        ARENA_PUSH(reader->arena, stencil->resets,
                   (Reset){blank, convert_to_datum(reader->arena, type, recipe->base)});
    } else if (!add_steps(reader, stencil, recipe->earlier, own, blank)) {
        return false;
    }
    const Expression *expression = &recipe->formula->expression;
    Step step = {.expression = expression,
                 .inputs = ARENA_NEW(reader->arena, ExpressionInput, expression->name_count),
                 .key = recipe->formula_key,
                 .param_bit = own != NOT_FOUND ? 1ULL << own : 0,
                 .type = type,
                 .blank = blank};
    bool is_wired = wire_inputs(reader, stencil, recipe, own, &step);
    ARENA_PUSH(reader->arena, stencil->steps, step);
    return is_wired;
}

static bool list_params(Arena *arena, const ComponentInit *params, Derivation *parts)
{
    const Type *record = &params->schema->record;
    Datum *pairs = ARENA_NEW(arena, Datum, (size_t)record->count * 2);
    for (size_t i = 0; i < record->count; i++) {
        const Field *field = &record->fields[i];
        if (i == MOST_PARAMS || kind_is_container(field->type->kind)) {
            return false;
        }
        pairs[i * 2] = datum_of_text(field->name, strlen(field->name));
        pairs[i * 2 + 1] = convert_to_datum(arena, field->type, params->values[i]);
    }
    parts->params = (Datum){.kind = DATUM_MAP, .count = record->count, .items = pairs};
    return true;
}

/* In the order in which derive.c lists them. */
static bool list_fields(const Blueprint *blueprint, DerivedField *fields, const Recipe **recipes,
                        uint32_t *count)
{
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        const ComponentInit *component = &blueprint->components[i];
        for (uint32_t j = 0; j < component->schema->record.count; j++) {
            if (!component_init_varies(component, j)) {
                continue;
            }
            if (*count == MOST_FIELDS) {
                return false;
            }
            recipes[*count] = component->recipes[j];
            fields[(*count)++] = (DerivedField){.schema = component->schema->index, .field = j};
        }
    }
    return true;
}

static bool plan(Reader *reader, Stencil *stencil, const ComponentInit *params,
                 const Recipe *const *recipes)
{
    for (uint32_t i = 0; params && i < stencil->params->count; i++) {
        Datum *blank = param_blank(stencil, i);
        if (!component_init_varies(params, i)) {
            ARENA_PUSH(reader->arena, stencil->resets, (Reset){blank, *blank});
        } else if (!add_steps(reader, stencil, params->recipes[i], i, blank)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < stencil->model->field_count; i++) {
        if (!add_steps(reader, stencil, recipes[i], NOT_FOUND,
                       (Datum *)&stencil->model->fields[i].value)) {
            return false;
        }
    }
    return true;
}

Stencil *stencil_create(Reader *reader, const Blueprint *blueprint)
{
    DerivedField fields[MOST_FIELDS];
    const Recipe *recipes[MOST_FIELDS] = {0};
    Derivation parts = {.depth = 1,
                        .births = &(Birth){.copy = 1},
                        .fields = fields,
                        .count = 1,
                        .disabled = blueprint->disabled};
    if (blueprint->size_varies || recipe_varies(blueprint->enabled_recipe) ||
        (blueprint->params && !list_params(reader->arena, blueprint->params, &parts)) ||
        !list_fields(blueprint, fields, recipes, &parts.field_count)) {
        return NULL;
    }
    Stencil *stencil = ARENA_NEW(reader->arena, Stencil, 1);
    stencil->evaluator = reader->definition->evaluator;
    stencil->params = blueprint->params ? &blueprint->params->schema->record : NULL;
    stencil->size = derivation_size(&parts);
    stencil->model = derivation_pack_into(arena_alloc(reader->arena, 1, stencil->size), &parts);

    FormulaScope bare = scope_of_prefab(NULL, NULL);
    reader->site = (Site){.scope = &bare};
    bool is_planned = plan(reader, stencil, blueprint->params, recipes);
    reader->site = (Site){0};
    return is_planned ? stencil : NULL;
}

static Datum datum_of_plain(const Type *type, Value value)
{
    DatumKind kind = kind_is_real(type->kind) ? DATUM_REAL : DATUM_INTEGER;
    return (Datum){type->kind == KIND_BOOL ? DATUM_BOOL : kind, .integer = value.integer};
}

static bool fit(const Type *type, Datum *datum)
{
    Value value = {.integer = datum->integer};
    if (!convert_is_identity(type, *datum)) {
        if (type->kind == KIND_BOOL ||
            (datum->kind != DATUM_INTEGER && datum->kind != DATUM_REAL)) {
            return false;
        }
        Fit outcome = datum->kind == DATUM_INTEGER
                          ? scalar_from_integer(type->kind, datum->integer, &value)
                          : scalar_from_real(type->kind, datum->real, &value);
        if (outcome != FIT_OK) {
            return false;
        }
        *datum = datum_of_plain(type, value);
    }
    return !(type->has_min || type->has_max) || value_in_range(type, value);
}

static bool run_step(Evaluator *evaluator, const Step *step, Arena *scratch, uint64_t luck)
{
    for (uint32_t i = 0; i < step->wires.count; i++) {
        step->wires.items[i].input->value = *step->wires.items[i].source;
    }
    ExpressionFault fault;
    Draws draws = {.key = hash_word(luck, step->key)};
    return evaluator->run(evaluator, step->expression, step->inputs, draws, scratch, step->blank,
                          &fault) &&
           fit(step->type, step->blank);
}

static const void *moved(const Stencil *stencil, const Derivation *copy, const void *pointer)
{
    return (const char *)copy + ((const char *)pointer - (const char *)stencil->model);
}

/* What was given goes behind the rest, and shares the parameters' names. */
static Derivation *copy_model(const Stencil *stencil, Memory *memory, const DeriveRequest *request)
{
    size_t pair_size = 2 * sizeof(Datum);
    Derivation *copy = mem_alloc_fixed(memory, stencil->size + request->given_count * pair_size);
    if (!copy) {
        return NULL;
    }
    memcpy(copy, stencil->model, stencil->size);
    copy->births = moved(stencil, copy, copy->births);
    copy->fields = moved(stencil, copy, copy->fields);
    copy->child_counts = NULL;
    if (!stencil->params) {
        return copy;
    }
    Datum *items = (Datum *)moved(stencil, copy, copy->params.items);
    copy->params.items = items;
    for (size_t i = 0; i < (size_t)copy->params.count * 2; i++) {
        if (datum_is_text(items[i])) {
            items[i].text = moved(stencil, copy, items[i].text);
        }
    }
    Datum *given = (Datum *)(void *)((char *)copy + stencil->size);
    for (size_t i = 0; i < request->given_count; i++) {
        memcpy(&given[i * 2], datum_key(copy->params, request->given[i].index), pair_size);
    }
    if (request->given_count > 0) {
        copy->with = datum_sorted_map(given, request->given_count);
    }
    return copy;
}

Derivation *stencil_fill(Stencil *stencil, Arena *scratch, uint64_t luck,
                         const DeriveRequest *request)
{
    for (uint32_t i = 0; i < stencil->resets.count; i++) {
        *stencil->resets.items[i].blank = stencil->resets.items[i].value;
    }
    uint64_t given = 0;
    for (uint32_t i = 0; i < request->given_count; i++) {
        uint32_t index = request->given[i].index;
        const Type *type = stencil->params->fields[index].type;
        if (!is_plain(type)) {
            return NULL;
        }
        *param_blank(stencil, index) = datum_of_plain(type, request->given[i].value);
        given |= 1ULL << index;
    }
    for (uint32_t i = 0; i < stencil->steps.count; i++) {
        const Step *step = &stencil->steps.items[i];
        if (!(step->param_bit & given) && !run_step(stencil->evaluator, step, scratch, luck)) {
            return NULL;
        }
    }
    ((Birth *)stencil->model->births)->luck = luck;
    return copy_model(stencil, scratch->memory, request);
}
