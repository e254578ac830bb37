/* What the speakers play, read back from the file that SDL's disk driver writes. */
#include "os/clock.h"
#include "support/support.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    RATE = 44100,
    LEVEL = 8000,
    RAMP = 5003, /* In samples. No buffer's length divides it. */
    LAG = 3072,  /* More samples than the driver has mixed and not yet written. */
    PATIENCE_SECONDS = 60,
};

typedef struct Stereo {
    int16_t left;
    int16_t right;
} Stereo;

static const char OUTPUT[] = "speakers.raw";

/* The first sample is `first`, and each is `slope` more than the one before. */
static void write_wav(const char *path, int count, int first, int slope)
{
    SDL_RWops *file = SDL_RWFromFile(path, "wb");
    assert_non_null(file);
    SDL_RWwrite(file, "RIFF", 4, 1);
    SDL_WriteLE32(file, (Uint32)(36 + 4 * count));
    SDL_RWwrite(file, "WAVEfmt ", 8, 1);
    /* Stereo in 16 bits, as the mixer is, so that no conversion rounds a sample. */
    const Uint32 format[] = {16, 2 << 16 | 1, RATE, 4 * RATE, 16 << 16 | 4};
    for (size_t i = 0; i < COUNT_OF(format); i++) {
        SDL_WriteLE32(file, format[i]);
    }
    SDL_RWwrite(file, "data", 4, 1);
    SDL_WriteLE32(file, (Uint32)(4 * count));
    for (int i = 0; i < 2 * count; i++) {
        SDL_WriteLE16(file, (Uint16)(first + slope * (i / 2)));
    }
    SDL_RWclose(file);
}

static void play(Fixture *fixture, const char *yaml)
{
    write_wav("high.wav", 1000, LEVEL, 0);
    write_wav("low.wav", 1000, -LEVEL, 0);
    write_wav("hush.wav", 1000, 0, 0);
    write_wav("ramp.wav", RAMP, 1, 1);
    write_file("scene.yaml", yaml);
    fixture_load(fixture, "scene.yaml");
    assert_ok(fixture, tess_window_open(fixture->world));
}

static size_t samples_played(void)
{
    struct stat status;
    assert_int_equal(stat(OUTPUT, &status), 0);
    return (size_t)status.st_size / sizeof(Stereo);
}

static void wait_for(size_t samples)
{
    size_t goal = samples_played() + samples;
    double deadline = os_clock_seconds() + PATIENCE_SECONDS;
    while (samples_played() < goal) {
        assert_true(os_clock_seconds() < deadline);
        SDL_Delay(1);
    }
}

/* All that has been played since the first sample that wasn't silent. It is in the fixture. */
static const Stereo *recording(Fixture *fixture, size_t *count)
{
    buffer_clear(&fixture->answer);
    read_file(OUTPUT, &fixture->answer);
    const Stereo *samples = (const void *)fixture->answer.bytes;
    for (*count = fixture->answer.length / sizeof(Stereo); *count > 0 && samples->left == 0;
         --*count) {
        samples++;
    }
    return samples;
}

/* Shows a frame, and returns a sample that was mixed after it. */
static Stereo listen(const Fixture *fixture)
{
    assert_ok(fixture, tess_window_draw(fixture->world, 1, NULL, NULL));
    wait_for(LAG);
    Stereo last;
    FILE *file = fopen(OUTPUT, "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, (long)((samples_played() - 1) * sizeof last), SEEK_SET), 0);
    assert_int_equal(fread(&last, sizeof last, 1, file), 1);
    fclose(file);
    return last;
}

/* The mixer's volumes have 128 steps. */
static bool is_near(int sample, double share)
{
    return fabs(sample - share * LEVEL) <= LEVEL / 128.0;
}

static void assert_heard(const Fixture *fixture, double left, double right)
{
    Stereo heard = listen(fixture);
    if (!is_near(heard.left, left) || !is_near(heard.right, right)) {
        fail_msg("heard %d and %d, not %g and %g", heard.left, heard.right, left * LEVEL,
                 right * LEVEL);
    }
}

static void wait_for_level(const Fixture *fixture, double share)
{
    double deadline = os_clock_seconds() + PATIENCE_SECONDS;
    while (!is_near(listen(fixture).left, share)) {
        assert_true(os_clock_seconds() < deadline);
    }
}

static void wait_for_silence(const Fixture *fixture)
{
    double deadline = os_clock_seconds() + PATIENCE_SECONDS;
    while (listen(fixture).left != 0) {
        assert_true(os_clock_seconds() < deadline);
    }
}

static void assert_unbroken_ramps(Fixture *fixture)
{
    size_t count;
    const Stereo *samples = recording(fixture, &count);
    assert_true(count > (size_t)3 * RAMP);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(samples[i].left, i % RAMP + 1);
    }
}

