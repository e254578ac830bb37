/* One step's input as bytes in memory, for the history. Actions go by name, so that it still
 * applies after the bindings have been edited. Each call takes a NULL Input too. */
#ifndef MODULES_INPUT_PACKED_H
#define MODULES_INPUT_PACKED_H

#include "modules/input/input.h"

/* What the next tick will see. It is `earlier` again if that says the same. False when memory ran
 * out. */
bool input_pack(const Input *input, Memory *memory, String *earlier, String **out);

/* Makes the next tick see that, whatever the controls say. */
void input_unpack(Input *input, const String *packed);

/* Goes on from the controls, as if the last tick had seen that. */
void input_resume_after(Input *input, const String *packed);

#endif
