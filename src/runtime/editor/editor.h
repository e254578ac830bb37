/* What editors need to know of one scene. */
#ifndef RUNTIME_EDITOR_EDITOR_H
#define RUNTIME_EDITOR_EDITOR_H

#include "module/module.h"
#include "runtime/tools/json.h"
#include "scene/definition.h"

/* A JSON Schema for the scene's YAML files. A failure is noted in the maker. */
json_t *editor_schema(JsonMaker *maker, const Definition *definition);

/* Annotations for lua-language-server: the scene's own names, and its modules' functions. */
void editor_annotations(const Definition *definition, Buffer *out);

/* The same for the host's functions among the modules. False, with nothing written, for none. */
bool editor_host_annotations(const Module *const *modules, Buffer *out);

#endif
