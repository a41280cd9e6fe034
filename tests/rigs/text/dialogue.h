// For a program that answers dialogue.py, one question on each line. Strings are in hexadecimal,
// after an x. An answer starts with its error code, or with 0.

#pragma once

#include <iostream>
#include <sstream>

#include "core/base/errors.h"
#include "core/base/text.h"

namespace sdkgen_core {

inline std::optional<std::string> read_string(std::istream& words) {
  std::string word;
  if (!(words >> word)) return std::nullopt;
  const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
  std::string bytes;
  for (std::size_t at = 1; at + 1 < word.size(); at += 2) {
    bytes += static_cast<char>(16 * digit(word[at]) + digit(word[at + 1]));
  }
  return bytes;
}

inline std::string spelled(const std::string& bytes) {
  return " x" + to_hex(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

template <typename Answerer>
void answer_each_line(Answerer&& answerer) {
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    try {
      const std::string answer = answerer.answer(words);
      std::cout << 0 << answer << std::endl;
    } catch (const Error& error) {
      std::cout << static_cast<int>(error.code()) << ' ' << error.what() << std::endl;
    }
  }
}

}  // namespace sdkgen_core
