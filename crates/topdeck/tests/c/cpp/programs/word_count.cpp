// Maps of strings, and a stable sort.
#include <algorithm>
#include <cctype>
#include <iostream>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

int main() {
  std::unordered_map<std::string, int> counts;
  std::multimap<std::string, std::string> anagrams;
  for (std::string word; std::cin >> word;) {
    word.erase(std::remove_if(word.begin(), word.end(), ::ispunct), word.end());
    std::transform(word.begin(), word.end(), word.begin(), ::tolower);
    if (counts[word]++) continue;
    std::string letters = word;
    std::sort(letters.begin(), letters.end());
    anagrams.emplace(letters, word);
  }
  std::map<std::string, int> sorted(counts.begin(), counts.end());
  std::vector<std::pair<std::string, int>> ranked(sorted.begin(), sorted.end());
  std::stable_sort(ranked.begin(), ranked.end(), [](auto &a, auto &b) { return a.second > b.second; });
  for (auto &[word, count] : ranked) std::cout << std::string(count, '*') << ' ' << word << '\n';
  for (auto &[letters, word] : anagrams)
    if (anagrams.count(letters) > 1) std::cout << letters << ": " << word << '\n';
}
