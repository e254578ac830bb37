/* Reaches the few private members of Box2D that it has no function for. */
#ifndef MODULES_PHYSICS_BOX2D2_EXPOSE_HPP
#define MODULES_PHYSICS_BOX2D2_EXPOSE_HPP

/* Defines `Type &member(Class &)`. Use it in an unnamed namespace. An explicit instantiation may
 * name a private member, so this is standard C++, and if Box2D renames one the build fails. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types can't take them */
#define EXPOSE(Class, Type, member)                                                                \
    using Pointer_##Class##member = Type Class::*;                                                 \
    Pointer_##Class##member pointer_to_##Class##member();                                          \
    template <Pointer_##Class##member POINTER> struct Exposed_##Class##member {                    \
        friend Pointer_##Class##member pointer_to_##Class##member()                                \
        {                                                                                          \
            return POINTER;                                                                        \
        }                                                                                          \
    };                                                                                             \
    template struct Exposed_##Class##member<&Class::member>;                                       \
    Type &member(Class &object)                                                                    \
    {                                                                                              \
        return object.*pointer_to_##Class##member();                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
