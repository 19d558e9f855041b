// Kernels as people write them, in one translation unit. Each takes the same arguments, so that
// ../cpu/machine.c can run any of them, on two workgroups.
#include "device.h"

typedef const float *__restrict__ Input;
typedef float *__restrict__ Output;

// C = A x B for a 16-column C. A workgroup makes 8 rows of it, and each thread two elements.
KERNEL matmul(Input a, Input b, Output c, unsigned depth) {
  constexpr unsigned TILE = 8, COLUMNS = 16;
  __shared__ float a_tile[TILE][TILE], b_tile[TILE][COLUMNS];
  unsigned x = thread_id() % TILE, y = thread_id() / TILE, row = block_id() * TILE + y;
  float left = 0, right = 0;
  for (unsigned start = 0; start < depth; start += TILE) {
    sqtt_marker_enter("tile");
    sqtt_marker_enter("load");
    a_tile[y][x] = a[row * depth + start + x];
    b_tile[y][x] = b[(start + y) * COLUMNS + x];
    b_tile[y][x + TILE] = b[(start + y) * COLUMNS + x + TILE];
    sync_threads();
    sqtt_marker_exit("load");
    sqtt_marker_enter("multiply");
#pragma unroll 4
    for (unsigned k = 0; k < TILE; ++k) {
      left += a_tile[y][k] * b_tile[k][x];
      right += a_tile[y][k] * b_tile[k][x + TILE];
    }
    sync_threads();
    sqtt_marker_exit("multiply");
    sqtt_marker_exit("tile");
  }
  sqtt_marker_enter("store");
  c[row * COLUMNS + x] = left;
  c[row * COLUMNS + x + TILE] = right;
  sqtt_marker_exit("store");
}

// Sums through LDS down to 16 values, then across lanes.
KERNEL reduce(Input a, Input, Output sums, unsigned count) {
  __shared__ float partial[BLOCK];
  unsigned thread = thread_id();
  sqtt_marker_enter("gather");
  float sum = 0;
  for (unsigned i = 0; i < count; i += 8)
    sum += a[i * 16 + global_id()];
  partial[thread] = sum;
  sqtt_marker_exit("gather");
  sqtt_marker_enter("tree");
#pragma nounroll
  for (unsigned stride = BLOCK / 2; stride >= 16; stride /= 2) {
    sync_threads();
    DATA("stride", stride);
    if (thread < stride)
      partial[thread] = sum += partial[thread + stride];
  }
  sqtt_marker_exit("tree");
  sqtt_marker_enter("shuffle");
#pragma nounroll
  for (unsigned step = 8; step > 0; step /= 2)
    sum += __builtin_bit_cast(
        float, __builtin_amdgcn_ds_bpermute((thread ^ step) * 4, __builtin_bit_cast(int, sum)));
  sqtt_marker_exit("shuffle");
  if (thread == 0) {
    sqtt_marker_point("publish");
    sums[block_id()] = sum;
  }
}

// Buffer loads and stores, and atomics on LDS and global memory.
KERNEL histogram(Input a, Input, Output out, unsigned count) {
  __shared__ unsigned bins[BLOCK];
  auto source = __builtin_amdgcn_make_buffer_rsrc((void *)a, 0, 4096, 0x27000);
  auto target = __builtin_amdgcn_make_buffer_rsrc(out, 0, 4096, 0x27000);
  bins[thread_id()] = 0;
  sync_threads();
  sqtt_marker_enter("count");
  unsigned bits = __builtin_amdgcn_raw_buffer_load_b32(source, global_id() * 4, count * 4, 0);
  unsigned bin = (bits >> 20) % BLOCK;
  DATA("bin", bin);
  __hip_atomic_fetch_add(&bins[bin], 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  __builtin_amdgcn_raw_buffer_store_b32(bin, target, global_id() * 4, count * 16, 0);
  sqtt_marker_exit("count");
  sync_threads();
  sqtt_marker_enter_id(1000);
  __hip_atomic_fetch_add((unsigned *)out + thread_id(), bins[thread_id()], __ATOMIC_RELAXED,
                         __HIP_MEMORY_SCOPE_AGENT);
  sqtt_marker_exit_id(1000);
}

// Expression templates, a scope guard, a function with two returns and a real call.
struct Scope {
  __device__ explicit Scope(const char *name) { sqtt_marker_enter(name); }
  __device__ ~Scope() { sqtt_marker_exit(nullptr); }
};

struct Leaf {
  float value;
  __device__ float operator()(float x) const { return value + x; }
};

template <class Inner, int Level> struct Horner {
  Inner inner;
  __device__ float operator()(float x) const { return inner(x) * x + Level; }
};

template <int Depth> __device__ auto polynomial(float leaf) {
  if constexpr (Depth == 0)
    return Leaf{leaf};
  else
    return Horner<decltype(polynomial<Depth - 1>(leaf)), Depth>{polynomial<Depth - 1>(leaf)};
}

extern "C" __device__ __noinline__ float settle(float x, unsigned rounds) {
  Scope scope("settle");
  if (rounds == 0)
    return -x;
#pragma nounroll
  for (unsigned round = 0; round < rounds; ++round)
    x = x * 0.5f + round;
  return x;
}

KERNEL templates(Input a, Input b, Output out, unsigned rounds) {
  Scope whole("evaluate");
  float x = polynomial<4>(a[global_id()])(b[global_id()]);
  sqtt_marker_point(rounds % 2 ? "odd" : "even");
  out[global_id()] = settle(x, rounds);
}

// An 8 x 8 outer product in registers: the kernel that a few more would hurt.
KERNEL outer_product(Input a, Input b, Output c, unsigned depth) {
  constexpr unsigned SIZE = 8;
  typedef float Row __attribute__((ext_vector_type(SIZE), aligned(4)));
  Row sums[SIZE] = {};
#pragma nounroll
  for (unsigned k = 0; k < depth; ++k) {
    sqtt_marker_enter("fetch");
    Row column = *(const Row *)&a[k * SIZE + global_id()];
    Row row = *(const Row *)&b[k * SIZE + thread_id()];
    sqtt_marker_exit("fetch");
    sqtt_marker_enter("accumulate");
#pragma unroll
    for (unsigned i = 0; i < SIZE; ++i)
      sums[i] += column[i] * row;
    sqtt_marker_exit("accumulate");
  }
  Row total = 0;
#pragma unroll
  for (unsigned i = 0; i < SIZE; ++i)
    total = total * 0.5f + sums[i];
  *(Row *)&c[global_id() * SIZE] = total;
}
