; After a change, remake the bitcode: llvm-as-22 control.ll
declare i32 @llvm.amdgcn.workitem.id.y()
declare <2 x i16> @elsewhere(i32 inreg, i8 signext)

define internal fastcc i64 @down(i32 %n, ptr addrspace(5) byval([4 x i32]) %copy) noinline {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %leave, label %again
again:
  %room = alloca i32, i32 %n, align 4, addrspace(5)
  store i32 %n, ptr addrspace(5) %room
  %less = sub nsw i32 %n, 1
  %below = call fastcc i64 @down(i32 %less, ptr addrspace(5) byval([4 x i32]) %room)
  ret i64 %below
leave:
  %first = load i64, ptr addrspace(5) %copy, align 4
  ret i64 %first
}

define linkonce_odr i32 @small(i32 %a, i32 %b) {
  %quotient = sdiv i32 %a, %b
  ret i32 %quotient
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr %callee, i32 %n) !dbg !3 {
entry:
  %slot = alloca [4 x i32], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.y()
  switch i32 %id, label %left [i32 1, label %right
                               i32 7, label %never
                               i32 9, label %exit]
left:
  %a = phi i32 [%n, %entry], [%twice, %right]
  %third = call i32 @small(i32 %a, i32 3), !dbg !5
  %far = icmp ugt i32 %third, %id
  br i1 %far, label %right, label %count
right:
  %b = phi i32 [%id, %entry], [%third, %left]
  %twice = shl nuw i32 %b, 1
  br label %left
count:
  %i = phi i32 [0, %left], [%next, %count]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %a, ptr addrspace(1) %to
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %count, label %exit, !llvm.loop !6
never:
  unreachable
exit:
  %deep = call fastcc i64 @down(i32 %id, ptr addrspace(5) byval([4 x i32]) %slot), !dbg !5
  %byte = trunc i64 %deep to i8
  %halves = call <2 x i16> @elsewhere(i32 inreg %n, i8 signext %byte), !dbg !5
  call void %callee(<2 x i16> %halves)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "k.c", directory: "src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", scope: !1, file: !1, line: 3, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 4, column: 9, scope: !3)
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.unroll.full"}
