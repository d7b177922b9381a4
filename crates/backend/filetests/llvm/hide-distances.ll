; The distance between two objects leads from one into the other, which LLVM must not see.
; run: hide-distances
define i8 @cross(ptr %a, ptr %b) {
  %from = ptrtoint ptr %a to i32
  %to = ptrtoint ptr %b to i32
  %distance = sub i32 %to, %from
  %inside = getelementptr i8, ptr %a, i32 %distance
  %r = load i8, ptr %inside
  ret i8 %r
}
; check: $(hidden=%\d+) = call ptr @__topdeck_hide(ptr %a)
; nextln: getelementptr i8, ptr $hidden, i32 %distance
