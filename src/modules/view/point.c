/* Turns points. */
#include "modules/view/point.h"

#include "modules/transform/transform.h"

#include <math.h>

Point point_turned(Point origin, Point offset, double degrees)
{
    double cosine = degrees == 0 ? 1 : cos(degrees * RADIANS_A_DEGREE);
    double sine = degrees == 0 ? 0 : sin(degrees * RADIANS_A_DEGREE);
    return (Point){origin.x + offset.x * cosine - offset.y * sine,
                   origin.y + offset.x * sine + offset.y * cosine};
}
