; LLVM would take what `puts` is given to be readable, and drop the null.
; run: keep-null-arguments
declare i32 @puts(ptr)
define void @show(i1 %c, ptr %p) {
  %name = select i1 %c, ptr null, ptr %p
  call i32 @puts(ptr %name)
  ret void
}
; check: @puts(ptr %name) #0
; check: attributes #0 = { nobuiltin }
