/* A point or a size, in the world or on the screen. */
#ifndef MODULES_VIEW_POINT_H
#define MODULES_VIEW_POINT_H

typedef struct Point {
    double x;
    double y;
} Point;

/* The point that is `offset` from `origin`, once the offset is turned clockwise. */
Point point_turned(Point origin, Point offset, double degrees);

#endif
