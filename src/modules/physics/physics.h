/* Bodies, colliders, joints, contacts and queries. */
#ifndef MODULES_PHYSICS_PHYSICS_H
#define MODULES_PHYSICS_PHYSICS_H

#include "module/module.h"

enum {
    OUTLINE_CORNERS = 8
};

/* A collider in the world, in pixels. With no corners it is a circle about x and y. */
typedef struct Outline {
    double x, y, radius;
    uint32_t corner_count;
    double corners[OUTLINE_CORNERS][2];
    bool sensor;
    bool is_static;
} Outline;

typedef void (*OutlineVisitor)(void *context, const Outline *outline);

/* Visits every usable collider, as its components stand, and changes nothing. The context may be
 * any module's. In a scene that doesn't use physics there are none. */
void physics_each_outline(const ModuleContext *module, OutlineVisitor visit, void *context);

extern const Module PHYSICS_MODULE;

#endif
