/* What we ask of the compiler beyond C11, and assertions. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define COLD __attribute__((cold))
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))

#ifdef _WIN32 /* There plain `printf` means Microsoft's, which we don't use. */
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif

/* PREFETCH_FAR stops short of the nearest cache, for what isn't needed yet. */
#define PREFETCH(address) __builtin_prefetch(address)
#define PREFETCH_FAR(address) __builtin_prefetch((address), 0, 2)

#define MULTIPLY_OVERFLOWS(a, b, product) __builtin_mul_overflow((a), (b), (product))

#if defined(__SANITIZE_ADDRESS__)
#define HAS_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#define HAS_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define HAS_ADDRESS_SANITIZER 0
#endif

/* For our own preconditions, never for users' input. With the option `asserts` off, the condition
 * is still compiled, so it can't rot, but it isn't run. */
#ifdef TESSERA_ASSERTS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

/* Counts trailing zero bits. */
static inline uint32_t ctz64(uint64_t word)
{
    ASSERT(word != 0);
    return (uint32_t)__builtin_ctzll(word);
}

/* Counts leading zero bits. */
static inline uint32_t clz64(uint64_t word)
{
    ASSERT(word != 0);
    return (uint32_t)__builtin_clzll(word);
}

static inline uint32_t popcount64(uint64_t word)
{
    return (uint32_t)__builtin_popcountll(word);
}

#endif
