// What the class of a model that takes text is made from.

#import "SdkgenTaskBridge.h"
#import "SdkgenTokenizer.h"

#include <algorithm>

#include "core/text/text_task.h"

NS_ASSUME_NONNULL_BEGIN

namespace sdkgen_core::objc {

// Each copies its arguments now, so its work can run later on another thread.
class TextCalls : public TaskHolder<TextTask> {
 public:
  SdkgenTokenizer *tokenizer() const;
  Work embed(NSString *text, SdkgenRunOptions *_Nullable options, Timing timing) const;
  Work embed_all(NSArray<NSString *> *texts, SdkgenRunOptions *_Nullable options,
                 Timing timing) const;
  Work classify(NSString *text, NSString *_Nullable pair, NSInteger count,
                SdkgenRunOptions *_Nullable options, Timing timing) const;
};

// Both refuse nil, which would otherwise pass for an empty text.
std::string text_of(NSString *_Nullable text);
std::vector<std::string> texts_of(NSArray<NSString *> *_Nullable texts);

template <typename Number>
id tensor_of(ElementType type, const Shape &shape, const std::vector<Number> &numbers) {
  ValuePtr tensor = Value::allocate(type, shape, false);
  std::copy(numbers.begin(), numbers.end(), reinterpret_cast<Number *>(tensor->writable_bytes()));
  return wrap(std::move(tensor));
}

}  // namespace sdkgen_core::objc

@interface SdkgenTokenizer ()
- (instancetype)initWithTask:(std::shared_ptr<const sdkgen_core::TextTask>)task;
@end

NS_ASSUME_NONNULL_END
