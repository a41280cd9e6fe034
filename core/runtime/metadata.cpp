#include "metadata.h"

#include <cstdint>
#include <map>

namespace sdkgen_core {

Entries metadata_of(const OrtSession* session) {
  const auto metadata = create<OrtModelMetadata>(ort().SessionGetModelMetadata, session);
  char** keys = nullptr;
  const auto count = query<std::int64_t>(ort().ModelMetadataGetCustomMetadataMapKeys,
                                         metadata.get(), default_allocator(), &keys);
  // Sorting a list instead would add 9 KiB of code to every SDK.
  std::map<std::string, std::string> entries;
  for (std::int64_t i = 0; i < count; ++i) entries.try_emplace(take_string(keys[i]));
  if (keys != nullptr) ignore(ort().AllocatorFree(default_allocator(), static_cast<void*>(keys)));
  for (auto& [key, value] : entries) {
    char* text = query<char*>(ort().ModelMetadataLookupCustomMetadataMap, metadata.get(),
                              default_allocator(), key.c_str());
    // The C API cannot look up a key that holds a NUL.
    if (text != nullptr) value = take_string(text);
  }
  return {entries.begin(), entries.end()};
}

}  // namespace sdkgen_core
