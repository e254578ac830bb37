#include "types/value.h"

#include "base/utf8.h"
#include "types/literal.h"
#include "types/scalar.h"

#include <inttypes.h>
#include <string.h>

enum {
    DESCRIBED_BYTES = 40,
    DESCRIBED_ITEMS = 4,
};

static bool copy(Memory *memory, const Type *type, Value value, const LinkResolver *links,
                 Value *out);

static bool copy_container(Memory *memory, const Type *type, const Container *from,
                           const LinkResolver *links, Value *out)
{
    Value result = {.container = container_create(memory, type->kind, from->count)};
    Container *to = result.container;
    *out = (Value){0};
    if (!to) {
        return false;
    }
    container_sort(from);
    for (; to->count < from->count; to->count++) {
        uint32_t i = to->count;
        if (!copy(memory, type_of_item(type, i), from->items[i], links, &to->items[i])) {
            value_release(type, result);
            return false;
        }
        if (to->keys) {
            to->keys[i] = string_retain(from->keys[i]);
        }
    }
    *out = result;
    return true;
}

/* `links` is NULL unless the value is a literal. */
static bool copy(Memory *memory, const Type *type, Value value, const LinkResolver *links,
                 Value *out)
{
    if (kind_is_container(type->kind)) {
        bool copied =
            copy_container(memory, type_of_value(type, value), value.container, links, out);
        if (copied && type->kind == KIND_VARIANT) {
            out->container->variant_kind = value.container->variant_kind;
        }
        return copied;
    }
    if (type->kind != KIND_ENTITY || !links) {
        *out = value_retain(type, value);
    } else if (value.link && links->bind) {
        out->entity = links->bind(links->context, value.link);
    } else {
        out->entity = 0;
    }
    return true;
}

bool value_copy(Memory *memory, const Type *type, Value value, Value *out)
{
    return copy(memory, type, value, NULL, out);
}

bool literal_instantiate(Memory *memory, const Type *type, Value literal,
                         const LinkResolver *resolver, Value *out)
{
    static const LinkResolver unbound = {0};
    return copy(memory, type, literal, resolver ? resolver : &unbound, out);
}

bool value_default(Memory *memory, const Type *type, const LinkResolver *resolver, Value *out)
{
    *out = (Value){.integer = type->kind == KIND_COLOR ? COLOR_WHITE : 0};
    if (!kind_is_container(type->kind)) {
        return true;
    }
    if (type->kind == KIND_VARIANT) {
        type = &TYPE_OF_NIL_VARIANT;
    }
    Value result = {.container = container_create(memory, type->kind, type->count)};
    Container *record = result.container;
    if (!record) {
        return false;
    }
    for (; record->count < type->count; record->count++) {
        const Field *field = &type->fields[record->count];
        Value *item = &record->items[record->count];
        if (field->type->kind < KIND_ENTITY) {
            *item = field->initial;
        } else if (!literal_instantiate(memory, field->type, field->initial, resolver, item)) {
            value_release(type, result);
            return false;
        }
    }
    *out = result;
    return true;
}

Value value_retain(const Type *type, Value value)
{
    if (kind_is_text(type->kind)) {
        string_retain(value.text);
    } else if (kind_is_container(type->kind)) {
        value.container->references++;
    }
    return value;
}

void value_release(const Type *type, Value value)
{
    if (kind_is_text(type->kind)) {
        string_release(value.text);
    }
    Container *container = kind_is_container(type->kind) ? value.container : NULL;
    if (!container) {
        return;
    }
    ASSERT(container->references > 0);
    if (--container->references > 0) {
        return;
    }
    type = type_of_value(type, value);
    for (uint32_t i = 0; i < container->count; i++) {
        const Type *item_type = type_of_item(type, i);
        if (kind_owns_memory(item_type->kind)) {
            value_release(item_type, container->items[i]);
        }
        if (container->keys) {
            string_release(container->keys[i]);
        }
    }
    container_free(container);
}

