/* Mends the cells that a C system has written. */
#include "runtime/host/validate_columns.h"

#include "types/scalar.h"

/* Looking must cost far less than the system's own loop, so these have no branch, which lets the
 * compiler vectorise them, and each comparison looks at a cell from both halves. */
static ALWAYS_INLINE bool floats_have_nan(const float *cells, size_t count)
{
    const float *second = cells + count / 2;
    int32_t found = 0;
    for (size_t i = 0; i < (count + 1) / 2; i++) {
        found |= isunordered(cells[i], second[i]) ? -1 : 0;
    }
    return found != 0;
}

static ALWAYS_INLINE bool doubles_have_nan(const double *cells, size_t count)
{
    const double *second = cells + count / 2;
    int64_t found = 0;
    for (size_t i = 0; i < (count + 1) / 2; i++) {
        found |= isunordered(cells[i], second[i]) ? -1 : 0;
    }
    return found != 0;
}

#ifdef __x86_64__
/* The same loops on wider vectors, as the host's own code may well be. */
__attribute__((target("avx2"))) static bool has_nan_avx2(TypeKind kind, const void *cells,
                                                         uint32_t count)
{
    return kind == KIND_F32 ? floats_have_nan(cells, count) : doubles_have_nan(cells, count);
}
#endif

static bool has_nan(TypeKind kind, const void *cells, uint32_t count)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return has_nan_avx2(kind, cells, count);
    }
#endif
    return kind == KIND_F32 ? floats_have_nan(cells, count) : doubles_have_nan(cells, count);
}

static void make_canonical(TypeKind kind, void *cells, uint32_t count)
{
    float *floats = cells;
    double *doubles = cells;
    for (uint32_t i = 0; i < count; i++) {
        if (kind == KIND_FLOAT) {
            doubles[i] = scalar_canonical_real(doubles[i]);
        } else if (isnan(floats[i])) {
            floats[i] = NAN;
        }
    }
}

static void make_boolean(uint8_t *cells, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = cells[i] != 0;
    }
}

static bool keep_below(uint32_t *cells, uint32_t count, uint32_t limit)
{
    uint32_t invalid = 0;
    for (uint32_t i = 0; i < count; i++) {
        invalid |= cells[i] >= limit;
        cells[i] = cells[i] < limit ? cells[i] : 0;
    }
    return invalid == 0;
}

/* A destroyed entity is a fair value, but one that is yet to be made isn't. */
static bool keep_issued(Entity *cells, uint32_t count, const Entities *entities)
{
    bool valid = true;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = entity_slot(cells[i]);
        if (cells[i] != 0 && (slot == 0 || slot >= entities->slots.count ||
                              cells[i] > entities_at(entities, slot))) {
            cells[i] = 0;
            valid = false;
        }
    }
    return valid;
}

bool validate_column_cells(const Type *type, void *cells, uint32_t count, const Entities *entities)
{
    if (type->kind == KIND_ENUM) {
        return keep_below(cells, count, type->count);
    }
    if (type->kind == KIND_ENTITY) {
        return keep_issued(cells, count, entities);
    }
    if (type->kind == KIND_BOOL) {
        make_boolean(cells, count);
    } else if (kind_is_real(type->kind) && has_nan(type->kind, cells, count)) {
        make_canonical(type->kind, cells, count);
    }
    return true;
}
