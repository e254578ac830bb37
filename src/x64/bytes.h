/* One instruction as it is put together. Only for the encoders. */
#ifndef X64_BYTES_H
#define X64_BYTES_H

#include "x64/encoder.h"

enum {
    LONGEST_INSTRUCTION = 15
};

typedef struct Bytes {
    uint8_t items[LONGEST_INSTRUCTION];
    size_t count;
} Bytes;

/* The lowest `size` bytes, the least significant first. */
static inline void put(Bytes *bytes, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bytes->items[bytes->count++] = (uint8_t)(value >> 8 * i);
    }
}

static inline void append(Assembler *assembler, const Bytes *bytes)
{
    buffer_append(&assembler->code, (const char *)bytes->items, bytes->count);
}

/* The ModRM byte and what follows it. The fourth bit of each register is for a prefix to hold. */
static inline void put_operands(Bytes *bytes, unsigned reg, X64Operand operand)
{
    unsigned base = operand.base & 7U;
    if (!operand.is_memory) {
        put(bytes, 0xc0 | (reg & 7) << 3 | base, 1);
        return;
    }
    /* With no offset, rbp and r13 would mean another kind of address. So would rsp and r12 with no
     * index byte. */
    unsigned mode = operand.offset == (int8_t)operand.offset ? 1 : 2;
    if (operand.offset == 0 && base != RBP) {
        mode = 0;
    }
    bool has_index_byte = operand.index != NO_INDEX || base == RSP;
    put(bytes, mode << 6 | (reg & 7) << 3 | (has_index_byte ? RSP : base), 1);
    if (has_index_byte) {
        unsigned index = operand.index == NO_INDEX ? RSP : (unsigned)operand.index & 7;
        put(bytes, (unsigned)ctz64(operand.scale) << 6 | index << 3 | base, 1);
    }
    put(bytes, (uint32_t)operand.offset, mode == 2 ? 4 : mode);
}

#endif
