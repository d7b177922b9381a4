; `main` may take fewer arguments than the start code gives, and return nothing.
; run: entry-points
define void @main() {
  ret void
}
; check: define i32 @__topdeck_main(i32 %0, ptr %1)
; nextln: call void @main()
; nextln: ret i32 0
