// Opens and seeks the files of streams.

#include <cstdio>
#include <fstream>

_LIBCPP_BEGIN_NAMESPACE_STD

streamoff __io::__seek(FILE *file, streamoff offset, ios_base::seekdir from) {
  if (offset == 0 && from == ios_base::cur) return ftell(file);
  // Programs step back by `-sizeof record`, which becomes negative here only where size_t has 64 bits.
  if (from != ios_base::beg && offset == static_cast<size_t>(offset)) offset = static_cast<ptrdiff_t>(offset);
  int origin = from == ios_base::beg ? SEEK_SET : from == ios_base::cur ? SEEK_CUR : SEEK_END;
  return offset == static_cast<long>(offset) && fseek(file, static_cast<long>(offset), origin) == 0 ? ftell(file) : -1;
}

streamsize __io::__bytes_left(FILE *file) {
  streamoff here = __seek(file, 0, ios_base::cur), end = here < 0 ? here : __seek(file, 0, ios_base::end);
  return end < 0 ? 0 : static_cast<streamsize>(end - __seek(file, here, ios_base::beg));
}

static const char *mode_for_fopen(ios_base::openmode mode) {
  constexpr auto in = ios_base::in, out = ios_base::out, trunc = ios_base::trunc, app = ios_base::app;
  switch (mode & ~(ios_base::ate | ios_base::binary)) {
    case in: return "r";
    case in | out: return "r+";
    case out:
    case out | trunc: return "w";
    case in | out | trunc: return "w+";
    case app:
    case out | app: return "a";
    case in | app:
    case in | out | app: return "a+";
    case out | ios_base::noreplace:
    case out | trunc | ios_base::noreplace: return "wx";
    case in | out | trunc | ios_base::noreplace: return "w+x";
    default: return nullptr;
  }
}

FILE *__io::__open(const char *path, ios_base::openmode mode) {
  const char *letters = mode_for_fopen(mode);
  FILE *file = letters ? fopen(path, letters) : nullptr;
  if (!file || !(mode & ios_base::ate) || fseek(file, 0, SEEK_END) == 0) return file;
  fclose(file);
  return nullptr;
}

_LIBCPP_END_NAMESPACE_STD
