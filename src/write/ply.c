#include "write/ply.h"

#include "base/format.h"
#include "base/maths.h"
#include "write/label.h"
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "rows are copied as they lie in memory");

enum { POSITION_SIZE = 3 * sizeof(float), ROW_SIZE = POSITION_SIZE + 3, BATCH = 8192 };

bool mote_ply_write_header_with(mote_file *file, size_t count, const char *properties, const char *label,
                                mote_error *error)
{
    char header[768], comment[64] = "";
    if (label)
        mote_format(comment, sizeof comment, "comment " MOTE_LABEL_KEY " %s\n", label);
    const size_t length = mote_format(
        header, sizeof header, "ply\nformat binary_little_endian 1.0\n%selement vertex %zu\n%send_header\n",
        comment, count, properties);
    return mote_file_write(file, header, length, error);
}

bool mote_ply_write_header(mote_file *file, size_t count, const char *label, mote_error *error)
{
    return mote_ply_write_header_with(file, count,
                                      "property float x\nproperty float y\nproperty float z\n"
                                      "property uchar red\nproperty uchar green\nproperty uchar blue\n",
                                      label, error);
}

bool mote_ply_write_points(mote_file *file, const float *positions, const uint32_t *colors, size_t count,
                           mote_error *error)
{
    uint8_t rows[BATCH * ROW_SIZE];
    for (size_t first = 0; first < count; first += BATCH) {
        const size_t batch = MOTE_MIN(count - first, (size_t)BATCH);
        for (size_t i = 0; i < batch; i++) {
            const uint32_t color = colors ? colors[first + i] : 0xffffff;
            memcpy(rows + i * ROW_SIZE, positions + 3 * (first + i), POSITION_SIZE);
            memcpy(rows + i * ROW_SIZE + POSITION_SIZE, &color, 3);
        }
        if (!mote_file_write(file, rows, batch * ROW_SIZE, error))
            return false;
    }
    return true;
}
