/* Values as JSON, which has no room for every one of them: a number that isn't finite becomes the
 * string "inf", "-inf" or "nan", and bytes that aren't UTF-8 become U+FFFD. */
#ifndef RUNTIME_TOOLS_JSON_H
#define RUNTIME_TOOLS_JSON_H

#include "ecs/store.h"
#include "instance/link_scope.h"
#include "scene/formulas/datum.h"

#include <jansson.h>

typedef struct JsonMaker {
    const Store *store;
    Buffer scratch;
    int digits; /* Enough for every real made so far. Jansson's 17 would print 0.1 with noise. */
    bool failed;
} JsonMaker;

/* These return a new reference, or NULL when memory ran out. */
json_t *json_of_bytes(JsonMaker *maker, const char *bytes, size_t length);
json_t *json_of_real(JsonMaker *maker, double real);
json_t *json_of_datum(JsonMaker *maker, Datum datum, const LinkScope *links);
json_t *json_of_value(JsonMaker *maker, const Type *type, Value value);

/* `flags` are Jansson's. Notes a failure. */
void json_append_text(JsonMaker *maker, const json_t *value, size_t flags, Buffer *out);

/* These take the value over, and note a failure. */
void json_put(JsonMaker *maker, json_t *object, const char *key, json_t *value);
void json_push(JsonMaker *maker, json_t *array, json_t *value);

#endif
