; With no handler waiting, raising returns 5 and nothing is cleaned up. With one, the cleanup runs, and then the handler.
; run: -O0 entry-points fold-library-calls link-library lower-exceptions translate lower-unwinding simplify
; output: 5 1 42
@exception = global {i64, ptr, ptr, ptr} {i64 42, ptr null, ptr null, ptr null}
declare i32 @_Unwind_RaiseException(ptr)
declare i32 @personality(...)
declare void @__topdeck_output(i64)
define void @throws() personality ptr @personality {
  %outcome = invoke i32 @_Unwind_RaiseException(ptr @exception) to label %refused unwind label %pad
refused:
  %wide = zext i32 %outcome to i64
  call void @__topdeck_output(i64 %wide)
  ret void
pad:
  %e = landingpad {ptr, i32} cleanup
  call void @__topdeck_output(i64 1)
  resume {ptr, i32} %e
}
define void @main() personality ptr @personality {
  call void @throws()
  invoke void @throws() to label %done unwind label %pad
pad:
  %e = landingpad {ptr, i32} catch ptr null
  %caught = extractvalue {ptr, i32} %e, 0
  %language = load i64, ptr %caught
  call void @__topdeck_output(i64 %language)
  ret void
done:
  ret void
}
; check: function @throws result_widths [1]
