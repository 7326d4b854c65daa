#ifndef MOTE_NATIVE_LOAD_VIDEO_H
#define MOTE_NATIVE_LOAD_VIDEO_H

#include "native/load/file.h"
#include "read/read.h"

bool mote_read_video(mote_files *files, mote_bytes file, const mote_read_desc *desc, mote_shape *out,
                     mote_error *error);

#endif
