/* The inspector's fields and Keep buttons, by the words that it shows for them. */
#ifndef TESTS_KEEP_H
#define TESTS_KEEP_H

#include "runtime/keep/targets.h"
#include "support/support.h"

/* As in "hero Bag.items[2]". With nothing before the space, it is a resource's. */
LiveField field_named(Fixture *fixture, const char *name);

/* The one whose words start so, after "Keep ". */
KeepTarget target_named(Fixture *fixture, const LiveField *field, const char *where);

/* Returns the message, which lasts as a fixture_eval's answer does. */
const char *keep_named(Fixture *fixture, const char *name, const char *where);

#endif
