/* Runs a scene's formulas in a Lua state of their own, which has no world and no globals. */
#ifndef SCRIPT_FORMULAS_EVALUATOR_H
#define SCRIPT_FORMULAS_EVALUATOR_H

#include "scene/formulas/evaluator.h"

/* An EvaluatorFactory. */
Evaluator *evaluator_create(Memory *memory);

#endif
