; After a change, remake the bitcode: llvm-as-22 arithmetic.ll
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(8) %buffer, <4 x half> %h, double %d, i128 %wide) "denormal-fp-math-f32"="preserve-sign" {
  %id = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %x = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %buffer, i32 %id, i32 16, i32 0)
  %quotient = fdiv arcp float %x, 3.0, !fpmath !0
  %root = call float @llvm.sqrt.f32(float %quotient)
  %power = call float @llvm.exp2.f32(float %root)
  %least = call nnan float @llvm.minnum.f32(float %power, float 1.0)
  %odd = call i1 @llvm.is.fpclass.f32(float %least, i32 3)
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
  %turned = call i64 @llvm.fshl.i64(i64 %mask, i64 5, i64 %mask)
  %both = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %id, i32 77)
  %low = extractvalue { i32, i1 } %both, 0
  %first = call i32 @llvm.amdgcn.readlane.i32(i32 %low, i32 2)
  %zeros = call i32 @llvm.ctlz.i32(i32 %first, i1 false)
  %moved = call i32 asm "v_add_f32 $0, $1, $2", "=v,s,v"(i32 %first, i32 %zeros)
  %mixed = shufflevector <4 x half> %h, <4 x half> zeroinitializer, <2 x i32> <i32 3, i32 4>
  %square = fmul contract <2 x half> %mixed, %mixed
  %sum = call half @llvm.vector.reduce.fadd.v2f16(half 0.0, <2 x half> %square)
  %long = fpext half %sum to double
  %rest = frem double %long, %d
  %whole = fptosi double %rest to i128
  %product = mul i128 %whole, %wide
  %narrow = trunc i128 %product to i64
  %all = urem i64 %narrow, %turned
  %bytes = bitcast i64 %all to <8 x i8>
  %to = getelementptr <8 x i8>, ptr addrspace(1) %out, i32 %moved
  store <8 x i8> %bytes, ptr addrspace(1) %to, align 8
  call void @llvm.amdgcn.s.barrier()
  ret void
}

!0 = !{float 2.5}
