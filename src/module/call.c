/* The errors of modules' functions. */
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
