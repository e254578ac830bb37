/* The lines of `explain` for one value: where it was written, what it overrode, and each formula
 * with its inputs. Formulas are run again for this, so that the steps between bodies show too. */
#ifndef RUNTIME_TOOLS_EXPLAIN_VALUES_H
#define RUNTIME_TOOLS_EXPLAIN_VALUES_H

#include "scene/formulas/constants.h"
#include "scene/formulas/scope.h"

typedef struct Explainer {
    Reader reader; /* It is muted, and its arena's escape is set. */
    Buffer *out;
    size_t line_start;
    const Container *point; /* What formulas in `at` gave the entity, or NULL: */
    const Schema *point_of; /* the first fields of this. */
} Explainer;

void explainer_begin_line(Explainer *explainer, const char *format, ...) PRINTF_LIKE(2, 3);

/* `owner` may be NULL. */
void explainer_end_line(Explainer *explainer, SourceLoc place, const char *owner);

void explain_field(Explainer *explainer, FormulaScope *scope, const ComponentInit *component,
                   uint32_t index);
void explain_params(Explainer *explainer, FormulaScope *scope);

/* Shows the last body that says `enabled`, if any does. */
void explain_enabled(Explainer *explainer, FormulaScope *scope);

/* The formulas of a child's `count` or `at`. */
void explain_placement(Explainer *explainer, FormulaScope *parent, const ChildInit *child);

void explain_constant(Explainer *explainer, const Constant *constant);

#endif
