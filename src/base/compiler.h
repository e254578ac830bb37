/* What we ask of the compiler beyond C11, and assertions. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* For our own preconditions, never for users' input. With the option `asserts` off, the condition
 * is still compiled, so it can't rot, but it isn't run. */
#ifdef TESSERA_ASSERTS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
