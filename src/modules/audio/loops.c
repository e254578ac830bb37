/* A loop is known by its entity and its file, so it plays on for as long as both stay the same,
 * whatever becomes of the world around them. */
#include "modules/audio/loops.h"

#include "ecs/enabled.h"
#include "modules/audio_fields.h"
#include "modules/transform_fields.h"

#include <math.h>

static double loudness_of(StereoLevel level)
{
    return fmax(level.left, level.right);
}

/* The nearer side has all that distance leaves, and the other loses more the farther across it is.
 */
static StereoLevel level_of(const Audio *audio, uint32_t slot, Point listener)
{
    double volume = audio_level(audio->sounds, slot, SOUND_VOLUME);
    double range = pool_get(audio->sounds, slot, SOUND_RANGE).real;
    if (!(range > 0) || !pool_has(audio->positions, slot)) {
        return (StereoLevel){volume, volume};
    }
    double across = (pool_get(audio->positions, slot, POSITION_X).real - listener.x) / range;
    double down = (pool_get(audio->positions, slot, POSITION_Y).real - listener.y) / range;
    double distance = sqrt(across * across + down * down);
    if (!(distance < 1)) {
        return (StereoLevel){0};
    }
    volume *= 1 - distance;
    double left = fmin(1 - across, 1);
    double right = fmin(1 + across, 1);
    return (StereoLevel){volume * left, volume * right};
}

/* The list is kept in order, the loudest first. Of two that are equal, the earlier stays. */
static void offer(Loops *wanted, Loop loop)
{
    uint32_t at = wanted->count;
    for (; at > 0 && loudness_of(wanted->playing[at - 1].level) < loudness_of(loop.level); at--) {
        if (at < MOST_LOOPS) {
            wanted->playing[at] = wanted->playing[at - 1];
        }
    }
    if (at < MOST_LOOPS) {
        wanted->playing[at] = loop;
        wanted->count += wanted->count < MOST_LOOPS;
    }
}

void loops_choose(Audio *audio, Point listener, Loops *wanted)
{
    const Store *store = &audio->context->world->store;
    BITSET_EACH (slot, &audio->sounds->present) {
        StereoLevel level = level_of(audio, slot, listener);
        if (loudness_of(level) > 0 && !enabled_is_hidden(store, slot) &&
            pool_get(audio->sounds, slot, SOUND_FILE).text) {
            offer(wanted, (Loop){store_entity(store, slot), NULL, level, NO_CHANNEL});
        }
    }
    for (uint32_t i = 0; i < wanted->count; i++) {
        Loop *loop = &wanted->playing[i];
        if (!audio_load_sound(audio, entity_slot(loop->entity), &loop->sound)) {
            wanted->count = i;
        }
    }
}

static Loop *find(Loops *loops, const Loop *like)
{
    for (uint32_t i = 0; i < loops->count; i++) {
        if (loops->playing[i].entity == like->entity && loops->playing[i].sound == like->sound) {
            return &loops->playing[i];
        }
    }
    return NULL;
}

static void stop_at(Loops *loops, uint32_t index)
{
    speaker_stop_loop(loops->playing[index].channel);
    assets_release(loops->playing[index].sound);
    loops->playing[index] = loops->playing[--loops->count];
}

static void start(Loops *loops, const Audio *audio, Loop loop)
{
    const char *problem = speaker_start_loop(loop.sound, loop.level, &loop.channel);
    if (problem) {
        module_report(audio->context, entity_slot(loop.entity), audio->sounds->schema, SOUND_FILE,
                      "can't play '%s': %s", loop.sound->name, problem);
    }
    if (loop.channel != NO_CHANNEL) {
        ASSERT(loops->count < MOST_LOOPS);
        loop.sound->references++;
        loops->playing[loops->count++] = loop;
    }
}

void loops_follow(Loops *loops, Audio *audio, Point listener)
{
    Loops wanted = {0};
    loops_choose(audio, listener, &wanted);
    for (uint32_t i = loops->count; i-- > 0;) {
        if (!find(&wanted, &loops->playing[i])) {
            stop_at(loops, i);
        }
    }
    for (uint32_t i = 0; i < wanted.count; i++) {
        Loop *playing = find(loops, &wanted.playing[i]);
        if (playing) {
            playing->level = wanted.playing[i].level;
            speaker_set_loop_level(playing->channel, playing->level);
        } else {
            start(loops, audio, wanted.playing[i]);
        }
    }
}

void loops_stop(Loops *loops)
{
    while (loops->count > 0) {
        stop_at(loops, 0);
    }
}
