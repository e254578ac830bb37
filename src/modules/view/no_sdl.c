/* The device of a build without SDL: files are taken on trust, and nothing is seen or heard. */
#include "modules/view/device.h"

const char *device_lack(void)
{
    return "this build of Tessera has no SDL; build it with -Dsdl=enabled";
}

const char *media_decode(Asset *asset)
{
    buffer_free(&asset->bytes);
    return NULL;
}

void media_free(Asset *asset)
{
    (void)asset;
}

const char *media_play(Asset *sound, double volume)
{
    (void)sound;
    (void)volume;
    return NULL;
}

const char *picture_to_png(const Picture *picture, Buffer *png)
{
    (void)picture;
    (void)png;
    return device_lack();
}
