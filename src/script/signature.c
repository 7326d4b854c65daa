/* Whether two sets of options would make the same thing. */
#include "script/options.h"
#include <string.h>

uint64_t mote_sign_bytes(uint64_t signature, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        signature = (signature ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3ULL;
    return signature + size;
}

uint64_t mote_sign_options(uint64_t signature, const mote_options *options, mote_invalidated what)
{
    static const uint16_t sizes[] = {
#define SECTION(title)
#define OPTION(field, ...) sizeof options->field,
#include "script/options.def"
    };
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++) {
        const mote_option *option = &mote_option_table[id];
        const void *field = mote_option_field(options, id);
        /* Which params matter depends on the effect: the planner signs those. */
        if (option->invalidates != what || option->type == MOTE_TYPE_PARAMS)
            continue;
        if (option->type == MOTE_TYPE_TEXT || option->type == MOTE_TYPE_FILE)
            signature =
                mote_sign_bytes(signature, *(const char *const *)field, strlen(*(const char *const *)field));
        else
            signature = mote_sign_bytes(signature, field, sizes[id]);
    }
    return signature;
}
