/* Turns a JointSpec into one of Box2D's joints. */
#include "modules/physics/box2d2/handles.hpp"

#include <algorithm>

namespace tessera_box2d
{
namespace
{

template <typename Def> Def joint_def(const JointSpec &spec)
{
    Def def;
    def.bodyA = native(spec.base);
    def.bodyB = native(spec.body);
    def.localAnchorA = native(spec.base_anchor);
    def.localAnchorB = native(spec.anchor);
    def.collideConnected = spec.collide;
    return def;
}

template <typename Def> Def driven_joint_def(const JointSpec &spec)
{
    Def def = joint_def<Def>(spec);
    def.referenceAngle = spec.angle;
    def.enableLimit = spec.lower != 0 || spec.upper != 0;
    def.enableMotor = spec.motor_force > 0;
    def.motorSpeed = spec.motor_speed;
    return def;
}

} // namespace

b2Joint *create_joint(b2World &world, const JointSpec &spec)
{
    if (spec.type == JOINT_DISTANCE) {
        auto def = joint_def<b2DistanceJointDef>(spec);
        def.length = def.minLength = def.maxLength = std::max(spec.length, b2_linearSlop);
        if (spec.frequency > 0) {
            def.minLength = 0;
            def.maxLength = b2_maxFloat;
        }
        return world.CreateJoint(&def);
    }
    if (spec.type == JOINT_REVOLUTE) {
        auto def = driven_joint_def<b2RevoluteJointDef>(spec);
        def.lowerAngle = spec.lower;
        def.upperAngle = spec.upper;
        def.maxMotorTorque = spec.motor_force;
        return world.CreateJoint(&def);
    }
    if (spec.type == JOINT_PRISMATIC) {
        auto def = driven_joint_def<b2PrismaticJointDef>(spec);
        def.localAxisA = b2Rot(spec.axis).GetXAxis();
        def.lowerTranslation = spec.lower;
        def.upperTranslation = spec.upper;
        def.maxMotorForce = spec.motor_force;
        return world.CreateJoint(&def);
    }
    auto def = joint_def<b2WeldJointDef>(spec);
    def.referenceAngle = spec.angle;
    return world.CreateJoint(&def);
}

} // namespace tessera_box2d

void engine_joint_tune(EngineJoint *joint, float frequency, float damping)
{
    auto *it = reinterpret_cast<b2Joint *>(joint);
    auto tune = [&](auto *spring, auto work_out) {
        float stiffness = 0;
        float resistance = 0;
        work_out(stiffness, resistance, frequency, damping, it->GetBodyA(), it->GetBodyB());
        spring->SetStiffness(stiffness);
        spring->SetDamping(resistance);
    };
    if (it->GetType() == e_distanceJoint) {
        tune(static_cast<b2DistanceJoint *>(it), b2LinearStiffness);
    } else if (it->GetType() == e_weldJoint) {
        tune(static_cast<b2WeldJoint *>(it), b2AngularStiffness);
    }
}
