#include "modules/view/image_size.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SIDE = 1 << 24,
    OLDEST_BMP_HEADER = 12, /* Its sides have 16 bits. */
};

static uint32_t big_endian(const uint8_t *bytes, size_t count)
{
    uint32_t number = 0;
    for (size_t i = 0; i < count; i++) {
        number = number << 8 | bytes[i];
    }
    return number;
}

static uint32_t little_endian(const uint8_t *bytes, size_t count)
{
    uint32_t number = 0;
    while (count-- > 0) {
        number = number << 8 | bytes[count];
    }
    return number;
}

static ImageSize checked(int64_t width, int64_t height)
{
    bool is_sane = width > 0 && height > 0 && width <= LARGEST_SIDE && height <= LARGEST_SIDE;
    return is_sane ? (ImageSize){(int)width, (int)height} : (ImageSize){0};
}

/* Three markers in that range are for tables. */
static bool starts_jpeg_frame(uint8_t marker)
{
    return marker >= 0xc0 && marker <= 0xcf && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
}

/* A segment is 0xff, which may repeat, a marker, and a length that counts itself. */
static ImageSize size_of_jpeg(const uint8_t *bytes, size_t length)
{
    for (size_t at = 2; at + 9 <= length && bytes[at] == 0xff;) {
        if (starts_jpeg_frame(bytes[at + 1])) {
            return checked(big_endian(bytes + at + 7, 2), big_endian(bytes + at + 5, 2));
        }
        at += bytes[at + 1] == 0xff ? 1 : 2 + big_endian(bytes + at + 2, 2);
    }
    return (ImageSize){0};
}

/* The height is negative if the rows go from the top. */
static ImageSize size_of_bmp(const uint8_t *bytes)
{
    if (little_endian(bytes + 14, 4) == OLDEST_BMP_HEADER) {
        return checked(little_endian(bytes + 18, 2), little_endian(bytes + 20, 2));
    }
    return checked(little_endian(bytes + 18, 4), llabs((int32_t)little_endian(bytes + 22, 4)));
}

ImageSize image_size_of(const char *file, size_t length)
{
    const uint8_t *bytes = (const uint8_t *)file;
    if (length >= 24 && memcmp(bytes, "\x89PNG", 4) == 0) {
        return checked(big_endian(bytes + 16, 4), big_endian(bytes + 20, 4));
    }
    if (length >= 10 && memcmp(bytes, "GIF8", 4) == 0) {
        return checked(little_endian(bytes + 6, 2), little_endian(bytes + 8, 2));
    }
    if (length >= 26 && memcmp(bytes, "BM", 2) == 0) {
        return size_of_bmp(bytes);
    }
    if (length >= 2 && memcmp(bytes, "\xff\xd8", 2) == 0) {
        return size_of_jpeg(bytes, length);
    }
    return (ImageSize){0};
}
