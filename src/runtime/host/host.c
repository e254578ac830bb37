/* What C systems and host functions have in common. */
#include "runtime/runtime.h"

#include <string.h>

void callback_begin(tess_world *world, bool drawing)
{
    world->host_api.access = drawing ? MAY_LOOK : MAY_CHANGE;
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
    failure += strncmp(failure, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    size_t length = strlen(failure);
    buffer_append(out, failure, length - (length > 0 && failure[length - 1] == '\n'));
}

bool read_sized(const void *given, void *out, size_t size)
{
    size_t given_size = *(const size_t *)given;
    memset(out, 0, size);
    if (given_size < sizeof given_size || given_size > size) {
        return false;
    }
    memcpy(out, given, given_size);
    return true;
}

uint32_t list_length(const char *const *list)
{
    uint32_t length = 0;
    while (list && length <= LONGEST_LIST && list[length]) {
        length++;
    }
    return length;
}

const char *split_declaration(const char *declaration, size_t *name_length)
{
    *name_length = strcspn(declaration, ": ");
    if (*name_length == 0 || declaration[*name_length] != ':') {
        return NULL;
    }
    const char *type = declaration + *name_length + 1;
    type += strspn(type, " ");
    return *type ? type : NULL;
}
