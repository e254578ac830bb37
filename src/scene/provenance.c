#include "scene/provenance.h"

#include "scene/body_layers.h"
#include "scene/read/body.h"

typedef struct Search {
    const Schema *schema;
    uint32_t field;
    FieldSourceVisitor visit;
    void *context;
    uint32_t depth;
} Search;

/* `cell` may be NULL. */
static bool search_write(const Search *search, const ComponentWrite *write, const Prefab *prefab,
                         const GridCell *cell)
{
    if (write->schema != search->schema) {
        return true;
    }
    for (uint32_t i = write->field_count; i-- > 0;) {
        const FieldWrite *field = &write->fields[i];
        if (field->field != search->field) {
            continue;
        }
        FieldSource source = {field->node->place, prefab, search->depth, field->value, field};
        if (cell && field->field < COUNT_OF(cell->place)) {
            source.place = cell->name.place;
            source.value = cell->place[field->field];
        }
        if (!search->visit(search->context, &source)) {
            return false;
        }
    }
    if (search->field != NOT_FOUND) {
        return true;
    }
    return search->visit(
        search->context,
        &(FieldSource){.place = write->name->place, .prefab = prefab, .depth = search->depth});
}

/* False at the end: the visitor has stopped, or a body dropped all that came before it. */
static bool search_layers(Search *search, const Layer *layer, const Prefab *prefab)
{
    for (; layer; layer = layer->earlier, search->depth++) {
        const Body *body = layer->body;
        for (uint32_t i = 0; i < body->component_count; i++) {
            const ComponentWrite *write = &body->components[i];
            if (!search_write(search, write, prefab,
                              write->schema == body->placed_by ? layer->cell : NULL)) {
                return false;
            }
        }
        for (uint32_t i = 0; i < body->without.count; i++) {
            if (node_is(&body->without.items[i], search->schema->name)) {
                return false;
            }
        }
    }
    return true;
}

void provenance_each_source(const Blueprint *blueprint, uint32_t copy, const Schema *schema,
                            uint32_t field, FieldSourceVisitor visit, void *context)
{
    Search search = {schema, field, visit, context, 0};
    const Body *counting = body_layers_find_count(blueprint->layers);
    if (counting && counting->copies && copy >= 1 && copy <= counting->count &&
        !search_write(&search, &counting->copies[copy - 1], NULL, NULL)) {
        return;
    }
    if (!search_layers(&search, blueprint->layers, NULL)) {
        return;
    }
    for (const Ancestors *at = blueprint->ancestors; at; at = at->earlier) {
        if (!search_layers(&search, at->prefab->layers, at->prefab)) {
            return;
        }
    }
}

static bool take_place(void *place, const FieldSource *source)
{
    *(SourceLoc *)place = source->place;
    return false;
}

SourceLoc provenance_place_of(const Blueprint *blueprint, const Schema *schema, uint32_t field)
{
    SourceLoc place = {0};
    if (blueprint) {
        provenance_each_source(blueprint, 1, schema, field, take_place, &place);
    }
    if (blueprint && !place.source) {
        provenance_each_source(blueprint, 1, schema, NOT_FOUND, take_place, &place);
    }
    if (place.source) {
        return place;
    }
    return field != NOT_FOUND ? schema->record.fields[field].place : schema->place;
}

static bool take_source(void *out, const FieldSource *source)
{
    *(FieldSource *)out = *source;
    return false;
}

static FieldSource winning_source(const Blueprint *blueprint, FieldName field)
{
    FieldSource source = {.depth = UINT32_MAX};
    provenance_each_source(blueprint, 1, field.schema, field.field, take_source, &source);
    return source;
}

bool provenance_is_written(const Blueprint *blueprint, FieldName field)
{
    return winning_source(blueprint, field).depth != UINT32_MAX;
}

const Prefab *provenance_author_of(const Blueprint *blueprint, FieldName field)
{
    return winning_source(blueprint, field).prefab;
}

uint32_t provenance_last_written(const Blueprint *blueprint, const FieldName *fields,
                                 uint32_t count)
{
    uint32_t last = 0;
    uint32_t least_depth = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t depth = winning_source(blueprint, fields[i]).depth;
        if (depth < least_depth) {
            least_depth = depth;
            last = i;
        }
    }
    return last;
}