static void music_loops_with_no_gap(void **state)
{
    play(*state, "use: [audio]\npatch: {Music: {track: ramp.wav}}\n");
    listen(*state);
    wait_for((size_t)4 * RAMP);
    assert_unbroken_ramps(*state);
}

static void compressed_music_at_another_rate_loops_with_no_gap(void **state)
{
    static const size_t length = (size_t)RATE * 64 * 60 / 150; /* 64 beats, at 150 a minute. */
    char yaml[1024];
    snprintf(yaml, sizeof yaml,
             "use: [audio]\npatch: {Music: {track: '%s/scenes/swarm/sounds/music.ogg'}}\n",
             getenv("TESSERA_SOURCE"));
    play(*state, yaml);
    listen(*state);
    wait_for(length + RATE);
    size_t count;
    const Stereo *samples = recording(*state, &count);
    double energy = 0;
    double difference = 0;
    for (size_t i = LAG; i < RATE / 2; i++) {
        energy += abs(samples[i].left);
        difference += abs(samples[i].left - samples[i + length].left);
    }
    assert_true(energy > RATE && difference < energy / 100);
}

static void music_plays_on_through_a_reload_a_restart_a_switch_and_a_restore(void **state)
{
    Fixture *fixture = *state;
    write_file("cave/scene.yaml", "use: [audio]\npatch: {Music: {track: ../ramp.wav, fade: 1}}\n");
    play(fixture, "use: [audio]\npatch: {Music: {track: ramp.wav}}\n");
    listen(fixture);
    assert_ok(fixture, tess_save(fixture->world, "save.yaml"));
    write_file("scene.yaml", "use: [audio]\npatch: {Music: {track: ramp.wav, fade: 2}}\n");
    assert_ok(fixture, tess_reload(fixture->world));
    listen(fixture);
    fixture_eval(fixture, "world:restart()");
    listen(fixture);
    fixture_eval(fixture, "world:switch('cave/scene.yaml')");
    assert_string_equal(fixture_eval(fixture, "world.Music.fade"), "1.0");
    listen(fixture);
    assert_ok(fixture, tess_restore(fixture->world, "save.yaml"));
    listen(fixture);
    wait_for(RAMP);
    assert_unbroken_ramps(fixture);
}

/* The sound must go from one level to the other by small steps, all one way, in about that time. */
static void assert_fades(const Fixture *fixture, int from, int to, double seconds)
{
    double began = os_clock_seconds();
    double last_frame = began;
    double counted = 0; /* A slow frame counts for a tenth of a second. */
    for (int level = from; level != to;) {
        int next = listen(fixture).left;
        assert_true(to > from ? next >= level : next <= level);
        assert_true(abs(next - level) <= abs(to - from) * 0.25 / seconds);
        level = next;
        counted += fmin(os_clock_seconds() - last_frame, 0.1);
        last_frame = os_clock_seconds();
        assert_true(counted < seconds * 1.5);
    }
    assert_true(os_clock_seconds() - began > seconds - 0.25);
}

static void music_fades_in_across_and_out(void **state)
{
    play(*state, "use: [audio]\npatch: {Music: {track: high.wav, fade: 1}}\n");
    assert_fades(*state, 0, LEVEL, 1);
    fixture_eval(*state, "world.Music.track = 'low.wav'");
    assert_fades(*state, LEVEL, -LEVEL, 1);
    fixture_eval(*state, "world.Music.track = ''");
    assert_fades(*state, -LEVEL, 0, 1);
}

static void track_that_is_called_back_turns_round_where_it_is(void **state)
{
    play(*state, "use: [audio]\npatch: {Music: {track: high.wav}}\n");
    assert_heard(*state, 1, 1);
    fixture_eval(*state, "world.Music.fade = 4; world.Music.track = 'low.wav'");
    while (listen(*state).left > LEVEL * 3 / 4) {
    }
    fixture_eval(*state, "world.Music.track = 'high.wav'");
    for (int level = 0; level < LEVEL;) {
        level = listen(*state).left;
        assert_true(level > LEVEL / 2);
    }
}

