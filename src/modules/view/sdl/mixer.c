/* The mixer decodes only for an open device. So that a damaged sound is found with no window too,
 * it is then tried on SDL's silent driver. */
#include "modules/view/sdl/mixer.h"

enum {
    SAMPLE_RATE = 44100,
    SAMPLES_A_BUFFER = 512,
    SAMPLES_A_TRIAL_BUFFER = 32, /* Closing a device waits for a buffer to play. */
    VOICES = 32,
    LOOP_VOICES = 64, /* For the loops that play, and as many that are dying away. */
};

static const char DRIVER_HINT[] = "SDL_AUDIODRIVER";

/* Worlds may be on different threads, and none may take another's trial for a real device. */
static SDL_SpinLock device_lock;

static bool is_open(void)
{
    return Mix_QuerySpec(NULL, NULL, NULL) != 0;
}

static bool open_device(int samples)
{
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) {
        return false;
    }
    if (Mix_OpenAudio(SAMPLE_RATE, MIX_DEFAULT_FORMAT, 2, samples) != 0) {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
        return false;
    }
    return true;
}

static void close_device(void)
{
    Mix_CloseAudio();
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

bool mixer_open(void)
{
    SDL_AtomicLock(&device_lock);
    bool opened = open_device(SAMPLES_A_BUFFER);
    if (opened) {
        Mix_AllocateChannels(VOICES + LOOP_VOICES);
        Mix_GroupChannels(0, VOICES - 1, ONCE_GROUP);
        Mix_GroupChannels(VOICES, VOICES + LOOP_VOICES - 1, LOOP_GROUP);
    }
    SDL_AtomicUnlock(&device_lock);
    return opened;
}

void mixer_close(void)
{
    SDL_AtomicLock(&device_lock);
    close_device();
    SDL_AtomicUnlock(&device_lock);
}

bool mixer_has_device(void)
{
    SDL_AtomicLock(&device_lock);
    bool has_device = is_open();
    SDL_AtomicUnlock(&device_lock);
    return has_device;
}

static SDL_RWops *stream_of(const Asset *sound)
{
    return SDL_RWFromConstMem(sound->bytes.bytes, (int)sound->bytes.length);
}

/* A driver that the user or the host has already chosen is used as it is. */
static bool open_silent_device(void)
{
    bool is_chosen = SDL_GetHint(DRIVER_HINT) != NULL;
    if (!is_chosen) {
        SDL_SetHint(DRIVER_HINT, "dummy");
    }
    bool opened = open_device(SAMPLES_A_TRIAL_BUFFER);
    if (!is_chosen) {
        SDL_SetHint(DRIVER_HINT, NULL);
    }
    return opened;
}

static bool try_decoding(const Asset *sound)
{
    /* SDL reads a WAV with no device, and the mixer would only ask it to. */
    if (SDL_strncmp(sound->bytes.bytes, "RIFF", 4) == 0) {
        SDL_AudioSpec format;
        Uint8 *samples = NULL;
        Uint32 length;
        bool is_wav = SDL_LoadWAV_RW(stream_of(sound), true, &format, &samples, &length) != NULL;
        SDL_FreeWAV(samples);
        return is_wav;
    }
    if (!open_silent_device()) {
        return true; /* A window would be silent too, and so would never decode it. */
    }
    Mix_Chunk *chunk = Mix_LoadWAV_RW(stream_of(sound), true);
    bool decoded = chunk != NULL;
    Mix_FreeChunk(chunk);
    close_device();
    return decoded;
}

bool mixer_decode(Asset *sound)
{
    SDL_AtomicLock(&device_lock);
    bool decoded;
    if (is_open()) {
        sound->decoded = Mix_LoadWAV_RW(stream_of(sound), true);
        decoded = sound->decoded != NULL;
    } else {
        decoded = try_decoding(sound);
    }
    SDL_AtomicUnlock(&device_lock);
    return decoded;
}

Mix_Music *mixer_open_music(const Asset *track)
{
    return Mix_LoadMUS_RW(stream_of(track), true);
}

static bool opens_as_music(const Asset *track)
{
    Mix_Music *music = mixer_open_music(track);
    bool opened = music != NULL;
    Mix_FreeMusic(music);
    return opened;
}

bool mixer_check_music(const Asset *track)
{
    SDL_AtomicLock(&device_lock);
    bool is_whole = true; /* With no device at all, a window would never read it either. */
    if (is_open()) {
        is_whole = opens_as_music(track);
    } else if (open_silent_device()) {
        is_whole = opens_as_music(track);
        close_device();
    }
    SDL_AtomicUnlock(&device_lock);
    return is_whole;
}
