/* A file named *_simd.c is compiled once for each instruction set. It names what it exports with
 * MOTE_KERNEL, its header declares that with MOTE_DECLARE_KERNEL, and callers use MOTE_PICK_KERNEL. */
#ifndef MOTE_BASE_SIMD_H
#define MOTE_BASE_SIMD_H

#include <motefx/host.h>

#ifndef MOTE_ISA_NAME
#define MOTE_ISA_NAME portable
#endif
#define MOTE_JOIN_NOW(name, isa) name##_##isa
#define MOTE_JOIN(name, isa) MOTE_JOIN_NOW(name, isa)
#define MOTE_KERNEL(name) MOTE_JOIN(name, MOTE_ISA_NAME)

/* `type` is a function type or a const struct of function pointers. */
#define MOTE_DECLARE_KERNEL(type, name) extern type name##_portable, name##_avx2, name##_avx512

#ifdef __x86_64__
#define MOTE_PICK_KERNEL(host, name)                                                                         \
    ((host)->isa == MOTE_ISA_AVX512 ? &name##_avx512                                                         \
     : (host)->isa == MOTE_ISA_AVX2 ? &name##_avx2                                                           \
                                    : &name##_portable)
#else
#define MOTE_PICK_KERNEL(host, name) ((void)(host), &name##_portable)
#endif

/* Promises that the next loop's turns are independent. With clang, the build fails if it stays scalar. */
#if defined(MOTE_SCALAR)
#define MOTE_VECTOR_LOOP
#elif defined(__clang__)
#define MOTE_VECTOR_LOOP _Pragma("clang loop vectorize(assume_safety) interleave_count(1) unroll(disable)")
#else
#define MOTE_VECTOR_LOOP _Pragma("GCC ivdep")
#endif

/* The same, for a long chain of dependent steps: several vectors go through it side by side. */
#if defined(__clang__) && defined(__AVX2__) && !defined(MOTE_SCALAR)
#define MOTE_LONG_VECTOR_LOOP(ways)                                                                          \
    MOTE_PRAGMA(clang loop vectorize(assume_safety) interleave_count(ways) unroll(disable))
#define MOTE_PRAGMA(text) _Pragma(#text)
#else
#define MOTE_LONG_VECTOR_LOOP(ways) MOTE_VECTOR_LOOP
#endif

/* Whether the code is downloaded, so that a rare case had better share a loop than have its own. */
#ifdef __wasm__
#define MOTE_COMPACT 1
#else
#define MOTE_COMPACT 0
#endif

#define MOTE_INLINE static inline __attribute__((always_inline, unused))

#endif
