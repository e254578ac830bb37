#include "runtime/history/keyframes.h"

enum {
    /* Dropping the oldest moves all the rest, so this share of them goes at once. */
    EVICTED_SHARE = 16
};

static uint32_t index_of(const Keyframes *keyframes, const Keyframe *keyframe)
{
    return (uint32_t)(keyframe - keyframes->list.items);
}

/* Closes the gaps that drop has left, from that index on. */
static void sweep(Keyframes *keyframes, uint32_t from)
{
    uint32_t kept = from;
    for (uint32_t i = from; i < keyframes->list.count; i++) {
        if (keyframes->list.items[i].snapshot) {
            keyframes->list.items[kept++] = keyframes->list.items[i];
        }
    }
    keyframes->list.count = kept;
}

static void drop(Keyframe *keyframe)
{
    snapshot_free(keyframe->snapshot);
    keyframe->snapshot = NULL;
}

static void drop_unless_marked(Keyframe *keyframe)
{
    keyframe->is_live = false;
    if (keyframe->mark == MARK_NONE) {
        drop(keyframe);
    }
}

static void drop_from(Keyframes *keyframes, uint32_t index)
{
    while (keyframes->list.count > index) {
        drop(&keyframes->list.items[--keyframes->list.count]);
    }
}

static void drop_last_steps(Keyframes *keyframes, uint32_t kept)
{
    while (keyframes->steps.count > kept) {
        string_release(keyframes->steps.items[--keyframes->steps.count].input);
    }
}

void keyframes_clear(Keyframes *keyframes, int64_t first)
{
    drop_from(keyframes, 0);
    drop_last_steps(keyframes, 0);
    snapshot_memory_trim(&keyframes->memory);
    mem_free(keyframes->list.items);
    mem_free(keyframes->steps.items);
    *keyframes = (Keyframes){.memory = keyframes->memory, .first = first};
}

