#include "instance/derivation.h"

#include <string.h>

static void *pack_array(const void *items, size_t size, char **room)
{
    void *packed = *room;
    if (size > 0) {
        memcpy(packed, items, size);
    }
    *room += size;
    return packed;
}

size_t derivation_size(const Derivation *parts)
{
    size_t size = sizeof *parts + parts->depth * sizeof(Birth) +
                  parts->field_count * sizeof(DerivedField) +
                  parts->child_count * sizeof(uint32_t) + datum_packed_size(parts->with) +
                  datum_packed_size(parts->params);
    for (uint32_t i = 0; i < parts->field_count; i++) {
        size += datum_packed_size(parts->fields[i].value);
    }
    return size;
}

Derivation *derivation_pack_into(void *block, const Derivation *parts)
{
    Derivation *packed = block;
    char *room = (char *)(packed + 1);
    *packed = *parts;
    packed->references = 1;
    packed->births = pack_array(parts->births, parts->depth * sizeof(Birth), &room);
    DerivedField *fields = pack_array(parts->fields, parts->field_count * sizeof *fields, &room);
    for (uint32_t i = 0; i < parts->field_count; i++) {
        fields[i].value = datum_pack(fields[i].value, &room);
    }
    packed->fields = fields;
    packed->with = datum_pack(parts->with, &room);
    packed->params = datum_pack(parts->params, &room);
    packed->child_counts =
        pack_array(parts->child_counts, parts->child_count * sizeof(uint32_t), &room);
    return packed;
}

Derivation *derivation_pack(Memory *memory, const Derivation *parts)
{
    void *block = mem_alloc_fixed(memory, derivation_size(parts));
    return block ? derivation_pack_into(block, parts) : NULL;
}

bool derivation_has_fields_of(const Derivation *derivation, uint32_t schema)
{
    for (uint32_t i = 0; derivation && i < derivation->field_count; i++) {
        if (derivation->fields[i].schema == schema) {
            return true;
        }
    }
    return false;
}

bool derivation_has_field(const Derivation *derivation, uint32_t schema, uint32_t field)
{
    for (uint32_t i = 0; derivation && i < derivation->field_count; i++) {
        if (derivation->fields[i].schema == schema && derivation->fields[i].field == field) {
            return true;
        }
    }
    return false;
}
