#include "metadata.h"

#include <algorithm>
#include <cstdint>

namespace sdkgen_core {

Entries metadata_of(const OrtSession* session) {
  const auto metadata = create<OrtModelMetadata>(ort().SessionGetModelMetadata, session);
  char** keys = nullptr;
  const auto count = query<std::int64_t>(ort().ModelMetadataGetCustomMetadataMapKeys,
                                         metadata.get(), default_allocator(), &keys);
  Entries entries;
  for (std::int64_t i = 0; i < count; ++i) entries.emplace_back(take_string(keys[i]), "");
  if (keys != nullptr) ignore(ort().AllocatorFree(default_allocator(), static_cast<void*>(keys)));
  for (auto& [key, value] : entries) {
    char* text = query<char*>(ort().ModelMetadataLookupCustomMetadataMap, metadata.get(),
                              default_allocator(), key.c_str());
    // The C API cannot look up a key that holds a NUL.
    if (text != nullptr) value = take_string(text);
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

}  // namespace sdkgen_core
