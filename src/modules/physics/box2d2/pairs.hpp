/* Box2D 2.4's search for new pairs of shapes takes quadratic time where many are in one place, or
 * where many go before their first step. These avoid that, by way of its private members. */
#ifndef MODULES_PHYSICS_BOX2D2_PAIRS_HPP
#define MODULES_PHYSICS_BOX2D2_PAIRS_HPP

#include "modules/physics/box2d2/body_lists.hpp"

#include <unordered_map>

namespace tessera_box2d
{

class Pairs
{
  public:
    Pairs(b2World &given_world, BodyLists &given_bodies) : world(given_world), bodies(given_bodies)
    {
    }

    /* Box2D leaves sleepers hanging when what they lie on is changed. Amid a crowd of static
     * shapes this gives up and returns false. Refiltering the fixture then has `find` wake them. */
    bool wake_near(b2Fixture *fixture);

    void destroy_fixture(b2Fixture *fixture);

    /* For just before a step: makes the contacts of whatever was made or moved since the last. */
    void find();

  private:
    void forget_destroyed();
    void wake_within(b2AABB box);
    void skip_static_pairs();

    b2World &world;
    BodyLists &bodies;
    /* For each destroyed proxy, how many were waiting for the search then. Its id may be reused. */
    std::unordered_map<int32, int32> destroyed;
};

} // namespace tessera_box2d

#endif
