#include "scene/formulas/recipe.h"

#include "os/path.h"
#include "scene/formulas/convert.h"
#include "scene/formulas/formula.h"

enum {
    SHORT_CHAIN = 8
};

FieldOwner recipe_owner_of(const Schema *schema)
{
    return (FieldOwner){schema->name, former_names_oldest(schema->was, schema->name)};
}

/* A lone formula is what most instances have, so it is run without reading its node again. */
static Value read_over(Reader *reader, const Recipe *recipe, Value base, FormulaScope *scope)
{
    const Field *field = recipe->field;
    const Node *node = recipe->write.node;
    const Site outer = reader->site;
    const FieldPath owner = {.name = recipe->owner};
    const FieldPath field_path = {owner.name ? &owner : NULL, field->name, 0};
    Datum result;
    reader->site = (Site){.scope = scope, .reach = recipe->write.reach, .key = recipe->key};
    if (recipe->formula) {
        reader->site.key = recipe->formula_key;
        reader->site.field_type = field->type;
        reader->site.inherited = base;
        reader->site.path = &field_path;
        reader->site.formula = node;
        if (formula_run(reader, node, recipe->formula, &result)) {
            base = convert_to_literal(reader, field->type, result, base, node->place, &field_path);
        }
    } else {
        base = field_write_apply(reader, field, recipe->write.op, node, base, &field_path);
    }
    reader->site = outer;
    return base;
}

static uint64_t hash_of(Reader *reader, const Recipe *recipe, bool merges)
{
    const FieldWrite *write = &recipe->write;
    uint64_t hash = hash_word(node_hash(recipe->key, write->node), write->constants_read);
    hash = hash_word(hash, (uint64_t)write->op << 24 | (uint64_t)write->reach.first << 16 |
                               (uint64_t)write->reach.end << 8 | write->node->place.source->format);
    TypeKind kind = recipe->field->type->kind;
    if (kind == KIND_ASSET || kind_is_container(kind)) {
        /* The same text names other files from another folder. */
        const char *path = write->node->place.source->path;
        hash = hash_bytes(hash, path, path_folder_length(path));
    }
    if (recipe->earlier) {
        return hash_word(hash, recipe->earlier->hash);
    }
    if (!merges) {
        return hash;
    }
    return datum_hash(hash, convert_to_datum(reader->arena, recipe->field->type, recipe->base));
}

static bool try_read_over(Reader *reader, const Recipe *recipe, Value *out)
{
    uint32_t mistakes = reader->mistakes;
    Muting muting = reader->muting;
    reader->muting = MUTE_ALL;
    *out = read_over(reader, recipe, recipe->base, NULL);
    reader->muting = muting;
    return reader->mistakes == mistakes;
}

FieldState recipe_apply(Reader *reader, FieldOwner owner, const Field *field, FieldState state,
                        const FieldWrite *write)
{
    bool inherits = write->needs & NEEDS_INHERITED;
    bool is_partial = field->type->kind == KIND_RECORD || field->type->kind == KIND_VARIANT;
    bool is_over_default = !state.recipe && state.value.integer == field->initial.integer;
    bool merges = inherits || is_partial;
    if (!(write->needs & (NEEDS_INHERITED | NEEDS_INSTANCE)) && (!is_partial || is_over_default)) {
        return (FieldState){write->value, NULL};
    }
    if (write->invalid) {
        return state;
    }
    Recipe recipe = {.field = field, .owner = owner.name, .write = *write, .base = state.value};
    recipe.earlier = merges && recipe_varies(state.recipe) ? state.recipe : NULL;
    recipe.length = recipe.earlier ? recipe.earlier->length + 1 : 1;
    recipe.depth = (merges && state.recipe ? state.recipe->depth : 0) + inherits;
    recipe.key = hash_word(hash_string(0, owner.oldest_name), recipe.depth);
    recipe.varies = recipe.earlier || (write->needs & NEEDS_INSTANCE) ||
                    !try_read_over(reader, &recipe, &state.value);
    if (recipe.varies) {
        recipe.hash = hash_of(reader, &recipe, merges);
        state.value = recipe.base;
        if (write->op == FIELD_SET && formula_stands_for(reader, field->type, write->node)) {
            recipe.formula = formula_find(reader->definition, write->node);
            recipe.formula_key = field_write_key(recipe.key, field);
        }
    }
    if (recipe.varies || recipe.depth > 0) {
        state.recipe = arena_duplicate(reader->arena, &recipe, 1, sizeof recipe);
    } else {
        state.recipe = NULL;
    }
    return state;
}

Value recipe_evaluate(Reader *reader, const Recipe *recipe, FormulaScope *scope)
{
    ASSERT(recipe->varies);
    if (!recipe->earlier) {
        return read_over(reader, recipe, recipe->base, scope);
    }
    uint32_t length = recipe->length;
    const Recipe *few[SHORT_CHAIN];
    const Recipe **chain = few;
    if (length > SHORT_CHAIN) {
        chain = ARENA_NEW(reader->arena, const Recipe *, length);
    }
    const Recipe *first = recipe;
    uint32_t count = 0;
    for (; recipe; recipe = recipe->earlier) {
        first = chain[count++] = recipe;
    }
    Value value = first->base;
    uint32_t mistakes = reader->mistakes;
    while (count > 0 && reader->mistakes == mistakes) {
        value = read_over(reader, chain[--count], value, scope);
    }
    return value;
}
