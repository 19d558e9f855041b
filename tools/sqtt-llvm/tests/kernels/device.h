// The little of HIP that the test kernels need, without ROCm.
#pragma once

#include <gfxkit/sqtt.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __noinline__ __attribute__((noinline))

constexpr unsigned BLOCK = 64;
#define KERNEL extern "C" __global__ __attribute__((amdgpu_flat_work_group_size(1, BLOCK))) void

struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, void *);

#define thread_id() __builtin_amdgcn_workitem_id_x()
#define block_id() __builtin_amdgcn_workgroup_id_x()
#define global_id() (block_id() * BLOCK + thread_id())
#define sync_threads()                                                                             \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(),            \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))

// A payload cannot be used together with clock packing.
#ifdef NO_PAYLOADS
#define DATA(name, value) sqtt_marker_point(name)
#else
#define DATA(name, value) sqtt_marker_data(name, value)
#endif
