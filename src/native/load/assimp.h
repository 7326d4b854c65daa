/* FBX, DAE, 3MF, 3DS and the rest. The helper reads them with Assimp and writes GLB, so that
 * skins, poses, parts and every check are those of the glTF reader. */
#ifndef MOTE_NATIVE_LOAD_ASSIMP_H
#define MOTE_NATIVE_LOAD_ASSIMP_H

#include "native/load/platform.h"

bool mote_read_with_assimp(mote_native_platform *native, mote_bytes file, const mote_read_desc *desc,
                           mote_shape *out, mote_error *error);

#endif