static void scene_without_audio_fades_the_music_out(void **state)
{
    write_file("plain.yaml", "use: [view]\n");
    play(*state, "use: [audio]\npatch: {Music: {track: high.wav}}\n");
    listen(*state);
    fixture_eval(*state, "world.Music.fade = 1");
    listen(*state);
    fixture_eval(*state, "world:switch('plain.yaml')");
    assert_fades(*state, LEVEL, 0, 1);
}

static void music_that_does_not_loop_plays_once(void **state)
{
    play(*state, "use: [audio]\npatch: {Music: {track: ramp.wav, loop: false}}\n");
    listen(*state);
    wait_for((size_t)2 * RAMP);
    assert_heard(*state, 0, 0);
    size_t count;
    const Stereo *samples = recording(*state, &count);
    assert_int_equal(samples[RAMP - 1].left, RAMP);
    for (size_t i = RAMP; i < count; i++) {
        assert_int_equal(samples[i].left, 0);
    }
    fixture_eval(*state, "world.Music.loop = true");
    listen(*state);
    wait_for((size_t)2 * RAMP);
    assert_true(listen(*state).left > 0);
    fixture_eval(*state, "world.Music.loop = false");
    wait_for_silence(*state);
}

static void saved_track_is_heard_and_a_damaged_one_is_not(void **state)
{
    Fixture *fixture = *state;
    play(fixture, "use: [audio]\n");
    fixture_eval(fixture, "world.Music.track = 'high.wav'");
    assert_heard(fixture, 1, 1);
    write_wav("high.wav", 1200, LEVEL / 2, 0);
    assert_ok(fixture, tess_reload(fixture->world));
    assert_heard(fixture, 0.5, 0.5);
    write_file("high.wav", "RIFF, and then nothing");
    assert_int_not_equal(tess_reload(fixture->world), TESS_OK);
    assert_contains(tess_error(fixture->world), "can't read the music 'high.wav': it is damaged");
    assert_heard(fixture, 0.5, 0.5);
}

static void volumes_multiply(void **state)
{
    play(*state, "use: [audio]\npatch: {Music: {track: high.wav, volume: 0.5}}\n"
                 "entities: {a: {Sound: {volume: 0.5}}}\n");
    assert_heard(*state, 0.5, 0.5);
    fixture_eval(*state, "v = world.Volume; v.master, v.music, v.effects = 0.5, 0.5, 0.75");
    assert_heard(*state, 0.125, 0.125);
    fixture_eval(*state, "world.Music.volume = -3; world:find('a').Sound.file = 'high.wav'");
    assert_heard(*state, 0.1875, 0.1875);
}

static void players_volume_holds_for_the_first_sound_played(void **state)
{
    play(*state, "use: [audio]\npatch: {Volume: {master: 0.5, effects: 0.5}}\n");
    fixture_eval(*state, "sound.play('high.wav')");
    wait_for(LAG);
    size_t count;
    const Stereo *samples = recording(*state, &count);
    assert_true(count > 0 && is_near(samples[0].left, 0.25));
}

static void sound_loops_with_no_gap_through_a_reload_and_a_restore(void **state)
{
    Fixture *fixture = *state;
    play(fixture, "use: [audio]\nentities: {a: {Sound: {file: ramp.wav}}}\n");
    listen(fixture);
    assert_ok(fixture, tess_save(fixture->world, "save.yaml"));
    write_file("scene.yaml", "use: [audio]\nentities: {b: , a: {Sound: {file: ramp.wav}}}\n");
    assert_ok(fixture, tess_reload(fixture->world));
    listen(fixture);
    assert_ok(fixture, tess_restore(fixture->world, "save.yaml"));
    listen(fixture);
    /* More than there are voices for, which mustn't take the loop's. */
    fixture_eval(fixture, "for i = 1, 200 do sound.play('high.wav', {volume = 0}) end");
    wait_for((size_t)3 * RAMP);
    assert_unbroken_ramps(fixture);
}

static void sound_fades_and_pans_by_its_place_against_the_camera(void **state)
{
    play(*state, "use: [audio]\nentities:\n  eye: {Position: {x: 1000, y: 50}, Camera: }\n"
                 "  a: {Position: {x: 1000, y: 50}, Sound: {file: high.wav, range: 400}}\n");
    assert_heard(*state, 1, 1);
    fixture_eval(*state, "at = world:find('a').Position; at.y = 150");
    assert_heard(*state, 0.75, 0.75);
    fixture_eval(*state, "at.x, at.y = 1200, 50");
    assert_heard(*state, 0.25, 0.5);
    fixture_eval(*state, "world:find('eye').Position.x = 1300");
    assert_heard(*state, 0.75, 0.5625);
    fixture_eval(*state, "at.x = 1701");
    wait_for_silence(*state);
    fixture_eval(*state, "world:find('eye'):destroy(); at.x, at.y = 400, 300");
    assert_heard(*state, 1, 1);
}

