/* What a module looks up in its world, and how it reports. */
#include "module/module.h"

#include "scene/provenance.h"

#include <inttypes.h>
#include <string.h>

Pool *module_pool(const ModuleContext *context, const char *name)
{
    const Catalog *catalog = &context->definition->catalog;
    const Schema *component = catalog_find(catalog, SCHEMA_COMPONENT, name, strlen(name));
    const Schema *resource = catalog_find(catalog, SCHEMA_RESOURCE, name, strlen(name));
    /* A scene may declare the name as the other kind. */
    bool is_component = component && component->place.source->built_in;
    return store_pool(&context->world->store, is_component || !resource ? component : resource);
}

const Schema *module_event(const ModuleContext *context, const char *name)
{
    return catalog_find(&context->definition->catalog, SCHEMA_EVENT, name, strlen(name));
}

SourceLoc module_place_of(const ModuleContext *context, uint32_t slot, const Schema *schema,
                          uint32_t field)
{
    SourceLoc place = provenance_place_of(context->blueprint_of(context, slot), schema, field);
    if (place.source->built_in) {
        place.source = NULL;
    }
    return place;
}

void module_report(const ModuleContext *context, uint32_t slot, const Schema *schema,
                   uint32_t field, const char *format, ...)
{
    Buffer text = {.memory = context->memory};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    if (slot != RESOURCE_SLOT) {
        buffer_add(&text, "\n  on entity ");
        context->describe(context, store_entity(&context->world->store, slot), &text);
        buffer_format(&text, ", tick %" PRId64, context->world->clock.tick);
    }
    diag_error(context->diagnostics, module_place_of(context, slot, schema, field), "%s",
               text.failed ? "out of memory" : text.bytes);
    buffer_free(&text);
}
