; A small structure is copied by its members' types. As one integer, it would turn its pointer into a number.
; run: keep-pointers
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)

define void @copy(ptr %from) {
  %view = alloca { { ptr }, i32 }
  call void @llvm.memcpy.p0.p0.i32(ptr %view, ptr %from, i32 8, i1 false)
  ret void
}
; check: define void @copy
; check: load ptr
; check: load i32
; not: call void
; check: ret void
