#include "environment.h"

#include <unistd.h>

#include <cstdlib>
#include <vector>

namespace sdkgen_core {

void set_environment_default(const std::string& name, const std::string& value) {
#ifdef __APPLE__
  // Darwin's setenv and getenv share a lock.
  ::setenv(name.c_str(), value.c_str(), 0);
#else
  // The setenv of glibc and bionic may free the array that another thread is reading. So a longer
  // copy takes its place, and neither is ever freed.
  if (std::getenv(name.c_str()) != nullptr) return;
  struct Environment {
    std::string added;
    std::vector<char*> entries;
  };
  auto* longer = new Environment{name + "=" + value, {}};
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    longer->entries.push_back(*entry);
  }
  longer->entries.insert(longer->entries.end(), {longer->added.data(), nullptr});
  __atomic_store_n(&environ, longer->entries.data(), __ATOMIC_RELEASE);
#endif
}

}  // namespace sdkgen_core
