/* The images, sounds and fonts that a scene has used. An asset is one version of one file: it never
 * changes, and a reload that finds the file as it was shares it. */
#ifndef MODULES_VIEW_ASSETS_H
#define MODULES_VIEW_ASSETS_H

#include "module/module.h"

typedef enum AssetKind {
    ASSET_IMAGE,
    ASSET_SOUND,
    ASSET_FONT,
    ASSET_MUSIC, /* A sound that is decoded as it plays. */
} AssetKind;

typedef struct Asset {
    uint32_t references;
    AssetKind kind;
    uint64_t fingerprint;
    Buffer bytes;  /* The file's, for as long as the device needs them. */
    void *decoded; /* The device's. */
    int width;     /* An image's. Zero in a build that can't tell. */
    int height;
    uint32_t color_key; /* An image's pixels of this color are clear. Zero for none. */
    const char *path;   /* That it was read from. It lies after the name. */
    char name[];        /* Relative to the scene's folder. */
} Asset;

typedef struct Assets {
    const ModuleContext *context;
    const struct Assets *previous; /* Borrowed while a reload is prepared. */
    ARRAY(Asset *) all;
    IdMap positions;
    Buffer problem; /* Why the last call failed. */
    bool was_missing;
    bool was_damaged;
} Assets;

/* Loads the file, and has it watched, when it is first asked for. NULL after setting `problem`. */
Asset *assets_get(Assets *assets, AssetKind kind, const char *name);
Asset *assets_get_keyed(Assets *assets, AssetKind kind, const char *name, uint32_t color_key);
const char *assets_problem(const Assets *assets);
void assets_free(Assets *assets);
void assets_release(Asset *asset);

typedef struct SourceRect {
    int x;
    int y;
    int width;
    int height;
} SourceRect;

typedef struct Sheet {
    const Asset *image;
    int64_t frame_width; /* Zero: the image's. */
    int64_t frame_height;
} Sheet;

/* Where a frame is in its sheet. False after setting `problem`. */
bool assets_cut(Assets *assets, Sheet sheet, int64_t frame, SourceRect *out);

#endif
