/* What formulas see of one instance: its parameters, its luck and which copy it is. */
#ifndef SCENE_FORMULAS_SCOPE_H
#define SCENE_FORMULAS_SCOPE_H

#include "scene/formulas/recipe.h"

typedef enum ParamStatus {
    PARAM_UNREAD,
    PARAM_OPEN, /* It is waiting for those that it names. */
    PARAM_READY,
    PARAM_BROKEN,
    PARAM_ABSENT,
} ParamStatus;

struct FormulaScope {
    FormulaScope *outer;        /* Its parent's, or NULL. */
    const Blueprint *blueprint; /* NULL for an orphan. */
    const char *name;           /* For messages. NULL for the scene's. */
    Entity entity;              /* Likewise, for the root of a spawned tree, or zero. */
    bool numbered;
    bool middling;   /* It stands for no instance, and each draw gives the middle. */
    bool met_chance; /* A draw or `copy` has been read in it, or in a scope within it. */
    uint64_t luck;
    uint32_t copy, count, column, row;
    Datum with;              /* What `spawn` gave, under today's names. A map, or nil. */
    Datum params;            /* A map, in the order of their declarations, or nil. */
    uint32_t innermost_open; /* The parameter whose formula is running, plus one. */
    uint8_t *states;         /* A ParamStatus for each. */
};

/* How many copies of a child there are, and where. */
typedef struct Placed {
    uint32_t count;
    const Container *points; /* A record for each copy, with a component's first fields. Or NULL. */
} Placed;

/* These begin a scope, whose luck and `with` may still be set before scope_open. */
FormulaScope scope_of_scene(const Definition *definition, int64_t seed);
FormulaScope scope_of_prefab(const char *name, const Blueprint *blueprint);
FormulaScope scope_of_child(FormulaScope *outer, const ChildInit *child, uint32_t copy,
                            uint32_t count);

/* Saves hold luck numbers only where formulas have needed them, so these can never change. */
uint64_t scope_luck_of_spawned(int64_t seed, Entity entity);
uint64_t scope_luck_of_child(uint64_t parent_luck, const char *oldest_name, uint32_t copy);

/* Works out its parameters, in the reader's arena. */
void scope_open(Reader *reader, FormulaScope *scope);

/* For a formula at the reader's site. A mistake in the parameter has been reported. In
 * a parameter's own value, its name means the constant, if there is one. */
ParamStatus scope_read_param(Reader *reader, const Node *formula, const ExpressionName *name,
                             bool is_constant_too, Datum *out);

/* Whether the parameter that the site knows by that name has the text as a value of that kind. */
bool scope_param_holds(const Site *site, const ExpressionName *name, TypeKind kind, Datum text);

/* Whether `spawn` gave its tree that name, as a value of that kind. */
bool scope_was_given(const FormulaScope *scope, TypeKind kind, Datum name);

/* For a default: what it gives with no parameters and middling draws. */
Value scope_try_alone(Reader *reader, const Recipe *recipe);

void scope_note_chance(FormulaScope *scope);
bool scope_has_met_chance(const FormulaScope *scope);

Placed scope_place_child(Reader *reader, FormulaScope *parent, const ChildInit *child);

/* For a child whose placement gives points. */
const Schema *scope_component_of_points(const ChildInit *child);

/* The entities in its tree. Past `most` it reports the child that is to blame, and stops. */
uint64_t scope_measure(Reader *reader, FormulaScope *scope, uint64_t most);

/* Appends, say, "boss/pup#2, with level = 6". */
void scope_describe(const FormulaScope *scope, Buffer *out);

#endif
