/* The errors and results of modules' functions. */
#include "module/call.h"

bool call_fail(ModuleCall *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_clear(call->error);
    buffer_vformat(call->error, format, arguments);
    va_end(arguments);
    return false;
}

bool call_fail_out_of_memory(ModuleCall *call)
{
    call->error->failed = true;
    return false;
}

Variant call_table(ModuleCall *call, const Variant *items, uint32_t count, const char *const *keys)
{
    return (Variant){.kind = VARIANT_TABLE,
                     .count = count,
                     .items = arena_duplicate(call->arena, items, count, sizeof *items),
                     .keys = keys};
}
