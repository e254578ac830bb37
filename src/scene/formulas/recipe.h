/* How a field comes by its value, where that takes more than a literal.
 *
 * What needs only constants is a literal once it is read. What needs `inherited` too is one once
 * inheritance has been applied. Only what needs an instance is left for each instance to work out,
 * which it does by reading the nodes again with its scope at hand. */
#ifndef SCENE_FORMULAS_RECIPE_H
#define SCENE_FORMULAS_RECIPE_H

#include "scene/read/field_write.h"

struct Recipe {
    const Field *field;
    const char *owner; /* What messages put before the field's name, or NULL. */
    FieldWrite write;
    const struct Formula *formula; /* If that is all that it writes. */
    uint64_t formula_key;          /* Then `key`, with the field's name taken in. */
    Value base;                    /* A literal: what it is written over, */
    const Recipe *earlier;         /* unless that varies too. */
    uint32_t depth;                /* How many uses of `inherited` it is above the first value. */
    uint32_t length;               /* Of the chain through `earlier`. */
    uint64_t key;                  /* Which draws are its own. */
    uint64_t hash;                 /* Of all that its results depend on, but for the scope. */
    bool varies; /* If not, its value is known, and it is kept only for its depth. */
};

/* A field as inheritance has it so far. */
typedef struct FieldState {
    Value value; /* A literal. If the recipe varies, it only stands in. */
    const Recipe *recipe;
} FieldState;

/* What a field is part of: a component, a prefab's parameters or a body's keywords. */
typedef struct FieldOwner {
    const char *name;
    const char *oldest_name;
} FieldOwner;

static inline bool recipe_varies(const Recipe *recipe)
{
    return recipe && recipe->varies;
}

static inline bool component_init_varies(const ComponentInit *component, uint32_t field)
{
    return component->recipes && recipe_varies(component->recipes[field]);
}

FieldOwner recipe_owner_of(const Schema *schema);

/* Applies one more body's write. One that fails is kept as if it varied, since a later body may yet
 * replace it: scene/formulas/rehearsal.h reports those that remain. */
FieldState recipe_apply(Reader *reader, FieldOwner owner, const Field *field, FieldState state,
                        const FieldWrite *write);

/* A literal. After a mistake, which the reader counts, something harmless. */
Value recipe_evaluate(Reader *reader, const Recipe *recipe, FormulaScope *scope);

#endif
