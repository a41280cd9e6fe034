// Refuses writable mappings of .onnx files, as iOS may refuse large ones.

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

extern "C" __attribute__((visibility("default"))) void* mmap(void* address, size_t size, int access,
                                                             int flags, int file, off_t offset) {
  char link[64];
  char path[4096] = {};
  std::snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if ((access & PROT_WRITE) != 0 && ::readlink(link, path, sizeof path - 1) > 0 &&
      std::strstr(path, ".onnx") != nullptr) {
    errno = ENOMEM;
    return MAP_FAILED;
  }
  return reinterpret_cast<void*>(::syscall(SYS_mmap, address, size, access, flags, file, offset));
}
