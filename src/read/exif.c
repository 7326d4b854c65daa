#include "read/exif.h"

#include <string.h>

/* 0 past the end. */
static uint32_t number_in(mote_bytes bytes, size_t at, size_t size, bool big_endian)
{
    uint32_t value = 0;
    for (size_t i = 0; at <= bytes.size && size <= bytes.size - at && i < size; i++)
        value = value << 8 | bytes.data[at + (big_endian ? i : size - 1 - i)];
    return value;
}

static bool has_at(mote_bytes bytes, size_t at, const char *text)
{
    return at <= bytes.size && strlen(text) <= bytes.size - at &&
           memcmp(bytes.data + at, text, strlen(text)) == 0;
}

static size_t find_in_jpeg(mote_bytes file)
{
    enum { APP1 = 0xffe1, START_OF_SCAN = 0xffda };
    for (size_t at = 2; has_at(file, at, "\xff") && number_in(file, at, 2, true) != START_OF_SCAN;
         at += 2 + number_in(file, at + 2, 2, true))
        if (number_in(file, at, 2, true) == APP1 && has_at(file, at + 4, "Exif"))
            return at + 4;
    return file.size;
}

/* A PNG chunk is its size, name, data and checksum; a WebP chunk its name, size and data, padded. */
static size_t find_in_chunks(mote_bytes file, bool png)
{
    for (uint64_t at = png ? 8 : 12; at < file.size;) {
        if (png ? has_at(file, (size_t)at + 4, "eXIf") : has_at(file, (size_t)at, "EXIF"))
            return (size_t)at + 8;
        const uint64_t size = number_in(file, (size_t)at + (png ? 0 : 4), 4, png);
        at += 8 + size + (png ? 4 : size % 2);
    }
    return file.size;
}

const uint8_t *mote_exif_find(mote_bytes file)
{
    enum { ORIENTATION = 0x112, ENTRY_SIZE = 12 };
    size_t start = has_at(file, 0, "\xff\xd8") ? find_in_jpeg(file)
                   : has_at(file, 1, "PNG")    ? find_in_chunks(file, true)
                   : has_at(file, 8, "WEBP")   ? find_in_chunks(file, false)
                                               : 0;
    start += has_at(file, start, "Exif") ? 6 : 0;
    const bool big_endian = has_at(file, start, "MM");
    if (!big_endian && !has_at(file, start, "II"))
        return NULL;
    const mote_bytes tiff = {file.data + start, file.size - start};
    const size_t table = number_in(tiff, 4, 4, big_endian);
    for (size_t i = 0, entry = table + 2; i < number_in(tiff, table, 2, big_endian); i++, entry += ENTRY_SIZE)
        if (number_in(tiff, entry, 2, big_endian) == ORIENTATION && number_in(tiff, entry + 8, 2, big_endian))
            return tiff.data + entry + 8 + big_endian;
    return NULL;
}

bool mote_exif_turn(const uint8_t *orientation, mote_arena *arena, mote_image *image, mote_error *error)
{
    const uint32_t code = orientation ? *orientation : 1;
    if (code < 2 || code > 8)
        return true;
    const mote_image stored = *image;
    uint8_t *pixels = mote_arena_alloc(arena, (size_t)stored.width * stored.height, 4, error);
    if (!pixels)
        return false;
    const bool transpose = code > 4, flip_x = code == 2 || code == 3 || code == 7 || code == 8;
    const bool flip_y = code == 3 || code == 4 || code == 6 || code == 7;
    *image = (mote_image){transpose ? stored.height : stored.width, transpose ? stored.width : stored.height,
                          pixels};
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++, pixels += 4) {
            const size_t column = transpose ? y : x, row = transpose ? x : y;
            const size_t from = (flip_y ? stored.height - 1 - row : row) * stored.width +
                                (flip_x ? stored.width - 1 - column : column);
            memcpy(pixels, stored.pixels + 4 * from, 4);
        }
    return true;
}
