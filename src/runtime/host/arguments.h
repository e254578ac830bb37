/* Reads what the host passes in: sized structs, lists of names, and declarations. */
#ifndef RUNTIME_HOST_ARGUMENTS_H
#define RUNTIME_HOST_ARGUMENTS_H

#include "ecs/aspect.h"
#include "types/catalog.h"

enum {
    LONGEST_LIST = 64,
    NAMED_ASPECT_STEPS = 3 * LONGEST_LIST + 1,
};

/* Copies a struct that starts with its size, and may be from an older header. False if that size is
 * none that we know. */
bool arguments_read_sized(const void *given, void *out, size_t size);

/* Past LONGEST_LIST it stops counting. */
uint32_t arguments_list_length(const char *const *list);

/* Splits "name: type". NULL if it isn't of that form, and else the type. */
const char *arguments_split_declaration(const char *declaration, size_t *name_length);

/* The lists are `all`, `none` and `any`. `steps` needs room for NAMED_ASPECT_STEPS. */
bool arguments_aspect(const Catalog *catalog, const char *const *const lists[3], AspectStep *steps,
                      Aspect *out, Buffer *why_not);

#endif
