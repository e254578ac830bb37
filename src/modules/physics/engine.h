/* All that the module asks of a rigid-body engine, in metres, radians and seconds. Nothing here is
 * particular to one version of Box2D: handles are opaque, and contacts are polled.
 *
 * The engine aborts on a bad value, so every one must have passed the checks of check_values.h. */
#ifndef MODULES_PHYSICS_ENGINE_H
#define MODULES_PHYSICS_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    MAX_CORNERS = 8
};

typedef struct Engine Engine;
typedef struct EngineBody EngineBody;
typedef struct EngineShape EngineShape;
typedef struct EngineJoint EngineJoint;

typedef struct Vector {
    float x, y;
} Vector;

/* A position and an angle, or their rates of change. */
typedef struct BodyPose {
    float x, y, angle;
} BodyPose;

typedef enum BodyType {
    BODY_DYNAMIC,
    BODY_STATIC,
    BODY_KINEMATIC,
} BodyType;

typedef struct BodySpec {
    BodyType type;
    float gravity_scale, damping;
    bool fixed_rotation, bullet;
} BodySpec;

/* With no corners it is a circle. Corners turn from +x towards +y, and are strictly convex. */
typedef struct ShapeGeometry {
    Vector centre; /* The corners are measured from it. */
    float radius;
    uint32_t corner_count;
    Vector corners[MAX_CORNERS];
} ShapeGeometry;

typedef struct ShapeSpec {
    uint64_t tag; /* What contacts and queries call it. */
    ShapeGeometry geometry;
    float density, friction, restitution;
    bool sensor, one_way; /* The top of a one-way shape faces its body's -y. */
    /* One of many static shapes with its tag. Together they begin and end one contact with another
     * shape, and rays and overlaps pass them by. */
    bool is_terrain;
    uint64_t layer, mask;
} ShapeSpec;

typedef enum JointType {
    JOINT_DISTANCE,
    JOINT_REVOLUTE,
    JOINT_PRISMATIC,
    JOINT_WELD,
} JointType;

/* Angles, travel and motors are those of `body` as seen from `base`. */
typedef struct JointSpec {
    JointType type;
    EngineBody *base, *body;
    Vector base_anchor, anchor;
    float length, frequency, angle, axis, lower, upper, motor_speed, motor_force;
    bool collide;
} JointSpec;

typedef struct Contact {
    uint64_t tag, other;
    Vector normal; /* Towards `other`. */
    float speed;   /* Of closing. */
    bool sensor;
    bool ended; /* Then only the tags are set. */
} Contact;

typedef struct RayHit {
    uint64_t tag;
    Vector normal;
    float fraction;
} RayHit;

/* Visitors may allocate, but must not jump out, nor change the engine. */
typedef void (*ContactVisitor)(void *context, const Contact *contact);
typedef void (*HitVisitor)(void *context, const RayHit *hit);
typedef void (*TagVisitor)(void *context, uint64_t tag);

/* Hears when a sleeper is parked, and when it no longer is. In between, no step changes it. */
typedef struct ParkingListener {
    void (*tell)(void *context, uint32_t tag, bool parked);
    void *context;
} ParkingListener;

/* Whatever creates returns NULL when memory runs out. */
Engine *engine_create(ParkingListener listener);
void engine_destroy(Engine *engine);
void engine_set_gravity(Engine *engine, Vector gravity);

/* A slower hit doesn't bounce, unless its restitution is 1. */
void engine_set_bounce_threshold(Engine *engine, float speed);

/* Then shows, in order, the solid contacts that began or ended since the last step. Sensors are
 * not among them. False if memory ran out and some are missing. */
bool engine_step(Engine *engine, float dt, ContactVisitor visit, void *context);

/* Destroying a body destroys its shapes and joints. `tag` is for the ParkingListener. */
EngineBody *engine_body_create(Engine *engine, const BodySpec *spec, BodyPose pose, uint32_t tag);
void engine_body_destroy(Engine *engine, EngineBody *body);
void engine_body_change(EngineBody *body, const BodySpec *spec);
void engine_body_place(EngineBody *body, BodyPose pose);
void engine_body_set_velocity(EngineBody *body, BodyPose velocity);
void engine_body_read(const EngineBody *body, BodyPose *pose, BodyPose *velocity);

/* The box around its shapes. False if it has none. */
bool engine_body_box(EngineBody *body, Vector *least, Vector *most);

/* `at` is a point of the world, or NULL for the centre of mass. */
void engine_body_impulse(EngineBody *body, Vector impulse, const Vector *at);

/* Torque is about the centre of mass. A force lasts for the next step. */
float engine_body_torque(EngineBody *body, Vector force, Vector at);
void engine_body_force(EngineBody *body, Vector force, float torque);

EngineShape *engine_shape_create(EngineBody *body, const ShapeSpec *spec);
void engine_shape_destroy(EngineShape *shape);

/* Its contacts carry on. A circle must stay a circle, and a polygon a polygon. */
void engine_shape_change(EngineShape *shape, const ShapeSpec *spec);

EngineJoint *engine_joint_create(Engine *engine, const JointSpec *spec);
void engine_joint_destroy(Engine *engine, EngineJoint *joint);

/* Gives a spring the stiffness that its bodies' present masses need: it has none until then. It
 * ignores other joints. */
void engine_joint_tune(EngineJoint *joint, float frequency, float damping);

/* These look at the shapes as they stand now, stepped or not, and visit in no useful order. */
void engine_shape_contacts(const Engine *engine, EngineShape *shape, ContactVisitor visit,
                           void *context);
void engine_body_contacts(const Engine *engine, EngineBody *body, ContactVisitor visit,
                          void *context);
/* Every contact that a sensor is in, some of them more than once. */
void engine_sensor_contacts(Engine *engine, ContactVisitor visit, void *context);
void engine_raycast(const Engine *engine, Vector from, Vector to, HitVisitor visit, void *context);
void engine_overlap(const Engine *engine, const ShapeGeometry *geometry, TagVisitor visit,
                    void *context);
bool engine_geometries_overlap(const ShapeGeometry *a, const ShapeGeometry *b);

#ifdef __cplusplus
}
#endif

#endif
