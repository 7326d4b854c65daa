/* Raw frames on standard output. */
#ifndef MOTE_WRITE_RAW_H
#define MOTE_WRITE_RAW_H

#include <motefx/host.h>

/* All zero is a closed one. */
typedef struct mote_raw {
    uint8_t *mapping; /* NULL where plain writes are used */
} mote_raw;

void mote_raw_open(mote_raw *raw);
bool mote_raw_write(mote_raw *raw, const mote_host *host, const uint8_t *data, size_t size,
                    mote_error *error);
void mote_raw_close(mote_raw *raw);

#endif
