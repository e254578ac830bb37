/* Turns values into Jansson's. */
#include "runtime/tools/json.h"

#include "base/utf8.h"
#include "types/scalar.h"

json_t *json_of_bytes(JsonMaker *maker, const char *bytes, size_t length)
{
    Buffer *clean = &maker->scratch;
    buffer_clear(clean);
    for (size_t at = 0; at < length; at++) {
        size_t valid = utf8_valid_length(bytes + at, length - at);
        buffer_append(clean, bytes + at, valid);
        at += valid;
        buffer_add(clean, at < length ? "\ufffd" : "");
    }
    return clean->failed ? NULL : json_stringn(buffer_string(clean), clean->length);
}

json_t *json_of_real(JsonMaker *maker, double real)
{
    if (isnan(real)) {
        return json_string("nan");
    }
    if (isinf(real)) {
        return json_string(real < 0 ? "-inf" : "inf");
    }
    int digits = maker->digits < 17 ? scalar_exact_digits(real) : 17;
    maker->digits = digits > maker->digits ? digits : maker->digits;
    return json_real(real);
}

void json_put(JsonMaker *maker, json_t *object, const char *key, json_t *value)
{
    maker->failed |= json_object_set_new(object, key, value) != 0;
}

void json_push(JsonMaker *maker, json_t *array, json_t *value)
{
    maker->failed |= json_array_append_new(array, value) != 0;
}

static void put_under_bytes(JsonMaker *maker, json_t *object, const char *bytes, size_t length,
                            json_t *item)
{
    json_t *key = json_of_bytes(maker, bytes, length);
    maker->failed |=
        json_object_setn_new(object, json_string_value(key), json_string_length(key), item) != 0;
    json_decref(key);
}

static json_t *json_of_link(const LinkScope *links, const char *path)
{
    Entity entity = link_scope_follow(links->instance, links->slot, path);
    return entity != 0 ? json_integer((json_int_t)entity) : json_null();
}

json_t *json_of_datum(JsonMaker *maker, Datum datum, const LinkScope *links)
{
    switch (datum.kind) {
    case DATUM_NIL:
        return json_null();
    case DATUM_BOOL:
        return json_boolean(datum.integer);
    case DATUM_INTEGER:
        return json_integer(datum.integer);
    case DATUM_REAL:
        return json_of_real(maker, datum.real);
    case DATUM_LINK:
        return json_of_link(links, datum.text);
    case DATUM_TEXT:
        return json_of_bytes(maker, datum.text, datum.count);
    default:
        break;
    }
    json_t *result = datum.kind == DATUM_LIST ? json_array() : json_object();
    for (uint32_t i = 0; i < datum.count; i++) {
        if (datum.kind == DATUM_LIST) {
            json_push(maker, result, json_of_datum(maker, datum.items[i], links));
        } else {
            const Datum *key = datum_key(datum, i);
            put_under_bytes(maker, result, key->text, key->count,
                            json_of_datum(maker, key[1], links));
        }
    }
    return result;
}

static json_t *json_of_container(JsonMaker *maker, const Type *type, const Container *container)
{
    json_t *result = type->kind == KIND_LIST ? json_array() : json_object();
    container_sort(container);
    for (uint32_t i = 0; i < container->count; i++) {
        json_t *item = json_of_value(maker, type_of_item(type, i), container->items[i]);
        if (type->kind == KIND_LIST) {
            json_push(maker, result, item);
        } else if (type->kind == KIND_RECORD) {
            json_put(maker, result, type->fields[i].name, item);
        } else {
            put_under_bytes(maker, result, string_bytes(container->keys[i]),
                            string_length(container->keys[i]), item);
        }
    }
    return result;
}

json_t *json_of_value(JsonMaker *maker, const Type *type, Value value)
{
    if (value_is_nil_variant(type, value)) {
        return json_null();
    }
    if (kind_is_container(type->kind)) {
        return json_of_container(maker, type_of_value(type, value), value.container);
    }
    if (kind_is_real(type->kind)) {
        return json_of_real(maker, value.real);
    }
    if (type->kind == KIND_BOOL) {
        return json_boolean(value.integer);
    }
    if ((type->kind == KIND_ENTITY && !store_alive(maker->store, value.entity)) ||
        (type->kind == KIND_PREFAB && !value.text)) {
        return json_null();
    }
    if (kind_is_integer(type->kind) || type->kind == KIND_ENTITY) {
        return json_integer(value.integer);
    }
    char scratch[SCALAR_TEXT_SIZE];
    size_t length;
    const char *text = scalar_format(type, value, scratch, &length);
    return json_of_bytes(maker, text, length);
}

static int gather(const char *text, size_t length, void *buffer)
{
    buffer_append(buffer, text, length);
    return 0;
}

void json_append_text(JsonMaker *maker, const json_t *value, size_t flags, Buffer *out)
{
    maker->failed |= json_dump_callback(value, gather, out, flags) != 0 || out->failed;
}
