; The softmax of each row of a matrix with at most 256 columns. Each row takes one work-group of 256 work-items.
; It names no GPU, so it compiles for whichever is chosen.
target triple = "amdgcn-amd-amdhsa"

@partial = internal addrspace(3) global [256 x float] poison, align 4

define amdgpu_kernel void @softmax(ptr addrspace(1) %input, ptr addrspace(1) %output, i32 %columns) #0 !kernel_arg_type !2 {
entry:
  %row = call i32 @llvm.amdgcn.workgroup.id.x()
  %column = call i32 @llvm.amdgcn.workitem.id.x()
  %start = mul i32 %row, %columns
  %index = add i32 %start, %column
  %inside = icmp ult i32 %column, %columns
  br i1 %inside, label %read, label %normalize

read:
  %from = getelementptr float, ptr addrspace(1) %input, i32 %index
  %loaded = load float, ptr addrspace(1) %from
  br label %normalize

normalize:
  ; Past the end of the row stands minus infinity, which changes neither the maximum nor the sum.
  %x = phi float [ %loaded, %read ], [ 0xFFF0000000000000, %entry ]
  %largest = call float @reduce(float %x, i32 %column, i1 true)
  %shifted = fsub float %x, %largest
  %power = call afn float @llvm.exp.f32(float %shifted)
  %total = call float @reduce(float %power, i32 %column, i1 false)
  br i1 %inside, label %write, label %done

write:
  %share = fdiv afn float %power, %total
  %to = getelementptr float, ptr addrspace(1) %output, i32 %index
  store float %share, ptr addrspace(1) %to
  br label %done

done:
  ret void
}

; The maximum or the sum of the work-group's values. In each round, half of those that are left take in the other half.
define internal float @reduce(float %value, i32 %item, i1 %maximum) alwaysinline convergent {
entry:
  %own = getelementptr float, ptr addrspace(3) @partial, i32 %item
  store float %value, ptr addrspace(3) %own
  call void @barrier()
  br label %round

round:
  %half = phi i32 [ 128, %entry ], [ %quarter, %next ]
  %active = icmp ult i32 %item, %half
  br i1 %active, label %combine, label %next

combine:
  %partner = getelementptr float, ptr addrspace(3) %own, i32 %half
  %a = load float, ptr addrspace(3) %own
  %b = load float, ptr addrspace(3) %partner
  %larger = call float @llvm.maxnum.f32(float %a, float %b)
  %sum = fadd float %a, %b
  %both = select i1 %maximum, float %larger, float %sum
  store float %both, ptr addrspace(3) %own
  br label %next

next:
  call void @barrier()
  %quarter = lshr i32 %half, 1
  %more = icmp ne i32 %quarter, 0
  br i1 %more, label %round, label %done, !llvm.loop !0

done:
  %result = load float, ptr addrspace(3) @partial
  ; Every work-item must have read the result before the next call writes over it.
  call void @barrier()
  ret float %result
}

; The barrier only makes the waves meet. The fences make what they wrote visible to each other.
define internal void @barrier() alwaysinline convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
declare float @llvm.exp.f32(float)
declare float @llvm.maxnum.f32(float, float)

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
; These go into the kernel's metadata, from which a launch knows what the arguments hold.
!2 = !{!"float*", !"float*", !"uint"}

; wavesmith run softmax.ll --mcpu gfx942 --groups 16 --group-size 256 'f32[16,48]=random' 'f32[16,48]' 48
