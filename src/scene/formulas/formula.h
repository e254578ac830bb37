/* Tells formulas from other values, finds what their names mean, and runs them. */
#ifndef SCENE_FORMULAS_FORMULA_H
#define SCENE_FORMULAS_FORMULA_H

#include "scene/read/reader.h"

/* What a name means unless a parameter hides it. */
typedef enum Meaning {
    MEANS_NOTHING,
    MEANS_CONSTANT,
    MEANS_BUILT_IN,
    MEANS_INHERITED,
    MEANS_DRAW, /* From here on, it differs between instances. */
    MEANS_COPY,
    MEANS_COUNT,
    MEANS_COLUMN,
    MEANS_ROW,
} Meaning;

/* By Meaning, from MEANS_INHERITED on. */
extern const char *const FORMULA_WORDS[MEANS_ROW - MEANS_INHERITED + 1];

typedef struct FormulaName {
    Meaning meaning;
    bool may_be_param; /* Some prefab has one so called. */
    Constant *constant;
} FormulaName;

/* All the formulas of a definition that have the same text share one. */
typedef struct Formula {
    Expression expression;
    FormulaName names[]; /* One for each of the expression's. */
} Formula;

/* A value that only some formulas see, as those of a map's `classes` see one object's properties.
 */
typedef struct FormulaLocal {
    const char *name;
    Datum value;
    const char *owner;      /* For messages. */
    const NameTable *files; /* Which texts are paths from the scene's folder. */
} FormulaLocal;

static inline bool formula_starts(const Node *node)
{
    return node->kind == NODE_SCALAR && node->text[0] == '=' &&
           !(node->place.source && node->place.source->is_data);
}

/* A copy of the source, in the reader's arena. Formulas with their places in it see the local. */
const Source *formula_bind_local(Reader *reader, const Source *source, FormulaLocal local);

/* Whether the node is a formula where a value of the type is wanted. */
bool formula_stands_for(const Reader *reader, const Type *type, const Node *node);

/* For text that starts with = in a file of format 1: warns if it looks meant as a formula. */
void formula_warn_if_meant(Reader *reader, const Node *node);

/* Whether a comma within { } or [ ] has ended it early, so that the rest follows as other nodes. */
bool formula_is_cut(const Node *node);

/* NULL after a mistake. */
const Formula *formula_compile(Reader *reader, const Node *node);

/* NULL unless a formula with that text has been compiled. */
const Formula *formula_find(const Definition *definition, const Node *node);

/* Runs it at the reader's site. False after a mistake, or if the site defers it. */
bool formula_evaluate(Reader *reader, const Node *node, Datum *out);

/* The same, for one that is compiled and isn't to be deferred. */
bool formula_run(Reader *reader, const Node *node, const Formula *formula, Datum *out);

/* What one of its names stands for at the reader's site. False after a mistake. */
bool formula_read_input(Reader *reader, const Node *node, const Formula *formula, uint32_t index,
                        ExpressionInput *out);

/* The file that a path starts from, if the site's formula gave it: the formula's own. NULL means
 * the scene's, which is so for a path that the formula was handed and has passed on. */
const char *formula_start_of_path(Reader *reader, Datum path);

/* Where that byte of the text after its = stands in the file. */
SourceLoc formula_place_at(const Node *node, size_t offset);

#endif