static void sound_stops_with_its_entity(void **state)
{
    play(*state, "use: [audio]\nentities: {a: {Sound: {file: high.wav}}}\n");
    assert_heard(*state, 1, 1);
    fixture_eval(*state, "a = world:find('a'); a.enabled = false");
    wait_for_silence(*state);
    fixture_eval(*state, "a.enabled = true; a.Sound.file = 'low.wav'");
    assert_heard(*state, -1, -1);
    fixture_eval(*state, "a:destroy()");
    wait_for_silence(*state);
}

static void loudest_of_a_crowd_are_heard(void **state)
{
    play(*state, "use: [audio]\nentities:\n"
                 "  crowd: {count: 500, Sound: {file: hush.wav, volume: 0.1}}\n"
                 "  last: {Sound: {file: high.wav}}\n");
    assert_heard(*state, 1, 1);
}

static void press_f8(const Fixture *fixture)
{
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN,
                                       .state = SDL_PRESSED,
                                       .keysym = {.scancode = SDL_SCANCODE_F8}}});
    while (tess_window_poll(fixture->world) != TESS_WINDOW_NOTHING) {
    }
}

static void steps_run_again_play_no_sound(void **state)
{
    Fixture *fixture = *state;
    fixture->options.history_seconds = 30;
    write_file("beep.lua", "return {update = function()\n"
                           "  if world.Beep.is_on then sound.play('ramp.wav') end\n"
                           "end}\n");
    play(fixture, "use: [audio]\nresources: {Beep: {is_on: bool}}\nsystems: [beep.lua]\n");
    fixture_eval(fixture, "step(3); rewind(3); world.Beep.is_on = true; redo()");
    size_t count;
    wait_for((size_t)2 * LAG);
    recording(fixture, &count);
    assert_int_equal(count, 0);
    fixture_eval(fixture, "step()");
    wait_for((size_t)2 * LAG);
    recording(fixture, &count);
    assert_true(count > 0);
}

static void timeline_silences_sounds_and_keeps_the_music(void **state)
{
    Fixture *fixture = *state;
    fixture->options.history_seconds = 30;
    play(fixture, "use: [audio]\npatch: {Music: {track: high.wav, fade: 0}}\n"
                  "entities: {a: {Sound: {file: high.wav}}}\n");
    assert_heard(fixture, 2, 2);
    press_f8(fixture);
    fixture_eval(fixture, "world.Music.track = 'low.wav'; world.Music.volume = 0.5");
    wait_for_level(fixture, 1);
    assert_heard(fixture, 1, 1);
    press_f8(fixture);
    wait_for_level(fixture, 0.5);
}

int main(void)
{
    setenv("SDL_VIDEODRIVER", "dummy", true);
    setenv("SDL_RENDER_DRIVER", "software", true);
    setenv("SDL_AUDIODRIVER", "disk", true);
    setenv("SDL_DISKAUDIOFILE", OUTPUT, true);
    setenv("SDL_DISKAUDIODELAY", "1", true); /* A buffer a millisecond is ten times as fast. */
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(music_loops_with_no_gap),
        FIXTURE_TEST(compressed_music_at_another_rate_loops_with_no_gap),
        FIXTURE_TEST(music_plays_on_through_a_reload_a_restart_a_switch_and_a_restore),
        FIXTURE_TEST(music_fades_in_across_and_out),
        FIXTURE_TEST(track_that_is_called_back_turns_round_where_it_is),
        FIXTURE_TEST(scene_without_audio_fades_the_music_out),
        FIXTURE_TEST(music_that_does_not_loop_plays_once),
        FIXTURE_TEST(saved_track_is_heard_and_a_damaged_one_is_not),
        FIXTURE_TEST(volumes_multiply),
        FIXTURE_TEST(players_volume_holds_for_the_first_sound_played),
        FIXTURE_TEST(sound_loops_with_no_gap_through_a_reload_and_a_restore),
        FIXTURE_TEST(sound_fades_and_pans_by_its_place_against_the_camera),
        FIXTURE_TEST(sound_stops_with_its_entity),
        FIXTURE_TEST(loudest_of_a_crowd_are_heard),
        FIXTURE_TEST(steps_run_again_play_no_sound),
        FIXTURE_TEST(timeline_silences_sounds_and_keeps_the_music),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
