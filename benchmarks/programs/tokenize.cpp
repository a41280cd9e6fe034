// tokenize TABLE TEXTS maps the table, and encodes each of the texts, which end with NUL.
// Prints the CPU seconds of opening and of encoding, the private bytes added, and the tokens.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <iostream>

#include "core/text/tokenizer.h"

namespace {

double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) / 1e9);
}

long private_bytes() {
  std::ifstream status("/proc/self/smaps_rollup");
  long kib = 0;
  for (std::string word; status >> word && word != "Anonymous:";) {
  }
  status >> kib;
  return 1024 * kib;
}

}  // namespace

int main(int, char** arguments) {
  std::vector<std::string> texts;
  std::ifstream file(arguments[2]);
  for (std::string text; std::getline(file, text, '\0');) texts.push_back(text);

  const long before = private_bytes();
  const double start = cpu_seconds();
  const int descriptor = open(arguments[1], O_RDONLY);
  const auto size = static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END));
  const void* table = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (table == MAP_FAILED) return 1;
  const sdkgen_core::Tokenizer tokenizer(static_cast<const std::uint8_t*>(table), size, "It");
  const double opened = cpu_seconds();
  std::size_t tokens = 0;
  for (const std::string& text : texts) tokens += tokenizer.encode(text, {}, {}).ids.size();
  const double encoded = cpu_seconds();
  std::cout << opened - start << ' ' << encoded - opened << ' ' << private_bytes() - before << ' '
            << tokens << '\n';
}
