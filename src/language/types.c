#include "language/language.h"

#define FAMILY(base, scalar, prefix)                                                                         \
    {                                                                                                        \
        {scalar, MOTE_SL_SCALAR, base, 1, 1, NULL, NULL},                                                    \
            {prefix "vec2", MOTE_SL_VECTOR, base, 2, 2, vectors[base], NULL},                                \
            {prefix "vec3", MOTE_SL_VECTOR, base, 3, 3, vectors[base], NULL},                                \
            {prefix "vec4", MOTE_SL_VECTOR, base, 4, 4, vectors[base], NULL},                                \
    }

static const mote_sl_type vectors[4][4] = {FAMILY(MOTE_SL_FLOAT, "float", ""),
                                           FAMILY(MOTE_SL_INT, "int", "i"), FAMILY(MOTE_SL_UINT, "uint", "u"),
                                           FAMILY(MOTE_SL_BOOL, "bool", "b")};
static const mote_sl_type matrices[] = {
    {"mat2", MOTE_SL_MATRIX, MOTE_SL_FLOAT, 4, 2, &vectors[MOTE_SL_FLOAT][1], NULL},
    {"mat3", MOTE_SL_MATRIX, MOTE_SL_FLOAT, 9, 3, &vectors[MOTE_SL_FLOAT][2], NULL},
    {"mat4", MOTE_SL_MATRIX, MOTE_SL_FLOAT, 16, 4, &vectors[MOTE_SL_FLOAT][3], NULL}};

const mote_sl_type mote_sl_void = {.name = "void", .form = MOTE_SL_VOID};
const mote_sl_type mote_sl_generic = {.name = "genType", .form = MOTE_SL_GENERIC};

const mote_sl_type *mote_sl_vector(mote_sl_base base, uint32_t count)
{
    return &vectors[base][count - 1];
}

const mote_sl_type *mote_sl_basic_type(const mote_token *name)
{
    for (size_t i = 0; i < 16; i++)
        if (mote_token_is(name, vectors[i / 4][i % 4].name))
            return &vectors[i / 4][i % 4];
    for (size_t i = 0; i < MOTE_COUNT_OF(matrices); i++)
        if (mote_token_is(name, matrices[i].name))
            return &matrices[i];
    return mote_token_is(name, mote_sl_void.name) ? &mote_sl_void : NULL;
}

bool mote_sl_same_type(const mote_sl_type *a, const mote_sl_type *b)
{
    return a == b || (a->form == MOTE_SL_ARRAY && b->form == MOTE_SL_ARRAY && a->count == b->count &&
                      a->element == b->element);
}

const mote_syntax *mote_sl_member(const mote_sl_type *type, const char *name)
{
    const mote_syntax *member = type->members;
    while (member && !mote_token_is(member->token, name))
        member = member->next;
    return member;
}

const mote_sl_type *mote_sl_step_into(const mote_sl_type *type, uint32_t *offset, const mote_syntax **member,
                                      uint32_t *index)
{
    *member = type->members;
    if (!*member) {
        *index = *offset / type->element->size;
        *offset %= type->element->size;
        return type->element;
    }
    while ((*member)->next && (*member)->next->offset <= *offset)
        *member = (*member)->next;
    *offset -= (*member)->offset;
    return (*member)->type;
}

mote_sl_base mote_sl_base_at(const mote_sl_type *type, uint32_t offset)
{
    const mote_syntax *member;
    uint32_t index;
    while (type->form == MOTE_SL_STRUCT || type->form == MOTE_SL_ARRAY)
        type = mote_sl_step_into(type, &offset, &member, &index);
    return type->base;
}

uint32_t mote_sl_alignment(const mote_sl_type *type)
{
    return type->form == MOTE_SL_SCALAR ? 4 : type->form == MOTE_SL_VECTOR && type->size == 2 ? 8 : 16;
}

static uint32_t aligned(uint32_t offset, uint32_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static uint32_t byte_size(const mote_sl_type *type);

/* With NULL, where the last member ends. */
static uint32_t start_of(const mote_sl_type *type, const mote_syntax *wanted)
{
    uint32_t at = 0;
    for (const mote_syntax *member = type->members; member; member = member->next) {
        at = aligned(at, mote_sl_alignment(member->type));
        if (member == wanted)
            break;
        at += byte_size(member->type);
    }
    return at;
}

static uint32_t byte_size(const mote_sl_type *type)
{
    if (mote_sl_is_plain(type))
        return 4 * type->size;
    return type->members ? aligned(start_of(type, NULL), 16)
                         : type->count * aligned(byte_size(type->element), 16);
}

uint32_t mote_sl_byte_offset(const mote_sl_type *type, uint32_t offset)
{
    if (mote_sl_is_plain(type))
        return 4 * offset;
    const mote_syntax *member;
    uint32_t index = 0;
    const mote_sl_type *part = mote_sl_step_into(type, &offset, &member, &index);
    return (member ? start_of(type, member) : index * aligned(byte_size(part), 16)) +
           mote_sl_byte_offset(part, offset);
}
