; The size of a C++ container and the offset of a virtual base are distances within one object.
; run: hide-distances
define i32 @_ZNKSt6vector4sizeEv(ptr %begin, ptr %end) {
  %from = ptrtoint ptr %begin to i32
  %to = ptrtoint ptr %end to i32
  %size = sub i32 %to, %from
  ret i32 %size
}

define ptr @last(ptr %begin, ptr %end) {
  %size = call i32 @_ZNKSt6vector4sizeEv(ptr %begin, ptr %end)
  %last = getelementptr i8, ptr %begin, i32 %size
  ret ptr %last
}

define ptr @base(ptr %object, ptr %other, ptr %kept) {
  %address = ptrtoint ptr %other to i32
  store i32 %address, ptr %kept
  %table = load ptr, ptr %object
  %slot = getelementptr i8, ptr %table, i32 -12
  %offset = load i32, ptr %slot
  %base = getelementptr i8, ptr %object, i32 %offset
  ret ptr %base
}
; check: getelementptr i8, ptr %begin, i32 %size
; check: getelementptr i8, ptr %object, i32 %offset
