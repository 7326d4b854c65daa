/* The input is read twice: as a picture file, for its Exif data, and as a row width and raw pixels. */
#include "fuzz/fuzzing.h"
#include "read/exif.h"
#include "read/picture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 8)
        return 0;
    size_t left = 16 << 20;
    const mote_host host = fuzz_host(&left);
    mote_shape shape = {.arena.host = &host};
    const uint32_t count = (uint32_t)(size / 4), width = 1 + data[size - 1] % count;
    mote_image image = {width, count / width, data};
    if (mote_exif_turn(mote_exif_find((mote_bytes){data, size}), &shape.arena, &image, NULL) &&
        mote_picture_shape(
            &image, size % 2 ? MOTE_PICTURE : MOTE_PICTURE_OF_TEXT,
            &(mote_read_desc){.depth = size & 2 ? 0.1f : 0, .keep_surface = true, .background = size / 4 % 3},
            &shape, NULL))
        fuzz_check_mesh(&host, &shape.mesh);
    mote_arena_free(&shape.arena);
    return 0;
}
