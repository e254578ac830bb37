/* A C system is the host's code, so this is compiled as the baselines are. */
#include "subject.h"

static void move(float *restrict x, float *restrict y, const float *restrict vx,
                 const float *restrict vy, size_t count, float dt)
{
    for (size_t i = 0; i < count; i++) {
        x[i] += vx[i] * dt;
        y[i] += vy[i] * dt;
    }
}

const char *move_block(tess_world *world, const tess_block *block)
{
    (void)world;
    move(block->writes[0], block->writes[1], block->reads[0], block->reads[1], block->count,
         (float)block->dt);
    return NULL;
}
