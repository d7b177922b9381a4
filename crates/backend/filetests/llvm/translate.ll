; An aggregate becomes one value for each scalar, and a phi a block's parameter.
; run: -O0 entry-points fold-library-calls link-library translate import
; input: 1
; output: 7
declare i32 @__topdeck_input_a()
declare void @__topdeck_output(i32)
define {i32, i8} @pair(i1 %c) {
  br i1 %c, label %yes, label %join
yes:
  br label %join
join:
  %r = phi {i32, i8} [{i32 7, i8 1}, %yes], [zeroinitializer, %0]
  ret {i32, i8} %r
}
define void @main() {
  %n = call i32 @__topdeck_input_a()
  %c = icmp ne i32 %n, 0
  %p = call {i32, i8} @pair(i1 %c)
  %first = extractvalue {i32, i8} %p, 0
  call void @__topdeck_output(i32 %first)
  ret void
}
; check: function @pair result_widths [32 8]
; check: jump 7:32 1:8 -> $(join=b\d+)
