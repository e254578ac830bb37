/* Box2D 2.4 goes through every body, contact and joint several times a step, whether or not it
 * moves. So the world's lists hold only what may: static bodies have a list of their own, and
 * sleepers are parked on another, with their contacts and joints on none.
 *
 * A parked body has contacts and joints only with static bodies and with other parked ones.
 * Whatever may wake it must rouse it first. All goes back in the order that it had, on which the
 * solver's results depend, so parking changes nothing but the cost. */
#ifndef MODULES_PHYSICS_BOX2D2_BODY_LISTS_HPP
#define MODULES_PHYSICS_BOX2D2_BODY_LISTS_HPP

#include "modules/physics/box2d2/handles.hpp"

#include <unordered_map>

namespace tessera_box2d
{

enum class BodyPlace {
    ACTIVE, /* The world's own list. */
    STATIC,
    PARKED,
    ROUSED, /* Waiting for `admit`. */
};

class BodyLists
{
  public:
    BodyLists(b2World &given, ParkingListener given_listener)
        : world(given), listener(given_listener)
    {
    }
    BodyLists(const BodyLists &) = delete;
    BodyLists &operator=(const BodyLists &) = delete;
    ~BodyLists();

    /* It is static. Null if memory ran out. */
    b2Body *create(BodyPose pose, uint32_t tag);
    void destroy(b2Body *body);
    void set_type(b2Body *body, b2BodyType type);

    /* These leave the bodies asleep. */
    void rouse(b2Body *body);
    void rouse_with_neighbours(b2Body *body);
    void rouse_all();

    void wake(b2Body *body)
    {
        rouse(body);
        body->SetAwake(true);
    }

    /* Puts the roused, and all that they are linked to, on the world's lists. */
    void admit();

    /* Does for the static bodies what the step that has just ended would have. */
    void finish_step();

    /* For just after a step. It parks nothing if memory runs out. */
    void park_sleepers(bool (*must_stay)(b2Body *body));

    b2Body *first_static() const
    {
        return statics;
    }

    size_t active_count() const
    {
        return counts[static_cast<size_t>(BodyPlace::ACTIVE)];
    }

  private:
    b2Body *&first_in(BodyPlace place);
    size_t &count_in(BodyPlace place);
    void take(b2Body *body);
    void put(b2Body *body, BodyPlace place);
    bool number_contacts();
    uint64_t serial_of(b2Contact *contact) const;
    void park_links();

    b2World &world;
    ParkingListener listener;
    b2Body *statics = nullptr;
    b2Body *parked = nullptr;
    b2Body *roused = nullptr;
    size_t counts[4] = {};
    uint64_t serials = 0;
    std::unordered_map<b2Contact *, uint64_t> contact_serials;
};

} // namespace tessera_box2d

#endif
