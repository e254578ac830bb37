/* Switches the locale and the permissions around the host's code. */
#include "runtime/host/callback.h"

#include <string.h>

void callback_begin(tess_world *world, bool drawing)
{
    world->host_api.access = drawing ? MAY_READ : MAY_WRITE;
    os_locale_use(world->host_locale);
}

void callback_end(tess_world *world)
{
    os_locale_use(world->c_locale);
    world->host_api.access = MAY_NOTHING;
}

void callback_explain(const char *failure, Buffer *out)
{
    static const char prefix[] = "error: ";
    if (strncmp(failure, prefix, strlen(prefix)) == 0) {
        failure += strlen(prefix);
    }
    size_t length = strlen(failure);
    if (length > 0 && failure[length - 1] == '\n') {
        length--;
    }
    buffer_append(out, failure, length);
}
