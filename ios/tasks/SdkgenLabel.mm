#import "SdkgenTaskBridge.h"

@implementation SdkgenLabel

- (instancetype)initWithCore:(const sdkgen_core::Label &)label {
  self = [super init];
  if (self == nil) return nil;
  _name = sdkgen_core::objc::string_of(label.name);
  _score = label.score;
  _index = static_cast<NSInteger>(label.index);
  return self;
}

- (BOOL)isEqual:(id)object {
  if (![object isKindOfClass:[SdkgenLabel class]]) return NO;
  SdkgenLabel *other = object;
  return _index == other->_index && _score == other->_score && [_name isEqual:other->_name];
}

- (NSUInteger)hash {
  return _name.hash ^ static_cast<NSUInteger>(_index);
}

- (NSString *)description {
  return [NSString stringWithFormat:@"%@ (%.3f)", _name, static_cast<double>(_score)];
}

@end

namespace sdkgen_core::objc {

NSArray<SdkgenLabel *> *labels_of(const std::vector<Label> &labels) {
  NSMutableArray<SdkgenLabel *> *objects = [NSMutableArray arrayWithCapacity:labels.size()];
  for (const Label &label : labels) [objects addObject:[[SdkgenLabel alloc] initWithCore:label]];
  return objects;
}

}  // namespace sdkgen_core::objc
