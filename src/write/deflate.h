/* A DEFLATE (RFC 1951) compressor for filtered pictures of particles: runs of zeros and Huffman codes only.
 * libdeflate cannot leave a stream open for another thread's piece, and zlib is several times slower. */
#ifndef MOTE_WRITE_DEFLATE_H
#define MOTE_WRITE_DEFLATE_H

#include <stddef.h>
#include <stdint.h>

size_t mote_deflate_bound(size_t size);

/* Writes blocks that end on a byte and do not end the stream, so that pieces can be joined. `size` is
 * below 4 GB. Returns the length written. */
size_t mote_deflate_piece(const uint8_t *data, size_t size, uint8_t *out);

#endif
