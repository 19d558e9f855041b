; The forms of buffer access that HIP has no builtin for.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(<4 x i32> %words, ptr addrspace(8) %resource, i32 %offset) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %words, i32 %lane, i32 %offset, i32 0)
  %b = call i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(ptr addrspace(8) %resource, i32 %lane, i32 %a, i32 0, i32 0)
  %c = call i32 @llvm.amdgcn.raw.buffer.atomic.cmpswap.i32(i32 %a, i32 %b, <4 x i32> %words, i32 %lane, i32 0, i32 0)
  call void @llvm.amdgcn.struct.buffer.store.i32(i32 %c, <4 x i32> %words, i32 %lane, i32 0, i32 0, i32 0)
  %base = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %fat = getelementptr i32, ptr addrspace(7) %base, i32 %lane
  store i32 %c, ptr addrspace(7) %fat
  ret void
}
