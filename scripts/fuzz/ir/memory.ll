; After a change, remake the bitcode: llvm-as-22 memory.ll
%pair = type { i16, <3 x float>, [2 x i64] }

@tile = internal addrspace(3) global [64 x float] poison, align 16
@rest = external addrspace(3) global [0 x i32], align 4
@table = addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@state = addrspace(1) global { ptr addrspace(4), double, [3 x i8] } { ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @table, i64 2), double 1.5, [3 x i8] c"ab\00" }
@same = alias i32, ptr addrspace(4) @table

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.memcpy.p5.p1.i64(ptr addrspace(5), ptr addrspace(1), i64, i1)

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(4) byref(%pair) align 16 %in, ptr %flat, ptr addrspace(3) %lds, i32 %n) #0 !reqd_work_group_size !0 {
  %slot = alloca [8 x i32], align 4, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x(), !range !1
  call void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) %slot, ptr addrspace(1) %out, i64 32, i1 false)
  %pair = load %pair, ptr addrspace(4) %in, align 16
  %three = extractvalue %pair %pair, 1
  %one = extractelement <3 x float> %three, i32 %id
  %mine = getelementptr inbounds [64 x float], ptr addrspace(3) @tile, i32 0, i32 %id
  store float %one, ptr addrspace(3) %mine, align 4
  fence syncscope("workgroup") acq_rel
  %old = atomicrmw fadd ptr addrspace(3) %lds, float %one syncscope("agent") monotonic, align 4
  %swap = cmpxchg ptr %flat, i32 %id, i32 %n seq_cst acquire, align 4
  %did = extractvalue { i32, i1 } %swap, 1
  %at = getelementptr i32, ptr addrspace(5) %slot, i32 %n
  %wide = addrspacecast ptr addrspace(5) %at to ptr
  %either = select i1 %did, ptr %wide, ptr addrspacecast (ptr addrspace(3) @rest to ptr)
  %word = load volatile i32, ptr %either, align 2
  %known = load i32, ptr addrspace(4) @same, align 4, !invariant.load !2
  %sum = atomicrmw umax ptr addrspace(1) @state, i32 %known release, align 4
  %number = ptrtoint ptr addrspace(1) %out to i64
  %back = inttoptr i64 %number to ptr addrspace(1)
  store atomic i32 %word, ptr addrspace(1) %back unordered, align 4
  %changed = insertvalue %pair %pair, i64 %number, 2, 1
  store %pair %changed, ptr addrspace(1) %out, align 8, !nontemporal !3
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "amdgpu-waves-per-eu"="2" "amdgpu-num-vgpr"="32" }

!llvm.module.flags = !{!4}
!0 = !{i32 64, i32 1, i32 1}
!1 = !{i32 0, i32 64}
!2 = !{}
!3 = !{i32 1}
!4 = !{i32 1, !"amdhsa_code_object_version", i32 600}
