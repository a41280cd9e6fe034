// Preloaded, it logs each request to provide pages ahead to the file ADVICE_LOG, as the advice's
// name and the size. With OLD_KERNEL set it refuses them, as Linux did before 5.14.

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

extern "C" __attribute__((visibility("default"))) int madvise(void* address, std::size_t size,
                                                              int advice) noexcept {
  if (advice == MADV_POPULATE_READ || advice == MADV_POPULATE_WRITE) {
    if (std::FILE* log = std::fopen(std::getenv("ADVICE_LOG"), "a")) {
      std::fprintf(log, "%s %zu\n", advice == MADV_POPULATE_READ ? "read" : "write", size);
      std::fclose(log);
    }
    if (std::getenv("OLD_KERNEL") != nullptr) {
      errno = EINVAL;
      return -1;
    }
  }
  return static_cast<int>(::syscall(SYS_madvise, address, size, advice));
}
