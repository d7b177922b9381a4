; Afterwards nothing outside the module can call anything but the start.
; run: entry-points link-library
define i32 @main() {
  ret i32 0
}
; unordered: define internal i32 @main()
; unordered: define void @__topdeck_start()
