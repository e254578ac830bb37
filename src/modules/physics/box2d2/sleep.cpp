/* Box2D puts to sleep whatever stays slow for half a second, even if something keeps it going. */
#include "modules/physics/box2d2/expose.hpp"
#include "modules/physics/box2d2/handles.hpp"

namespace tessera_box2d
{
namespace
{

EXPOSE(b2Body, float, m_sleepTime)

template <typename Joint> bool motor_runs(const b2Joint *joint)
{
    const auto *driven = static_cast<const Joint *>(joint);
    return driven->IsMotorEnabled() && driven->GetMotorSpeed() != 0;
}

bool has_running_motor(const b2Body *body)
{
    for (const b2JointEdge *edge = body->GetJointList(); edge; edge = edge->next) {
        b2JointType type = edge->joint->GetType();
        if ((type == e_revoluteJoint && motor_runs<b2RevoluteJoint>(edge->joint)) ||
            (type == e_prismaticJoint && motor_runs<b2PrismaticJoint>(edge->joint))) {
            return true;
        }
    }
    return false;
}

bool is_free(const b2Body *body)
{
    for (const b2ContactEdge *edge = body->GetContactList(); edge; edge = edge->next) {
        if (edge->contact->IsTouching() && edge->contact->IsEnabled()) {
            return false;
        }
    }
    return body->GetJointList() == nullptr;
}

bool keeps_going(const b2Body *body)
{
    bool moves = body->GetLinearVelocity() != b2Vec2(0, 0) || body->GetAngularVelocity() != 0;
    if (body->GetType() == b2_kinematicBody) {
        return moves;
    }
    bool falls = body->GetGravityScale() * body->GetWorld()->GetGravity() != b2Vec2(0, 0);
    bool coasts = moves && body->GetLinearDamping() == 0;
    return has_running_motor(body) || ((falls || coasts) && is_free(body));
}

} // namespace

/* Forbidding sleep restarts the wait for it, so that is left until the last moment. */
void keep_driven_awake(b2World &world, float dt)
{
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext()) {
        if (body->IsAwake()) {
            bool is_due = m_sleepTime(*body) + dt >= b2_timeToSleep;
            body->SetSleepingAllowed(!is_due || !keeps_going(body));
        }
    }
}

} // namespace tessera_box2d
