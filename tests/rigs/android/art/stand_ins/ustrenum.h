// Stands in for a private header of ICU, which libicu-dev leaves out.
#pragma once

#include <unicode/strenum.h>
#include <unicode/uenum.h>

namespace U_ICU_NAMESPACE {
// Keeps the class apart from ICU's own of this name.
inline namespace stand_in {

class UStringEnumeration : public StringEnumeration {
 public:
  explicit UStringEnumeration(UEnumeration* owned) : items_(owned) {}
  ~UStringEnumeration() override { uenum_close(items_); }

  int32_t count(UErrorCode& status) const override { return uenum_count(items_, &status); }
  void reset(UErrorCode& status) override { uenum_reset(items_, &status); }

  const UnicodeString* snext(UErrorCode& status) override {
    int32_t length = 0;
    const UChar* text = uenum_unext(items_, &length, &status);
    return text && U_SUCCESS(status) ? &unistr.setTo(text, length) : nullptr;
  }

 private:
  UEnumeration* items_;
};

}  // namespace stand_in
}  // namespace U_ICU_NAMESPACE
