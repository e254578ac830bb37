#include "modules/transform/transform.h"

extern const char TRANSFORM_YAML[];

static void *prepare(const ModuleContext *context, const void *previous, bool continues)
{
    (void)previous;
    (void)continues;
    return mem_alloc(context->memory, 1);
}

const Module TRANSFORM_MODULE = {.extension = {.name = "transform", .yaml = TRANSFORM_YAML},
                                 .prepare = prepare,
                                 .destroy = mem_free};
