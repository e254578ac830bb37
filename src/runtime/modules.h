/* The built-in modules, and their instances in one version. */
#ifndef RUNTIME_MODULES_H
#define RUNTIME_MODULES_H

#include "module/module.h"
#include "save/save.h"

/* These end with NULL, and are in the same order. */
extern const Module *const MODULES[];
extern const Extension *const MODULE_EXTENSIONS[];

typedef struct ModuleSet ModuleSet;

/* NULL when memory ran out. *specs is the modules' systems and then `scripts`, and the set owns it.
 */
ModuleSet *modules_create(const Definition *definition, Diagnostics *diagnostics,
                          const SpecList *scripts, const SpecList **specs);

/* `previous` may be NULL. */
bool modules_prepare(ModuleSet *set, Instance *instance, const ModuleSet *previous, bool continues,
                     bool keeps_ids);
void modules_commit(ModuleSet *set, ModuleSet *previous);

/* Between those two, for a restore. What is for a module that isn't in use is dropped. */
bool modules_restore(const ModuleSet *set, const SavedWorld *saved);

void modules_begin_tick(const ModuleSet *set);

/* The instances must go before their world, and the set after it. These take NULL too. */
void modules_end_instances(ModuleSet *set);
void modules_free(ModuleSet *set);

/* NULL if the module isn't in use. */
void *modules_instance(const ModuleSet *set, const Module *module);

#endif
