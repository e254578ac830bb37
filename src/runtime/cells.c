#include "runtime/cells.h"

#include "base/scalar.h"

/* A NaN is rare, so this only looks. One comparison covers a cell of each half. */
#define FIND_NAN(Real, Bits)                                                                       \
    const Real *front = cells;                                                                     \
    const Real *back = front + count / 2;                                                          \
    Bits found = 0;                                                                                \
    for (size_t i = 0; i < count - count / 2; i++) {                                               \
        found |= -(Bits)isunordered(front[i], back[i]);                                            \
    }                                                                                              \
    return found != 0

static inline __attribute__((always_inline)) bool find_nan(Kind kind, const void *cells,
                                                           size_t count)
{
    if (kind == KIND_F32) {
        FIND_NAN(float, int32_t);
    }
    FIND_NAN(double, int64_t);
}

#ifdef HAVE_X86_LOOPS
__attribute__((target("avx2"))) static bool find_nan_with_avx2(Kind kind, const void *cells,
                                                               size_t count)
{
    return find_nan(kind, cells, count);
}
#endif

static bool has_nan(Kind kind, const void *cells, size_t count)
{
#ifdef HAVE_X86_LOOPS
    if (__builtin_cpu_supports("avx2")) {
        return find_nan_with_avx2(kind, cells, count);
    }
#endif
    return find_nan(kind, cells, count);
}

static void make_canonical(Kind kind, void *cells, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (kind == KIND_F32) {
            ((float *)cells)[i] = (float)canonical_real(((float *)cells)[i]);
        } else {
            ((double *)cells)[i] = canonical_real(((double *)cells)[i]);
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
    uint32_t strays = 0;
    for (uint32_t i = 0; i < count; i++) {
        strays |= cells[i] >= limit;
        cells[i] = cells[i] < limit ? cells[i] : 0;
    }
    return strays == 0;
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

bool cells_make_valid(const Type *type, void *cells, uint32_t count, const Entities *entities)
{
    if (kind_is_real(type->kind) && has_nan(type->kind, cells, count)) {
        make_canonical(type->kind, cells, count);
    } else if (type->kind == KIND_BOOL) {
        make_boolean(cells, count);
    }
    return type->kind == KIND_ENUM     ? keep_below(cells, count, type->count)
           : type->kind == KIND_ENTITY ? keep_issued(cells, count, entities)
                                       : true;
}
