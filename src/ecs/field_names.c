#include "ecs/field_names.h"

#include "base/suggest.h"
#include "ecs/tweens.h"
#include "ecs/where.h"
#include "types/explain.h"

#include <stdio.h>
#include <string.h>

static bool where_takes(const Type *type)
{
    return where_sought_type(type) != NULL;
}

const FieldDemand FIELD_FOR_CHANGED = {"changed", SCHEMA_COMPONENT, true, NULL, NULL};
const FieldDemand FIELD_FOR_ORDER_BY = {"order_by", SCHEMA_COMPONENT, false, order_takes,
                                        "a number, a bool, an enum or text"};
const FieldDemand FIELD_FOR_WHERE = {
    "world:where", SCHEMA_COMPONENT, false, where_takes,
    "an entity, a whole number, a bool, an enum, a color, text or a list of one of those"};
const FieldDemand FIELD_FOR_ENTITY_TWEEN = {"e:tween", SCHEMA_COMPONENT, false, tweens_can_move,
                                            "a number or a color"};
const FieldDemand FIELD_FOR_WORLD_TWEEN = {"world:tween", SCHEMA_RESOURCE, false, tweens_can_move,
                                           "a number or a color"};

static bool suits(const FieldDemand *demand, const Field *field)
{
    return !demand->takes || demand->takes(field->type);
}

bool field_names_find(const Catalog *catalog, const FieldDemand *demand, const char *name,
                      FieldRef *out)
{
    const char *dot = strchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : strlen(name);
    *out = (FieldRef){catalog_find(catalog, demand->kind, name, length), NOT_FOUND};
    if (!out->schema || !dot) {
        return out->schema && demand->takes_whole;
    }
    out->field = type_find_field(&out->schema->record, dot + 1, strlen(dot + 1));
    return out->field != NOT_FOUND && suits(demand, field_ref_declaration(*out));
}

static void explain_lack_of_field(const FieldDemand *demand, const Schema *schema, Buffer *out)
{
    for (uint32_t i = 0; i < schema->record.count; i++) {
        if (suits(demand, &schema->record.fields[i])) {
            buffer_format(out, "name one of its fields, as in \"%s.%s\"", schema->name,
                          schema->record.fields[i].name);
            return;
        }
    }
    buffer_format(out, "it has no field that is %s", demand->needs);
}

static void explain_field(const FieldDemand *demand, const Schema *schema, const char *name,
                          Buffer *out)
{
    size_t length = strcspn(name, ".[");
    uint32_t field = type_find_field(&schema->record, name, length);
    if (field == NOT_FOUND) {
        explain_unknown_field(&schema->record, &(FieldPath){.name = schema->name}, name, out);
        return;
    }
    if (name[length] != '\0') {
        buffer_format(out, "it takes a whole field of a %s, not a part of one",
                      SCHEMA_KIND_NAMES[schema->kind]);
        return;
    }
    const Type *type = schema->record.fields[field].type;
    buffer_format(out, "its type is %s", KIND_NAMES[type->kind]);
    if (type->kind == KIND_LIST) {
        buffer_format(out, " of %s", KIND_NAMES[type->of->kind]);
    }
    buffer_format(out, ", and must be %s", demand->needs);
}

static void explain_schema(const Catalog *catalog, const FieldDemand *demand, const char *name,
                           Buffer *out)
{
    for (uint32_t i = 0; i < catalog->schemas[demand->kind].count; i++) {
        const Schema *schema = catalog->schemas[demand->kind].items[i];
        if (type_find_field(&schema->record, name, strlen(name)) != NOT_FOUND) {
            buffer_format(out, "did you mean '%s.%s'?", schema->name, name);
            return;
        }
    }
    char first_part[2 * MAX_NAME_BYTES];
    snprintf(first_part, sizeof first_part, "%.*s", (int)strcspn(name, "."), name);
    explain_unknown_schema(catalog, demand->kind, first_part, out);
}

/* The name is quoted first, since that is how a mistake in a system's table finds its line. */
void field_names_explain(const Catalog *catalog, const FieldDemand *demand, const char *name,
                         Buffer *out)
{
    size_t length = strcspn(name, ".");
    const Schema *schema = catalog_find(catalog, demand->kind, name, length);
    buffer_format(out, "%s can't take '%s': ", demand->user, name);
    if (!schema) {
        explain_schema(catalog, demand, name, out);
    } else if (name[length] == '\0') {
        explain_lack_of_field(demand, schema, out);
    } else {
        explain_field(demand, schema, name + length + 1, out);
    }
}

bool field_names_find_order(const Catalog *catalog, const char *name, Order *out, Buffer *why_not)
{
    static const char *const words[] = {"parents", "random"};
    if (strcmp(name, "parents") == 0) {
        *out = (Order){.kind = ORDER_BY_DEPTH};
        return true;
    }
    if (strcmp(name, "random") == 0) {
        *out = (Order){.kind = ORDER_AT_RANDOM};
        return true;
    }
    *out = (Order){.kind = ORDER_BY_FIELD, .descends = name[0] == '-'};
    const char *field = name + out->descends;
    if (field_names_find(catalog, &FIELD_FOR_ORDER_BY, field, &out->field)) {
        return true;
    }
    Suggestion suggestion = suggestion_for(name);
    suggestion_offer_all(&suggestion, words, COUNT_OF(words));
    if (suggestion.nearest && !strchr(name, '.') && (name[0] < 'A' || name[0] > 'Z')) {
        buffer_format(why_not, "order_by can't take '%s'%s", name, suggestion_hint(&suggestion));
    } else {
        field_names_explain(catalog, &FIELD_FOR_ORDER_BY, field, why_not);
    }
    return false;
}