static bool equal(const Type *type, Value a, Value b, bool by_path)
{
    if (by_path && type->kind == KIND_ENTITY && a.link && b.link) {
        return strcmp(a.link->path, b.link->path) == 0;
    }
    if (!kind_owns_memory(type->kind)) {
        return a.integer == b.integer;
    }
    if (kind_is_text(type->kind)) {
        return string_compare(a.text, b.text) == 0;
    }
    const Container *left = a.container;
    const Container *right = b.container;
    if (left->count != right->count || type_of_value(type, a) != type_of_value(type, b)) {
        return false;
    }
    type = type_of_value(type, a);
    container_sort(left);
    container_sort(right);
    for (uint32_t i = 0; i < left->count; i++) {
        if ((type->kind == KIND_MAP && string_compare(left->keys[i], right->keys[i]) != 0) ||
            !equal(type_of_item(type, i), left->items[i], right->items[i], by_path)) {
            return false;
        }
    }
    return true;
}

bool value_equal(const Type *type, Value a, Value b)
{
    return equal(type, a, b, false);
}

bool literal_equal(const Type *type, Value a, Value b)
{
    return equal(type, a, b, true);
}

bool literal_has_links(const Type *type, Value literal)
{
    if (!type->holds_entities) {
        return false;
    }
    if (type->kind == KIND_ENTITY) {
        return literal.link != NULL;
    }
    type = type_of_value(type, literal);
    for (uint32_t i = 0; i < literal.container->count; i++) {
        if (literal_has_links(type_of_item(type, i), literal.container->items[i])) {
            return true;
        }
    }
    return false;
}

bool value_in_range(const Type *type, Value value)
{
    if (kind_is_real(type->kind)) {
        return (!type->has_min || value.real >= type->min.real) &&
               (!type->has_max || value.real <= type->max.real);
    }
    return (!type->has_min || value.integer >= type->min.integer) &&
           (!type->has_max || value.integer <= type->max.integer);
}

static void describe_text(Buffer *out, const String *text)
{
    const char *bytes = string_bytes(text);
    size_t shown = strcspn(bytes, "\r\n");
    shown = utf8_valid_length(bytes, shown < DESCRIBED_BYTES ? shown : DESCRIBED_BYTES);
    buffer_format(out, "\"%.*s%s\"", (int)shown, bytes, shown < string_length(text) ? "..." : "");
}

static void describe(Buffer *out, const Type *type, Value value, EntityNamer namer);

static void describe_container(Buffer *out, const Type *type, const Container *container,
                               EntityNamer namer)
{
    container_sort(container);
    buffer_add(out, type->kind == KIND_LIST ? "[" : "{");
    for (uint32_t i = 0; i < container->count; i++) {
        buffer_add(out, i > 0 ? ", " : "");
        if (i == DESCRIBED_ITEMS) {
            buffer_add(out, "...");
            break;
        }
        if (type->kind == KIND_MAP) {
            describe_text(out, container->keys[i]);
            buffer_add(out, ": ");
        } else if (type->kind == KIND_RECORD) {
            buffer_format(out, "%s: ", type->fields[i].name);
        }
        describe(out, type_of_item(type, i), container->items[i], namer);
    }
    buffer_add(out, type->kind == KIND_LIST ? "]" : "}");
}

static void describe(Buffer *out, const Type *type, Value value, EntityNamer namer)
{
    char scratch[SCALAR_TEXT_SIZE];
    size_t length;
    if (value_is_nil_variant(type, value) || (kind_takes_nil(type->kind) && value.integer == 0)) {
        buffer_add(out, "nil");
    } else if (kind_is_container(type->kind)) {
        describe_container(out, type_of_value(type, value), value.container, namer);
    } else if (type->kind == KIND_ENTITY) {
        namer.write(namer.context, value, out);
    } else if (type->kind == KIND_STRING || type->kind == KIND_ASSET) {
        describe_text(out, value.text);
    } else {
        buffer_add(out, scalar_format(type, value, scratch, &length));
    }
}

static void write_id(const void *context, Value entity, Buffer *out)
{
    (void)context;
    buffer_format(out, "entity %" PRIu64, entity.entity);
}

static void write_link(const void *context, Value literal, Buffer *out)
{
    (void)context;
    buffer_add(out, literal.link->path);
}

void value_describe(Buffer *out, const Type *type, Value value)
{
    describe(out, type, value, (EntityNamer){write_id, NULL});
}

void value_describe_naming(Buffer *out, const Type *type, Value value, EntityNamer namer)
{
    describe(out, type, value, namer);
}

void literal_describe(Buffer *out, const Type *type, Value literal)
{
    describe(out, type, literal, (EntityNamer){write_link, NULL});
}
