/* Which colliders touch, and the events that tell of it. */
#ifndef MODULES_PHYSICS_CONTACTS_H
#define MODULES_PHYSICS_CONTACTS_H

#include "modules/physics/simulation.h"

/* A ContactVisitor that keeps a change for contacts_announce. */
void contacts_note(void *instance, const Contact *contact);
void contacts_announce(Physics *physics);
const ContactRecord *contacts_find(const Simulation *simulation, Entity a, Entity b);
extern const SavedTable CONTACTS_TABLE;

/* A ContactVisitor that adds to `found`. */
void contacts_collect(void *instance, const Contact *contact);

#endif
