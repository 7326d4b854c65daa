/* A model to GLB. The options are "upright", "front", "names", "animations" and "shown". */
#define _GNU_SOURCE
#include "native/helper/assimp_glb.h"
#include "native/helper/assimp_hidden.h"
#include "read/reader.h"
#include <assimp/cfileio.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

typedef struct request {
    mote_bytes file;
    const char *extension;
    char name[64];    /* the only file that Assimp can open */
    bool faces_front; /* if it is a flat drawing */
    bool upright;     /* as the file or its format declares */
} request;

typedef struct open_file {
    struct aiFile calls;
    mote_bytes bytes;
    size_t at;
} open_file;

static size_t read_items(struct aiFile *file, char *out, size_t size, size_t count)
{
    open_file *in = (open_file *)file;
    count = size ? MOTE_MIN(count, (in->bytes.size - in->at) / size) : 0;
    memcpy(out, in->bytes.data + in->at, size * count);
    in->at += size * count;
    return count;
}

static size_t tell(struct aiFile *file)
{
    return ((open_file *)file)->at;
}

static size_t size_of(struct aiFile *file)
{
    return ((open_file *)file)->bytes.size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    open_file *in = (open_file *)file;
    const size_t at = offset + (origin == aiOrigin_CUR   ? in->at
                                : origin == aiOrigin_END ? in->bytes.size
                                                         : 0);
    in->at = at <= in->bytes.size ? at : in->at;
    return at <= in->bytes.size ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

/* Several formats can name other files to include. None is given. */
static struct aiFile *open_model(struct aiFileIO *io, const char *name, const char *mode)
{
    const request *wanted = (const request *)io->UserData;
    open_file *file = strcmp(name, wanted->name) == 0 && *mode == 'r' ? malloc(sizeof *file) : NULL;
    if (file)
        *file =
            (open_file){{.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
                        wanted->file,
                        0};
    return (struct aiFile *)file;
}

static void close_model(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    free(file);
}

static int setting(const struct aiMetadata *settings, const char *key, int otherwise)
{
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++)
        if (strcmp(settings->mKeys[i].data, key) == 0 && settings->mValues[i].mType == AI_INT32)
            return *(const int32_t *)settings->mValues[i].mData;
    return otherwise;
}

static const struct aiMatrix4x4 identity = {.a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1};

/* Assimp 5.4 ends an FBX bone's offset with the local matrix of the mesh's parent, where the mesh's own world
 * matrix belongs. `parent` passes over the pivots that Assimp adds above a node. */
static void mend_offsets(const mote_assimp *lib, const struct aiScene *scene, const struct aiNode *node,
                         struct aiMatrix4x4 world, bool *mended)
{
    const struct aiNode *parent = node->mParent;
    while (parent && strncmp(parent->mName.data, node->mName.data, node->mName.length) == 0 &&
           strncmp(parent->mName.data + node->mName.length, "_$AssimpFbx$", 12) == 0)
        parent = parent->mParent;
    struct aiMatrix4x4 correction = parent && parent->mParent ? parent->mTransformation : identity;
    lib->aiMatrix4Inverse(&correction);
    if (node->mParent)
        lib->aiMultiplyMatrix4(&world, &node->mTransformation);
    lib->aiMultiplyMatrix4(&correction, &world);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        for (unsigned b = 0; b < mesh->mNumBones && !mended[node->mMeshes[i]]; b++)
            lib->aiMultiplyMatrix4(&mesh->mBones[b]->mOffsetMatrix, &correction);
        mended[node->mMeshes[i]] = true;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        mend_offsets(lib, scene, node->mChildren[i], world, mended);
}

static bool is_flat_in_xy(const struct aiScene *scene)
{
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        for (unsigned k = 0; k < scene->mMeshes[i]->mNumVertices; k++)
            if (scene->mMeshes[i]->mVertices[k].z != 0)
                return false;
    return true;
}

/* Assimp turns DAE and 3DS files itself. FBX gives its axes in its settings, and 3MF, AMF and
 * Blender files are always Z up. */
static void set_upright(const mote_assimp *lib, const request *wanted, const struct aiScene *scene)
{
    static const struct aiMatrix4x4 from_z_up = {.a1 = 1, .b3 = 1, .c2 = -1, .d4 = 1};
    struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation, turn = identity;
    const char *extension = wanted->extension;
    const bool fbx = strcasecmp(extension, ".fbx") == 0, automatic = wanted->upright;
    if (fbx || (!automatic && strcasecmp(extension, ".3ds") == 0))
        *root = identity;
    if (strcasecmp(extension, ".dxf") == 0 && wanted->faces_front && is_flat_in_xy(scene))
        *root = identity;
    if (!automatic)
        return;
    if (fbx) {
        static const char *const keys[3][2] = {
            {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
        float rows[4][4] = {[3][3] = 1};
        unsigned seen = 0;
        for (int k = 0; k < 3; k++) {
            const unsigned axis = (unsigned)setting(scene->mMetaData, keys[k][0], k) % 3;
            rows[k][axis] = setting(scene->mMetaData, keys[k][1], 1) < 0 ? -1 : 1;
            seen |= 1u << axis;
        }
        if (seen == 7)
            memcpy(&turn, rows, sizeof turn);
    } else if (strcasecmp(extension, ".3mf") == 0 || strcasecmp(extension, ".amf") == 0 ||
               strcasecmp(extension, ".blend") == 0) {
        turn = from_z_up;
    }
    lib->aiMultiplyMatrix4(&turn, root);
    *root = turn;
}

bool mote_convert_model(mote_helper_job *job, mote_error *error)
{
    request model = {.file = job->input,
                     .extension = job->arguments[MOTE_HELPER_EXTENSION],
                     .faces_front = mote_helper_has_option(job, "front"),
                     .upright = mote_helper_has_option(job, "upright")};
    mote_format(model.name, sizeof model.name, "model%s", model.extension);
    const bool fbx = strcasecmp(model.extension, ".fbx") == 0;
    if (fbx)
        mote_fbx_expose_visibility(job->input);
    mote_assimp lib;
    if (!mote_open_assimp(&lib, error))
        return false;
    if (!*model.extension || !lib.aiIsExtensionSupported(model.extension))
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED,
                         "it is not a model, cloud or picture that motefx reads, such as GLB, glTF, OBJ, "
                         "PLY, STL, FBX, XYZ, PNG or SVG");
    struct aiPropertyStore *settings = lib.aiCreatePropertyStore();
    lib.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    lib.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES,
                                   mote_helper_has_option(job, "names"));
    lib.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, !model.upright);
    struct aiFileIO io = {open_model, close_model, (char *)&model};
    const unsigned steps =
        aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
    const struct aiScene *scene = lib.aiImportFileExWithProperties(model.name, steps, &io, settings);
    if (!scene || !scene->mRootNode)
        return mote_fail(error, MOTE_ERROR_FORMAT,
                         "it is damaged, cut off or of a version that Assimp cannot read (%s)",
                         lib.aiGetErrorString());
    if (fbx && lib.aiGetVersionMajor() == 5 && lib.aiGetVersionMinor() == 4) {
        bool *mended = calloc(scene->mNumMeshes + 1, sizeof *mended);
        if (!mended)
            return mote_fail(error, MOTE_ERROR_MEMORY, "out of memory");
        mend_offsets(&lib, scene, scene->mRootNode, identity, mended);
        free(mended);
    }
    set_upright(&lib, &model, scene);
    const unsigned hidden =
        mote_helper_has_option(job, "shown") ? mote_drop_hidden_meshes(scene, job->input) : 0;
    if (hidden)
        mote_helper_warn(
            job, "left out %u %s hidden, for collisions or of lower detail; cleanup=none keeps everything",
            hidden, hidden == 1 ? "mesh that is" : "meshes that are");
    return mote_write_assimp_glb(&lib, scene, mote_helper_has_option(job, "animations"), job->out, error);
}
