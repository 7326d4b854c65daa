/* KTX2 pictures with Basis Universal's two codings, from the Khronos specifications. */
#ifndef MOTE_READ_KTX2_KTX2_H
#define MOTE_READ_KTX2_KTX2_H

#include "read/platform.h"
#include <string.h>

static inline bool mote_is_ktx2(mote_bytes file)
{
    return file.size >= 7 && memcmp(file.data, "\xabKTX 20", 7) == 0;
}

/* The first picture's largest level. The pixels live in `arena`. */
bool mote_decode_ktx2(const mote_platform *platform, mote_bytes file, mote_arena *arena, mote_image *out,
                      mote_error *error);

#endif
