/* An Assimp scene as GLB. For a child process: it frees nothing, and aborts if memory runs out. */
#ifndef MOTE_NATIVE_LOAD_ASSIMP_GLB_H
#define MOTE_NATIVE_LOAD_ASSIMP_GLB_H

#include "native/load/child.h"
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

/* clang-format off */
#define MOTE_ASSIMP_FUNCTIONS(F) \
    F(aiIsExtensionSupported) F(aiCreatePropertyStore) F(aiSetImportPropertyInteger) \
    F(aiImportFileExWithProperties) F(aiGetErrorString) F(aiGetMaterialColor) F(aiGetMaterialString) \
    F(aiGetMaterialTexture) F(aiGetMaterialTextureCount) F(aiMultiplyMatrix4)
/* clang-format on */

typedef struct mote_assimp {
    MOTE_ASSIMP_FUNCTIONS(MOTE_FUNCTION_POINTER)
} mote_assimp;

bool mote_open_assimp(mote_assimp *lib, mote_error *error);
bool mote_write_assimp_glb(const mote_assimp *lib, const struct aiScene *scene, bool animations, FILE *out,
                           mote_error *error);

#endif
