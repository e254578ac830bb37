/* Scenes of constants, formulas, parameters and variants that can be edited and renamed at random.
 *
 * Each choice in the text follows from one gene, so changing a gene edits one place. A scene is
 * always well formed, but now and then one of its formulas divides by zero for some instance. */
#ifndef TESTS_RANDOM_FORMULAS_H
#define TESTS_RANDOM_FORMULAS_H

#include "base/buffer.h"
#include "base/random.h"

enum {
    GENES = 1500,
    RENAMED_NAMES = 26,
};

typedef struct Genome {
    uint64_t genes[GENES];
    bool is_used[GENES];        /* By the text that was last written. */
    int renames[RENAMED_NAMES]; /* A name ends in _ and this number. */
    bool draws;
} Genome;

void genome_init(Genome *genome, Random *random, bool draws);
void genome_edit(Genome *genome, Random *random);
void genome_edit_constants(Genome *genome, Random *random);
void genome_rename(Genome *genome, Random *random);

/* The resource Ballast has one field, n, of that type. */
void genome_write_scene(Genome *genome, const char *ballast, Buffer *out);

/* As a Lua table, from each name's stem to what it is called now. */
void genome_write_names(const Genome *genome, Buffer *out);

#endif