uint32_t keyframes_after(const Keyframes *keyframes, int64_t place)
{
    uint32_t low = 0;
    uint32_t high = keyframes->list.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (keyframes->list.items[middle].place <= place) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Keyframe *keyframes_base(const Keyframes *keyframes, int64_t place)
{
    for (uint32_t i = keyframes_after(keyframes, place); i-- > 0;) {
        if (keyframes->list.items[i].is_live) {
            return &keyframes->list.items[i];
        }
    }
    return NULL;
}

Keyframe *keyframes_next_live(const Keyframes *keyframes, int64_t place)
{
    for (uint32_t i = keyframes_after(keyframes, place); i < keyframes->list.count; i++) {
        if (keyframes->list.items[i].is_live) {
            return &keyframes->list.items[i];
        }
    }
    return NULL;
}

Keyframe *keyframes_latest_with(const Keyframes *keyframes, Mark mark)
{
    Keyframe *latest = NULL;
    for (uint32_t i = 0; i < keyframes->list.count; i++) {
        Keyframe *keyframe = &keyframes->list.items[i];
        if (keyframe->mark == mark && (!latest || keyframe->edit_number > latest->edit_number)) {
            latest = keyframe;
        }
    }
    return latest;
}

void keyframes_add(Keyframes *keyframes, Keyframe keyframe)
{
    ASSERT(keyframes->list.count < keyframes->list.capacity && keyframe.is_live);
    Keyframe *base = keyframes_base(keyframes, keyframe.place);
    if (base && base->place == keyframe.place) {
        keyframe.causes |= base->causes;
        drop_unless_marked(base);
        sweep(keyframes, index_of(keyframes, base));
    }
    uint32_t at = keyframes_after(keyframes, keyframe.place);
    Keyframe *items = keyframes->list.items;
    memmove(items + at + 1, items + at, (keyframes->list.count - at) * sizeof *items);
    items[at] = keyframe;
    keyframes->list.count++;
}

void keyframes_cut_after(Keyframes *keyframes, int64_t place)
{
    ASSERT(place >= keyframes->first);
    drop_from(keyframes, keyframes_after(keyframes, place));
    drop_last_steps(keyframes, (uint32_t)(place - keyframes->first));
}

void keyframes_cut_before(Keyframes *keyframes, int64_t place)
{
    const Keyframe *base = keyframes_base(keyframes, place);
    if (!base || base->place == keyframes->first) {
        return;
    }
    uint32_t dropped = (uint32_t)(base->place - keyframes->first);
    keyframes->first = base->place;
    for (uint32_t i = index_of(keyframes, base); i-- > 0;) {
        drop_unless_marked(&keyframes->list.items[i]);
    }
    sweep(keyframes, 0);
    Step *steps = keyframes->steps.items;
    for (uint32_t i = 0; i < dropped; i++) {
        string_release(steps[i].input);
    }
    keyframes->steps.count -= dropped;
    memmove(steps, steps + dropped, keyframes->steps.count * sizeof *steps);
}

uint32_t keyframes_diverge(Keyframes *keyframes, int64_t place)
{
    uint32_t writes = 0;
    uint32_t first = keyframes_after(keyframes, place);
    for (uint32_t i = first; i < keyframes->list.count; i++) {
        Keyframe *keyframe = &keyframes->list.items[i];
        if (!keyframe->is_live) {
            continue;
        }
        /* From there on, the world owes nothing to the steps before. */
        if (keyframe->causes & CAUSE_REPLACED) {
            break;
        }
        writes += (keyframe->causes & CAUSE_WRITTEN) != 0;
        if (keyframe->causes & CAUSE_RESTORED) {
            keyframe->is_live = false; /* The script may well ask for it again. */
        } else {
            drop_unless_marked(keyframe);
        }
    }
    sweep(keyframes, first);
    return writes;
}

uint32_t keyframes_return_to(Keyframes *keyframes, Keyframe *keyframe)
{
    ASSERT(keyframe->mark != MARK_NONE);
    int64_t place = keyframe->place;
    if (place < keyframes->first) {
        drop_from(keyframes, index_of(keyframes, keyframe) + 1);
        drop_last_steps(keyframes, 0);
        keyframes->first = place;
    }
    Keyframe *base = keyframes_base(keyframes, place);
    keyframe->is_live = true;
    if (base && base != keyframe && base->place == place) {
        drop_unless_marked(base);
        sweep(keyframes, index_of(keyframes, base));
    }
    return keyframes_diverge(keyframes, place);
}

/* Of those before `end` that aren't live. `spared` may be NULL. */
static bool drop_oldest_aside(Keyframes *keyframes, int64_t end, const Keyframe *spared)
{
    for (uint32_t i = 0; i < keyframes->list.count; i++) {
        Keyframe *keyframe = &keyframes->list.items[i];
        /* cppcheck-suppress nullPointerRedundantCheck ; only `spared` may be NULL */
        if (!keyframe->is_live && keyframe->place < end && keyframe != spared) {
            drop(keyframe);
            sweep(keyframes, i);
            return true;
        }
    }
    return false;
}

static bool drop_oldest_steps(Keyframes *keyframes, int64_t place)
{
    const Keyframe *second = keyframes_next_live(keyframes, keyframes->first);
    if (!second || second->place > place) {
        return false;
    }
    int64_t share = keyframes->first + (place - keyframes->first) / EVICTED_SHARE;
    keyframes_cut_before(keyframes, share > second->place ? share : second->place);
    return true;
}

static bool drop_one_ahead(Keyframes *keyframes, int64_t place)
{
    for (uint32_t i = keyframes_after(keyframes, place); i < keyframes->list.count; i++) {
        Keyframe *keyframe = &keyframes->list.items[i];
        if (keyframe->causes == CAUSE_DUE && keyframe->mark == MARK_NONE) {
            drop(keyframe);
            sweep(keyframes, i);
            return true;
        }
    }
    return false;
}

/* What the last slip destroyed is worth more than the oldest seconds of play, so it goes last. */
bool keyframes_evict(Keyframes *keyframes, int64_t place)
{
    const Keyframe *slip = keyframes_latest_with(keyframes, MARK_LOSS);
    if (drop_oldest_aside(keyframes, keyframes->first, slip)) {
        return true;
    }
    if (drop_oldest_steps(keyframes, place) || drop_one_ahead(keyframes, place)) {
        return true;
    }
    return drop_oldest_aside(keyframes, INT64_MAX, NULL);
}
