/* Shared by the OBJ reader's parts: the text (obj.c), the mesh made of it (obj_mesh.c) and MTL (mtl.c). */
#ifndef MOTE_READ_OBJ_H
#define MOTE_READ_OBJ_H

#include "read/polygon.h"
#include "read/text.h"

/* The lists that a face indexes, in the order of v/vt/vn. */
enum { OBJ_POSITIONS, OBJ_UVS, OBJ_NORMALS, OBJ_LISTS };

#define OBJ_ABSENT (UINT32_MAX - 1)

typedef enum obj_keyword { OBJ_USEMTL, OBJ_MTLLIB, OBJ_OBJECT, OBJ_GROUP } obj_keyword;

typedef struct obj_statement {
    obj_keyword keyword;
    mote_text name;
    size_t triangle; /* the first that follows it */
} obj_statement;

typedef struct obj_counts {
    size_t lists[OBJ_LISTS], triangles, segments, statements, colors;
} obj_counts;

typedef struct obj_data {
    obj_counts count;
    float *lists[OBJ_LISTS];
    uint8_t *colors;
    uint32_t *corners[OBJ_LISTS]; /* NULL for a list that is empty */
    uint32_t *segments;           /* pairs of positions, when there are no triangles */
    obj_statement *statements;
} obj_data;

typedef struct obj_material {
    mote_text name, body, folder;
    mote_part part;
    float uv_offset[2], uv_scale[2];
    mote_texture mask; /* map_d, where it is another picture than the colour's */
    bool parsed, is_linear;
} obj_material;

typedef struct obj_library obj_library;

/* Reads the material files that the statements name. */
obj_library *mote_obj_library(mote_reader *in, const obj_data *data);
/* Loads a material's textures when it is first asked for. `out` is NULL if there is no such name. */
bool mote_obj_material(obj_library *library, mote_text name, const obj_material **out);

/* Once the pictures have their pixels: puts the material's mask into the alpha of the part's texture. */
bool mote_obj_apply_mask(mote_reader *in, const obj_material *material, mote_part *part);

bool mote_obj_mesh(mote_reader *in, obj_data *data);

#endif
