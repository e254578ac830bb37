/* Music and looping sounds. The components say what should be heard, and nothing flows back from
 * the speakers, so a world runs the same with them and without. playback.h makes it heard. */
#ifndef MODULES_AUDIO_AUDIO_H
#define MODULES_AUDIO_AUDIO_H

#include "modules/view/assets.h"

typedef struct Audio {
    const ModuleContext *context;
    const Pool *sounds;
    const Pool *music;
    const Pool *volume;
    const Pool *positions;
    Assets assets;
} Audio;

extern const Module AUDIO_MODULE;

/* These set *out to NULL if the field is empty. False after reporting why it can't be read. */
bool audio_load_track(Audio *audio, Asset **out);
bool audio_load_sound(Audio *audio, uint32_t slot, Asset **out);

/* Loads what the scene's files name, and what `previous` had loaded, and reports what is wrong. */
void audio_preload(Audio *audio, const Audio *previous);

/* A field that holds a volume. A script may have assigned one past its bounds. */
double audio_level(const Pool *pool, uint32_t slot, uint32_t field);

#endif
