// What the class of a model that generates text is made from.

#import "SdkgenConversation.h"
#import "SdkgenTextBridge.h"

#include "core/generation/conversation.h"

NS_ASSUME_NONNULL_BEGIN

namespace sdkgen_core::objc {

class GenerationCalls : public TextCalls {
 public:
  // It copies its arguments now, so its work can run later on another thread. `close` waits only
  // for one token, whatever the timing.
  Work complete(NSString *prompt, SdkgenGenerationOptions *_Nullable options,
                SdkgenTextListener _Nullable listener, Timing) const;
  SdkgenConversation *conversation(NSString *_Nullable system,
                                   NSArray<SdkgenTurn *> *_Nullable history) const;
};

}  // namespace sdkgen_core::objc

@interface SdkgenGenerationOptions ()
- (sdkgen_core::GenerationOptions)core;
@end

NS_ASSUME_NONNULL_END
