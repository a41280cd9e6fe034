#include "heap.h"

#ifdef __APPLE__
#include <malloc/malloc.h>
#else
#include <dlfcn.h>
#include <malloc.h>
#endif

namespace sdkgen_core {

void trim_heap() {
#if defined(__APPLE__)
  ::malloc_zone_pressure_relief(nullptr, 0);
#elif defined(__GLIBC__)
  ::malloc_trim(0);
#elif defined(M_PURGE)
  // Android has mallopt from API level 26, and acts on M_PURGE from 28.
  static const auto tune = reinterpret_cast<int (*)(int, int)>(::dlsym(RTLD_DEFAULT, "mallopt"));
  if (tune != nullptr) tune(M_PURGE, 0);
#endif
}

}  // namespace sdkgen_core
