// Does what its first argument names, and prints lines of a name and a number.

#include <sys/prctl.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>
#include <string>
#include <thread>

#include "core/cache/discarder.h"
#include "core/load/page_fetcher.h"

namespace {

using namespace sdkgen_core;

constexpr std::size_t kMebibyte = 1U << 20U;

void print(const char* name, std::int64_t number) { std::cout << name << ' ' << number << '\n'; }

// Of the bytes from `start` on: how many this process has in memory, and how many may get large
// pages.
std::pair<std::int64_t, std::int64_t> state_of(const void* start, std::size_t size) {
  std::ifstream regions("/proc/self/smaps");
  std::int64_t resident = 0;
  std::int64_t large = 0;
  std::int64_t region_size = 0;
  bool is_inside = false;
  for (std::string line; std::getline(regions, line);) {
    const auto bytes = [&] { return 1024 * std::stoll(line.substr(line.find(':') + 1)); };
    if (line.find('-') < line.find(' ')) {
      is_inside = std::stoull(line, nullptr, 16) - reinterpret_cast<std::uintptr_t>(start) < size;
    }
    if (!is_inside) continue;
    if (line.rfind("Size:", 0) == 0) region_size = bytes();
    if (line.rfind("Rss:", 0) == 0) resident += bytes();
    if (line.rfind("VmFlags:", 0) == 0 && line.find(" hg") != std::string::npos)
      large += region_size;
  }
  return {resident, large};
}

std::int64_t private_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "RssAnon:") continue;
  std::int64_t kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

// Writes a buffer twice, as ONNX Runtime does, and lets the discarder catch up after each step.
void discard() {
  constexpr std::size_t kHead = 256U << 10U;
  constexpr std::size_t kStep = 16 * kMebibyte;
  const Mapping pages = Mapping::anonymous(8 * kStep);
  const Discarder discarder(pages, kHead);
  std::int64_t most_large = 0;
  std::int64_t followed = 0;
  for (std::size_t offset = 0; offset < 2 * pages.size(); offset += kStep) {
    std::uint8_t* const step = pages.data() + (offset % pages.size());
    std::uint8_t* const last_page = step + kStep - kLargePage;
    std::memset(step, 7, kStep);
    const auto has_followed = [&] {
      // The discarder may drop pages that it has not seen, so it finds only a writer that goes on.
      *last_page = 7;
      return state_of(pages.data(), pages.size()).first <=
                 static_cast<std::int64_t>(kHead + kLargePage) &&
             state_of(last_page, kLargePage).second > 0;
    };
    int tries = 0;
    while (!has_followed() && ++tries < 1000)
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    followed += static_cast<int>(tries < 1000);
    most_large = std::max(most_large, state_of(pages.data(), pages.size()).second);
  }
  print("followed", followed);
  print("large", most_large);
  print("head", std::count(pages.data(), pages.data() + kHead, 7));
}

// The file's first 8 MiB are a weight that runs read, and its next are a table that they do not.
void fetch(const std::string& path, bool keeps_freed_pages) {
  constexpr std::size_t kSize = 8 * kMebibyte;
  // Some systems give every mapping large pages, which would round the figures up.
  ::prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  const File file = File::open(path);
  const Mapping table = Mapping::of(file, kSize + 100, kSize, Mapping::Access::kRead);
  const Mapping weight = Mapping::of(file, 100, kSize, Mapping::Access::kRead);
  const auto model = std::make_shared<LoadedModel>();
  model->memory = std::make_unique<ModelMemory>(keeps_freed_pages);
  model->read_by_runs = {{file.status().inode, 100, kSize}};
  const AllocationScope run(*model->memory);
  const std::int64_t before = private_bytes();
  auto* const tensor = static_cast<std::uint8_t*>(AllocationScope::allocate(kSize));
  std::memset(tensor, 7, kMebibyte);

  for (PageFetcher fetcher(model); fetcher.fetch_some();) continue;

  print("weight", state_of(weight.data() - 100, kSize).first);
  print("table", state_of(table.data() - 100, kSize).first);
  print("fetched", private_bytes() - before);
  model->memory->trim();
  print("trimmed", private_bytes() - before);
  print("intact", std::count(tensor, tensor + kMebibyte, 7));
}

}  // namespace

int main(int, char** arguments) {
  const std::string what = arguments[1];
  what == "discard" ? discard() : fetch(arguments[2], what == "fetch");
}
