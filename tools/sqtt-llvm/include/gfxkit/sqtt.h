/* SQTT trace markers for AMD GPU kernels, in HIP, C, C++ and OpenCL.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 *   sqtt_marker_enter("name")        opens a scope
 *   sqtt_marker_exit("name")         closes the innermost scope; the name is only for the reader
 *   sqtt_marker_point("name")        marks an instant
 *   sqtt_marker_data("name", value)  marks an instant, with 32 bits from the first active lane
 *
 * Named markers need the compiler plugin. Numbered ones do not, and have no name in a trace:
 *
 *   sqtt_marker_enter_id(n)   sqtt_marker_exit_id(n)   sqtt_marker_point_id(n)
 *   sqtt_marker_enter(n)      sqtt_marker_exit(n)      sqtt_marker_point(n)
 *
 * Markers are on with -DSQTT_ENABLED=1 or -DAMD_SQTT_MARKER_ENABLE=1. Otherwise, and in host code,
 * a call only evaluates its arguments.
 */

#ifndef GFXKIT_SQTT_H
#define GFXKIT_SQTT_H

#ifndef SQTT_ENABLED
#define SQTT_ENABLED 0
#endif
#ifndef AMD_SQTT_MARKER_ENABLE
#define AMD_SQTT_MARKER_ENABLE 0
#endif

/* A word is `id << 2` and these flags. */
#define SQTT_FLAG_EXIT_PREV 1u
#define SQTT_FLAG_ENTER 2u

/* HIP's host pass defines __AMDGCN__ too. SPIR-V is compiled at run time, without the plugin. */
#if (SQTT_ENABLED || AMD_SQTT_MARKER_ENABLE) && defined(__AMDGCN__) && !defined(__SPIRV__) &&      \
    (!defined(__HIP__) || defined(__HIP_DEVICE_COMPILE__))

/* The device pass of HIP also parses host functions. */
#ifdef __HIP__
#define GFXKIT_SQTT_ANYWHERE __attribute__((host, device))
#else
#define GFXKIT_SQTT_ANYWHERE
#endif

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__)
#define GFXKIT_SQTT_NAME __constant const char *
#else
#define GFXKIT_SQTT_NAME const char *
#endif

/* The plugin replaces every call of these. `error` explains a build without it, and makes clang
 * record each call's line for the plugin's own messages. */
#define GFXKIT_SQTT_NAMED                                                                          \
  GFXKIT_SQTT_ANYWHERE __attribute__((                                                             \
      nothrow, error("named markers need -fpass-plugin=/path/to/libgfxkit_sqtt_llvm.so")))

#ifdef __cplusplus
extern "C" {
#endif
GFXKIT_SQTT_NAMED void sqtt_marker_enter(GFXKIT_SQTT_NAME name);
GFXKIT_SQTT_NAMED void sqtt_marker_exit(GFXKIT_SQTT_NAME name);
GFXKIT_SQTT_NAMED void sqtt_marker_point(GFXKIT_SQTT_NAME name);
GFXKIT_SQTT_NAMED void sqtt_marker_data(GFXKIT_SQTT_NAME name, unsigned value);
#ifdef __cplusplus
}
#endif

#define GFXKIT_SQTT_INLINE                                                                         \
  static inline GFXKIT_SQTT_ANYWHERE __attribute__((always_inline, nodebug, unused))

#define GFXKIT_SQTT_SEND(word)                                                                     \
  __builtin_amdgcn_sched_barrier(0);                                                               \
  __builtin_amdgcn_s_ttracedata((int)(word));                                                      \
  __builtin_amdgcn_sched_barrier(0)

GFXKIT_SQTT_INLINE void sqtt_marker_enter_id(unsigned id) {
  GFXKIT_SQTT_SEND(id << 2 | SQTT_FLAG_ENTER);
}
GFXKIT_SQTT_INLINE void sqtt_marker_exit_id(unsigned id) {
  (void)id;
  GFXKIT_SQTT_SEND(SQTT_FLAG_EXIT_PREV);
}
GFXKIT_SQTT_INLINE void sqtt_marker_point_id(unsigned id) { GFXKIT_SQTT_SEND(id << 2); }

#define GFXKIT_SQTT_OVERLOAD GFXKIT_SQTT_INLINE __attribute__((overloadable))
GFXKIT_SQTT_OVERLOAD void sqtt_marker_enter(unsigned id) { sqtt_marker_enter_id(id); }
GFXKIT_SQTT_OVERLOAD void sqtt_marker_point(unsigned id) { sqtt_marker_point_id(id); }
/* 0 suits both overloads, and means the same in both. A template loses the tie; enable_if wins it. */
#ifdef __cplusplus
template <class = void>
GFXKIT_SQTT_INLINE void sqtt_marker_exit(unsigned id) {
  sqtt_marker_exit_id(id);
}
#else
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
GFXKIT_SQTT_OVERLOAD void sqtt_marker_exit(unsigned id) __attribute__((enable_if(1, ""))) {
  sqtt_marker_exit_id(id);
}
#pragma clang diagnostic pop
#endif

#undef GFXKIT_SQTT_OVERLOAD
#undef GFXKIT_SQTT_SEND
#undef GFXKIT_SQTT_INLINE
#undef GFXKIT_SQTT_NAMED
#undef GFXKIT_SQTT_NAME
#undef GFXKIT_SQTT_ANYWHERE

#else

/* Macros, because even an empty function leaves stores behind at -O0. */
#define sqtt_marker_enter(...) ((void)(__VA_ARGS__))
#define sqtt_marker_exit(...) ((void)(__VA_ARGS__))
#define sqtt_marker_point(...) ((void)(__VA_ARGS__))
#define sqtt_marker_data(name, ...) ((void)(name), (void)(__VA_ARGS__))
#define sqtt_marker_enter_id(...) ((void)(__VA_ARGS__))
#define sqtt_marker_exit_id(...) ((void)(__VA_ARGS__))
#define sqtt_marker_point_id(...) ((void)(__VA_ARGS__))

#endif
#endif
