; An address that only passes through a phi stays a pointer. One that has been computed with does not.
; run: restore-pointers
define ptr @choose(i1 %has, ptr %block) {
entry:
  %address = ptrtoint ptr %block to i32
  %moved = add i32 %address, 4
  br i1 %has, label %some, label %join
some:
  br label %join
join:
  %plain = phi i32 [ %address, %some ], [ 8, %entry ]
  %computed = phi i32 [ %moved, %some ], [ %address, %entry ]
  %to = inttoptr i32 %plain to ptr
  %result = inttoptr i32 %computed to ptr
  store i8 1, ptr %to
  ret ptr %result
}
; check: $(twin=%\d+) = phi ptr [ %block, %some ], [ inttoptr (i32 8 to ptr), %entry ]
; nextln: %computed = phi i32
; nextln: %result = inttoptr i32 %computed to ptr
; nextln: store i8 1, ptr $twin
