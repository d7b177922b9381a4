; A constant format is read by the compiler, so the deck holds no general printf.
; run: specialise-formats
@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
define void @show(i32 %n) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}
; check: define void @show
; not: @printf
; check: call
; sameln: @__topdeck_
; not: @printf
; check: ret void
