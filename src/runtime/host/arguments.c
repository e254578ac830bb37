/* Checks and measures the host's arguments. */
#include "runtime/host/arguments.h"
#include "types/explain.h"

#include <string.h>

bool arguments_read_sized(const void *given, void *out, size_t size)
{
    size_t given_size = *(const size_t *)given;
    memset(out, 0, size);
    if (given_size < sizeof given_size || given_size > size) {
        return false;
    }
    memcpy(out, given, given_size);
    return true;
}

uint32_t arguments_list_length(const char *const *list)
{
    uint32_t length = 0;
    while (list && length <= LONGEST_LIST && list[length]) {
        length++;
    }
    return length;
}

const char *arguments_split_declaration(const char *declaration, size_t *name_length)
{
    *name_length = strcspn(declaration, ": ");
    if (*name_length == 0 || declaration[*name_length] != ':') {
        return NULL;
    }
    const char *type = declaration + *name_length + 1;
    type += strspn(type, " ");
    return *type ? type : NULL;
}

bool arguments_aspect(const Catalog *catalog, const char *const *const lists[3], AspectStep *steps,
                      Aspect *out, Buffer *why_not)
{
    uint32_t components[3][LONGEST_LIST];
    ComponentList found[3];
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        found[i] = (ComponentList){components[i], 0};
        for (const char *const *name = lists[i]; name && *name; name++) {
            const Schema *schema = catalog_find(catalog, SCHEMA_COMPONENT, *name, strlen(*name));
            if (!schema) {
                explain_unknown_schema(catalog, SCHEMA_COMPONENT, *name, why_not);
                return false;
            }
            ASSERT(found[i].count < LONGEST_LIST);
            components[i][found[i].count++] = schema->index;
        }
    }
    *out = aspect_of_lists(steps, found[0], found[1], found[2]);
    return true;
}
