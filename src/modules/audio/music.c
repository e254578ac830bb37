/* Fades between tracks, a frame at a time. */
#include "modules/audio/music.h"

#include <math.h>
#include <string.h>

static void hold(Asset **holder, Asset *asset)
{
    if (asset) {
        asset->references++;
    }
    assets_release(*holder);
    *holder = asset;
}

/* By what is in them, since scenes in different folders have different names for one file. */
static bool is_same_music(const Asset *a, const Asset *b)
{
    return a && b && a->bytes.length == b->bytes.length &&
           memcmp(a->bytes.bytes, b->bytes.bytes, a->bytes.length) == 0;
}

static void end_stream(MusicPlayer *player)
{
    if (player->stream) {
        speaker_stop_music(player->stream);
    }
    player->stream = NULL;
    player->is_leaving = false;
    player->presence = 0;
    hold(&player->playing, NULL);
}

static void change_track(MusicPlayer *player, const MusicRequest *request)
{
    bool is_change = !is_same_music(player->wanted, request->track);
    hold(&player->wanted, request->track);
    if (!is_change) {
        return;
    }
    if (player->stream && !speaker_music_is_playing()) {
        end_stream(player);
    }
    player->is_leaving = player->playing && !is_same_music(player->playing, player->wanted);
    player->fade_seconds = player->is_leaving && player->wanted ? request->fade / 2 : request->fade;
}

static double fade_step(const MusicPlayer *player, double dt)
{
    return player->fade_seconds > 0 ? dt / player->fade_seconds : 1;
}

static void fade_out(MusicPlayer *player, double dt)
{
    player->presence -= fade_step(player, dt);
    if (player->presence <= 0) {
        end_stream(player);
    }
}

/* A track that fails counts as playing, so that it is told of once. */
static const char *keep_playing(MusicPlayer *player, bool loops)
{
    const char *problem = NULL;
    if (!player->playing) {
        hold(&player->playing, player->wanted);
        problem = speaker_start_music(player->playing, loops, &player->stream);
    } else if (player->stream && loops != player->loops) {
        speaker_set_music_loops(player->stream, loops);
    }
    player->loops = loops;
    return problem;
}

const char *music_follow(MusicPlayer *player, const MusicRequest *request, double dt)
{
    if (request->track != player->wanted) {
        change_track(player, request);
    }
    if (player->is_leaving) {
        fade_out(player, dt);
    }
    bool is_wanted = player->wanted && !player->is_leaving;
    if (is_wanted) {
        player->presence = fmin(player->presence + fade_step(player, dt), 1);
        player->volume = request->volume;
    }
    speaker_set_music_level(player->presence * player->volume * request->master);
    return is_wanted ? keep_playing(player, request->loops) : NULL;
}

void music_stop(MusicPlayer *player)
{
    end_stream(player);
    hold(&player->wanted, NULL);
}
