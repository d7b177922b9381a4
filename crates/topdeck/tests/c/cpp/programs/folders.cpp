// <filesystem>: the grammar of paths, and a small tree that is made, listed, copied and removed.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
using namespace std;
namespace fs = filesystem;

int main() {
  for (fs::path p : {"", "/", "a", "/a/b.tar.gz", "a//b/", ".hidden", "../a/./../..", "/../x/.", "a/b/../c.", "a/.."}) {
    cout << p << p.parent_path() << p.stem() << p.extension() << ' ' << p.lexically_normal()
         << p.lexically_relative("a/d") << (p < "a/b") << fs::path(p).replace_extension("o") << ' ';
    for (const auto &part : p) cout << part;
    for (auto part = p.end(); part != p.begin();) cout << '<' << (--part)->string();
    cout << '\n';
  }
  cout << fs::create_directories("tree/left/leaf") << fs::create_directory("tree") << fs::is_empty("tree/left/leaf")
       << '\n';
  ofstream(fs::path("tree") / "left" / "note.txt") << "eleven char";
  fs::copy("tree/left", "tree/right", fs::copy_options::recursive);
  fs::rename("tree/right/note.txt", "tree/right/leaf/moved.txt");
  fs::resize_file("tree/left/note.txt", 6);
  set<fs::directory_entry> entries(fs::recursive_directory_iterator("tree"), {});
  for (auto &entry : entries)
    cout << fs::relative(entry, "tree").string() << ' ' << (entry.is_regular_file() ? entry.file_size() : 0) << '\n';
  try {
    fs::file_size("tree/none");
  } catch (const fs::filesystem_error &error) {
    cout << error.what() << '\n';
  }
  error_code error;
  cout << fs::remove("tree", error) << ' ' << error.message() << ' ' << fs::remove_all("tree") << fs::exists("tree")
       << endl;
}
