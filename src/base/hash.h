/* A fast 64-bit hash for tables and for telling contents apart. It has no per-process seed, so it
 * repeats between runs, and it is no defence against chosen input. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* One-to-one in `word`, so a single changed word always changes the result. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    hash = ((hash ^ word) + 0x9e3779b97f4a7c15U) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ (hash >> 31)) * 0x94d049bb133111ebU;
    return hash ^ (hash >> 29);
}

static inline uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t length)
{
    uint64_t tail = length & 0xff;
    for (; length >= 8; bytes += 8, length -= 8) {
        uint64_t word;
        memcpy(&word, bytes, 8);
        hash = hash_word(hash, word);
    }
    for (size_t i = 0; i < length; i++) {
        tail = tail << 8 | (unsigned char)bytes[i];
    }
    return hash_word(hash, tail);
}

/* For whole files. Four chains run side by side, where one would wait for each multiplication. */
static inline uint64_t hash_many_bytes(const char *bytes, size_t length)
{
    uint64_t chains[4] = {0};
    for (; length >= sizeof chains; bytes += sizeof chains, length -= sizeof chains) {
        uint64_t words[4];
        memcpy(words, bytes, sizeof words);
        for (size_t i = 0; i < 4; i++) {
            chains[i] = hash_word(chains[i], words[i]);
        }
    }
    return hash_bytes(hash_bytes(0, (const char *)chains, sizeof chains), bytes, length);
}

static inline uint64_t hash_string(uint64_t hash, const char *string)
{
    return hash_bytes(hash, string, strlen(string));
}

#endif
