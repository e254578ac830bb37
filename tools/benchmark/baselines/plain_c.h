/* What the two baselines in C share: one array a field, with the entities that move packed at the
 * front. They differ in the arithmetic of their loops. */
#ifndef BENCHMARK_PLAIN_C_H
#define BENCHMARK_PLAIN_C_H

typedef struct Columns {
    float *restrict x, *restrict y, *restrict vx, *restrict vy, *restrict life;
} Columns;

/* The scripts' own operations, in their order: in doubles, rounded to f32 only when stored. */
void move_in_doubles(Columns columns, int count);
void fly_in_doubles(Columns columns, int count);

#endif
