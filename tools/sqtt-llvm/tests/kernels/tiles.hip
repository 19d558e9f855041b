// Register-tiled matrix multiplies, whose occupancy the scheduler has to fight for. They are only
// compiled, to compare the guard forms.
#include "device.h"

template <unsigned ROWS, unsigned COLUMNS, unsigned DEPTH>
__device__ inline void multiply(const float *a, const float *b, float *c, unsigned size) {
  constexpr unsigned SIDE = 16, THREADS = SIDE * SIDE;
  __shared__ float a_tile[DEPTH * SIDE * ROWS], b_tile[DEPTH * SIDE * COLUMNS];
  unsigned thread = thread_id(), x = thread % SIDE, y = thread / SIDE;
  float sums[ROWS][COLUMNS] = {};
  for (unsigned start = 0; start < size; start += DEPTH) {
    sqtt_marker_enter("load");
    for (unsigned i = 0; i < DEPTH * SIDE * ROWS; i += THREADS)
      a_tile[i + thread] = a[start * size + i + thread];
    for (unsigned i = 0; i < DEPTH * SIDE * COLUMNS; i += THREADS)
      b_tile[i + thread] = b[start * size + i + thread];
    sync_threads();
    sqtt_marker_exit("load");
    sqtt_marker_enter("multiply");
#pragma unroll
    for (unsigned k = 0; k < DEPTH; ++k)
      for (unsigned i = 0; i < ROWS; ++i)
        for (unsigned j = 0; j < COLUMNS; ++j)
          sums[i][j] += a_tile[(k * SIDE + y) * ROWS + i] * b_tile[(k * SIDE + x) * COLUMNS + j];
    sync_threads();
    sqtt_marker_exit("multiply");
  }
  sqtt_marker_enter("store");
  for (unsigned i = 0; i < ROWS; ++i)
    for (unsigned j = 0; j < COLUMNS; ++j)
      c[(y * ROWS + i) * size + x * COLUMNS + j] = sums[i][j];
  sqtt_marker_exit("store");
}

#define TILE(ROWS, COLUMNS, DEPTH)                                                                 \
  extern "C" __global__ __attribute__((amdgpu_flat_work_group_size(1, 256))) void                  \
  tile_##ROWS##x##COLUMNS##x##DEPTH(const float *__restrict__ a, const float *__restrict__ b,      \
                                    float *__restrict__ c, unsigned size) {                        \
    multiply<ROWS, COLUMNS, DEPTH>(a, b, c, size);                                                 \
  }

TILE(4, 4, 8)
TILE(4, 4, 16)
TILE(4, 8, 8)
TILE(8, 8, 8)
