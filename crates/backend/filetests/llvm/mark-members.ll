; A member's type says where in a word it lies. A bare integer may have been cast from any address, as may a word at a
; byte member. A packed struct promises nothing, even one whose type looks plain, or through a pointer to its member.
; run: mark-members
%record = type { i32, i8, i8 }
%tight = type <{ i32, i8 }>
%header = type { i32, i8, i8, i16 }

define void @clear(ptr %record, ptr %bare, ptr %tight, ptr %header) {
  %first = getelementptr %record, ptr %record, i32 0, i32 0
  store i32 0, ptr %first, align 4
  %second = getelementptr %record, ptr %record, i32 0, i32 2
  store i8 0, ptr %second, align 1
  store i32 0, ptr %bare, align 4
  %word = getelementptr %tight, ptr %tight, i32 0, i32 0
  store i32 0, ptr %word, align 4
  %flags = getelementptr %header, ptr %header, i32 0, i32 2
  store i8 0, ptr %flags, align 1
  %port = getelementptr %header, ptr %header, i32 0, i32 3
  store i16 0, ptr %port, align 2
  store i32 0, ptr %second, align 4
  ret void
}
; check: store i32 0, ptr %first, align 4, !tbaa
; check: store i8 0, ptr %second, align 1, !tbaa
; not: !tbaa
; check: ret void
; check: "residue 1"
