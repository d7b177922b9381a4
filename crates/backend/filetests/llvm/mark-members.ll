; A member's type says where in a word it lies. A bare integer may have been cast from any address, as may a word at a
; byte member, and a packed struct promises nothing.
; run: mark-members
%record = type { i32, i8, i8 }
%tight = type <{ i8, i32, i8 }>

define void @clear(ptr %record, ptr %bare, ptr %tight) {
  %second = getelementptr %record, ptr %record, i32 0, i32 2
  store i8 0, ptr %second, align 1
  store i32 0, ptr %bare, align 4
  %last = getelementptr %tight, ptr %tight, i32 0, i32 2
  store i8 0, ptr %last, align 1
  store i32 0, ptr %second, align 4
  ret void
}
; check: store i8 0, ptr %second, align 1, !tbaa
; not: !tbaa
; check: ret void
; check: "residue 1"
