/* Compiled without fused multiply-adds, which round otherwise than Lua does. */
#include "plain_c.h"

#include "bench.h"

#include <math.h>

void move_in_doubles(Columns columns, int count)
{
    for (int i = 0; i < count; i++) {
        columns.x[i] = (float)(columns.x[i] + columns.vx[i] * DT);
        columns.y[i] = (float)(columns.y[i] + columns.vy[i] * DT);
    }
}

void fly_in_doubles(Columns columns, int count)
{
    for (int i = 0; i < count; i++) {
        double vx = columns.vx[i];
        double vy = columns.vy[i] + 9.8 * DT;
        double speed = sqrt(vx * vx + vy * vy);
        if (speed > 8) {
            vx = vx * 8 / speed;
            vy = vy * 8 / speed;
        }
        double y = columns.y[i] + vy * DT;
        if (y > 10) {
            y = 10;
            vy = -0.8 * vy;
        }
        columns.x[i] = (float)(columns.x[i] + vx * DT);
        columns.y[i] = (float)y;
        columns.vx[i] = (float)vx;
        columns.vy[i] = (float)vy;
        columns.life[i] = (float)(columns.life[i] - DT);
    }
}
