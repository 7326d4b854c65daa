/* An Assimp scene as GLB. It frees nothing, and aborts if memory runs out. */
#ifndef MOTE_NATIVE_HELPER_ASSIMP_GLB_H
#define MOTE_NATIVE_HELPER_ASSIMP_GLB_H

#include "native/helper/job.h"
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <assimp/version.h>

/* clang-format off */
#define MOTE_ASSIMP_FUNCTIONS(F) \
    F(aiIsExtensionSupported) F(aiCreatePropertyStore) F(aiSetImportPropertyInteger) \
    F(aiImportFileExWithProperties) F(aiGetErrorString) F(aiGetMaterialColor) F(aiGetMaterialString) \
    F(aiGetMaterialTexture) F(aiGetMaterialTextureCount) F(aiMultiplyMatrix4) F(aiMatrix4Inverse) \
    F(aiGetVersionMajor) F(aiGetVersionMinor)
/* clang-format on */

typedef struct mote_assimp {
    MOTE_ASSIMP_FUNCTIONS(MOTE_FUNCTION_POINTER)
} mote_assimp;

static inline bool mote_open_assimp(mote_assimp *lib, mote_error *error)
{
    return mote_open_library(MOTE_ASSIMP_LIBRARY, "libassimp", MOTE_ASSIMP_FUNCTIONS(MOTE_FUNCTION_NAME), lib,
                             error);
}

bool mote_write_assimp_glb(const mote_assimp *lib, const struct aiScene *scene, bool animations, FILE *out,
                           mote_error *error);

#endif
