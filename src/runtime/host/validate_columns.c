#include "runtime/host/validate_columns.h"

#include "types/scalar.h"

#ifdef HAVE_X86_LOOPS
#include <immintrin.h>

/* These look at four vectors at a time, two to a comparison, and return how many bytes at the
 * start are certainly no NaN's. */
__attribute__((target("avx512f"))) static size_t skip_with_avx512(TypeKind kind, const char *bytes,
                                                                  size_t size)
{
    size_t at = 0;
    for (; at + 4 * sizeof(__m512) <= size; at += 4 * sizeof(__m512)) {
        __m512d a = _mm512_loadu_pd(bytes + at);
        __m512d b = _mm512_loadu_pd(bytes + at + sizeof a);
        __m512d c = _mm512_loadu_pd(bytes + at + 2 * sizeof a);
        __m512d d = _mm512_loadu_pd(bytes + at + 3 * sizeof a);
        if (kind == KIND_F32
                ? !_mm512_kortestz(_mm512_cmpunord_ps_mask((__m512)a, (__m512)b),
                                   _mm512_cmpunord_ps_mask((__m512)c, (__m512)d))
                : (_mm512_cmpunord_pd_mask(a, b) | _mm512_cmpunord_pd_mask(c, d)) != 0) {
            break;
        }
    }
    return at;
}

__attribute__((target("avx2"))) static size_t skip_with_avx2(TypeKind kind, const char *bytes,
                                                             size_t size)
{
    size_t at = 0;
    for (; at + 4 * sizeof(__m256) <= size; at += 4 * sizeof(__m256)) {
        const __m256i *vectors = (const void *)(bytes + at);
        __m256d a = (__m256d)_mm256_loadu_si256(vectors);
        __m256d b = (__m256d)_mm256_loadu_si256(vectors + 1);
        __m256d c = (__m256d)_mm256_loadu_si256(vectors + 2);
        __m256d d = (__m256d)_mm256_loadu_si256(vectors + 3);
        __m256 found = kind == KIND_F32
                           ? _mm256_or_ps(_mm256_cmp_ps((__m256)a, (__m256)b, _CMP_UNORD_Q),
                                          _mm256_cmp_ps((__m256)c, (__m256)d, _CMP_UNORD_Q))
                           : (__m256)_mm256_or_pd(_mm256_cmp_pd(a, b, _CMP_UNORD_Q),
                                                  _mm256_cmp_pd(c, d, _CMP_UNORD_Q));
        if (_mm256_movemask_ps(found) != 0) {
            break;
        }
    }
    return at;
}

/* How many cells at the start are known to be no NaN. Looking must cost far less than the system's
 * own loop, and a NaN is rare. */
static uint32_t skip_numbers(TypeKind kind, const void *cells, uint32_t count)
{
    size_t size = kind == KIND_F32 ? sizeof(float) : sizeof(double);
    size_t bytes = __builtin_cpu_supports("avx512f") ? skip_with_avx512(kind, cells, count * size)
                   : __builtin_cpu_supports("avx2")  ? skip_with_avx2(kind, cells, count * size)
                                                     : 0;
    return (uint32_t)(kind == KIND_F32 ? bytes / sizeof(float) : bytes / sizeof(double));
}
#else
static uint32_t skip_numbers(TypeKind kind, const void *cells, uint32_t count)
{
    (void)kind;
    (void)cells;
    (void)count;
    return 0;
}
#endif

static void make_canonical(TypeKind kind, void *cells, uint32_t count)
{
    for (size_t i = skip_numbers(kind, cells, count); i < count; i++) {
        if (kind == KIND_F32) {
            ((float *)cells)[i] = isnan(((float *)cells)[i]) ? NAN : ((float *)cells)[i];
        } else {
            ((double *)cells)[i] = scalar_canonical_real(((double *)cells)[i]);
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
    if (kind_is_real(type->kind)) {
        make_canonical(type->kind, cells, count);
    } else if (type->kind == KIND_BOOL) {
        make_boolean(cells, count);
    }
    return type->kind == KIND_ENUM     ? keep_below(cells, count, type->count)
           : type->kind == KIND_ENTITY ? keep_issued(cells, count, entities)
                                       : true;
}
