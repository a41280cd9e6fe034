#import <Foundation/Foundation.h>

#import "SdkgenModel.h"

NS_ASSUME_NONNULL_BEGIN

/// One answer of a classifier. Swift nests it in `Model`, because SwiftUI has a `Label` too.
NS_SWIFT_NAME(Model.Label)
NS_SWIFT_SENDABLE
@interface SdkgenLabel : NSObject
- (instancetype)init NS_UNAVAILABLE;
+ (instancetype)new NS_UNAVAILABLE;
/// The index in digits if the model's labels have no names.
@property(nonatomic, readonly) NSString *name;
/// Higher is likelier. It lies between 0 and 1 unless the project asks for raw scores.
@property(nonatomic, readonly) float score;
/// The label's position in the model's output.
@property(nonatomic, readonly) NSInteger index;
@end

NS_ASSUME_NONNULL_END
