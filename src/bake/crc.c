#include "bake/format.h"

uint32_t mote_crc32(uint32_t crc, const void *data, size_t size)
{
    uint32_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320U : 0);
    }
    crc = ~crc;
    for (size_t i = 0; i < size; i++)
        crc = table[(crc ^ ((const uint8_t *)data)[i]) & 255] ^ crc >> 8;
    return ~crc;
}
