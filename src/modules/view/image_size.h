/* An image's size from its file's header, for a build that can't decode it. */
#ifndef MODULES_VIEW_IMAGE_SIZE_H
#define MODULES_VIEW_IMAGE_SIZE_H

#include <stddef.h>

typedef struct ImageSize {
    int width;
    int height;
} ImageSize;

/* Zero by zero unless it starts as a PNG, a JPEG, a GIF or a BMP does. */
ImageSize image_size_of(const char *file, size_t length);

#endif
