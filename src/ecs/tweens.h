/* Moves numbers and colours to their goals over time. A field has at most one tween. They advance
 * in the order in which they were started, and count in ticks, so no rounding adds up. */
#ifndef ECS_TWEENS_H
#define ECS_TWEENS_H

#include "base/idmap.h"
#include "ecs/events.h"
#include "ecs/field_ref.h"
#include "ecs/store.h"

typedef enum Ease {
    EASE_LINEAR,
    EASE_IN,
    EASE_OUT,
    EASE_IN_OUT,
    EASE_COUNT,
} Ease;

extern const char *const EASE_NAMES[EASE_COUNT];

typedef struct Tween {
    Entity entity;  /* Zero for a resource's. */
    FieldRef field; /* With no schema, the tween is over and waits to be swept away. */
    Value from;     /* What the field held at the first step. Unset while `elapsed` is zero. */
    Value to;
    int64_t delay; /* The ticks left before its first step. */
    int64_t elapsed;
    int64_t duration; /* Above `elapsed`. */
    Ease ease;
    bool while_paused;
    Event *on_done; /* Or NULL. */
} Tween;

/* Empty when zeroed. */
typedef struct Tweens {
    ARRAY(Tween) list;
    IdMap positions; /* From a slot's field to its tween's position plus one. */
} Tweens;

bool tweens_can_move(const Type *type);

/* Whether it isn't over, and its entity isn't destroyed. Saves hold just those. */
bool tweens_is_live(const Store *store, const Tween *tween);

/* NULL if the field has none. */
const Tween *tweens_find(const Tweens *tweens, Entity entity, FieldRef field);

/* Replaces the field's earlier tween. Takes over `on_done`, even when it fails. */
bool tweens_start(Tweens *tweens, Memory *memory, Tween tween);
void tweens_cancel(Tweens *tweens, Entity entity, FieldRef field);

/* Sends a finished tween's event. False when memory ran out. */
typedef bool (*TweenSender)(void *context, Event *event);

/* One tick's step. A hidden entity's tweens wait, and one whose component is gone ends. False when
 * memory ran out: the tweens that couldn't send their events try again at the next step. */
bool tweens_advance(Tweens *tweens, Store *store, bool paused, TweenSender send, void *context);

void tweens_free(Tweens *tweens);

#endif
