/* Short ways to write what a host passes in. */
#ifndef TESTS_HOST_VALUES_H
#define TESTS_HOST_VALUES_H

#include "support/support.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SYSTEM(...) (&(tess_system){.size = sizeof(tess_system), __VA_ARGS__})

#define NO_ENTITY ((tess_entity){0})
#define NIL ((tess_value){.type = TESS_NIL})
#define WHOLE(n) ((tess_value){.type = TESS_INT, .integer = (n)})
#define TEXT(s) ((tess_value){.type = TESS_STRING, .string = (s)})

/* An array and its length, as two arguments. */
#define STEPS(...) ((tess_value[]){__VA_ARGS__}), COUNT_OF(((tess_value[]){__VA_ARGS__}))

#define LIST(...)                                                                                  \
    ((tess_value){.type = TESS_LIST,                                                               \
                  .length = COUNT_OF(((tess_value[]){__VA_ARGS__})),                               \
                  .items = (tess_value[]){__VA_ARGS__}})
#define ENTRY(key, value) ((tess_entry){TEXT(key), value})
#define MAP(...)                                                                                   \
    ((tess_value){.type = TESS_MAP,                                                                \
                  .length = COUNT_OF(((tess_entry[]){__VA_ARGS__})),                               \
                  .entries = (tess_entry[]){__VA_ARGS__}})

/* Appends a value much as YAML's flow style has it, with an entity as @ or, for none, @0. */
static inline void write_value(Buffer *out, tess_value value)
{
    if (value.type == TESS_LIST || value.type == TESS_MAP) {
        buffer_add(out, value.type == TESS_LIST ? "[" : "{");
        for (uint32_t i = 0; i < value.length; i++) {
            buffer_add(out, i > 0 ? ", " : "");
            if (value.type == TESS_MAP) {
                buffer_format(out, "%s: ", value.entries[i].key.string);
            }
            write_value(out, value.type == TESS_LIST ? value.items[i] : value.entries[i].value);
        }
        buffer_add(out, value.type == TESS_LIST ? "]" : "}");
    } else if (value.type == TESS_STRING) {
        buffer_add(out, value.string);
    } else if (value.type == TESS_INT) {
        buffer_format(out, "%lld", (long long)value.integer);
    } else if (value.type == TESS_FLOAT) {
        buffer_format(out, "%.1f", value.number);
    } else if (value.type == TESS_ENTITY) {
        buffer_add(out, value.entity.bits != 0 ? "@" : "@0");
    } else if (value.type == TESS_BOOL) {
        buffer_add(out, value.boolean ? "true" : "false");
    } else {
        buffer_add(out, "nil");
    }
}

static inline tess_entity entity_at(tess_world *world, const char *path)
{
    tess_entity entity;
    assert_int_equal(tess_find(world, path, &entity), TESS_OK);
    return entity;
}

static inline void assert_refused(const tess_world *world, tess_status status, tess_status expected,
                                  const char *words)
{
    assert_contains(tess_error(world), words);
    assert_int_equal(status, expected);
}

#endif
