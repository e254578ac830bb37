/* For a module that checks what a scene's files name, before anything is made from it. */
#ifndef MODULE_BLUEPRINTS_H
#define MODULE_BLUEPRINTS_H

#include "module/module.h"

/* `name` is what a message would call it. */
typedef void (*BlueprintVisitor)(void *context, const Blueprint *blueprint, const char *name);

/* Visits each blueprint that can be spawned, and the scene's own, once. It reports a lack of
 * memory. */
void blueprints_visit(const ModuleContext *module, BlueprintVisitor visit, void *context);

#endif
