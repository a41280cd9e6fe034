#import "SdkgenBridge.h"

#include <map>

#include "core/base/location.h"

using namespace sdkgen_core;
using namespace sdkgen_core::objc;

namespace {

using Opener = std::function<Content(ScopedAccess &)>;

Content at_location(std::string location) { return {LocationContent{std::move(location)}, "", ""}; }

}  // namespace

@implementation SdkgenModelSource {
  Opener _open;
  NSString *_key;
  NSDictionary<NSString *, SdkgenModelSource *> *_weights;
}

- (instancetype)initWithOpener:(Opener)open key:(NSString *)key weights:(NSDictionary *)weights {
  self = [super init];
  if (self != nil) {
    _open = std::move(open);
    _key = [key copy];
    _weights = weights;
  }
  return self;
}

+ (SdkgenModelSource *)opening:(Opener)open {
  return [[SdkgenModelSource alloc] initWithOpener:std::move(open) key:nil weights:@{}];
}

+ (SdkgenModelSource *)path:(NSString *)location {
  NSString *fixed = [location copy];
  return [self opening:[=](ScopedAccess &) { return at_location(utf8_of(fixed)); }];
}

+ (SdkgenModelSource *)url:(NSURL *)url {
  const auto open = [=](ScopedAccess &access) {
    access.start(url);
    return at_location(path_of(url));
  };
  return [self opening:open];
}

+ (SdkgenModelSource *)resource:(NSString *)name inBundle:(NSBundle *)bundle {
  NSString *fixed = [name copy];
  const auto open = [=](ScopedAccess &) {
    NSString *folder = (bundle != nil ? bundle : [NSBundle mainBundle]).resourcePath;
    const std::string path = utf8_of(folder) + "/" + utf8_of(fixed);
    if (!status_of(path)) {
      throw Error(ErrorCode::kFileNotFound,
                  "The bundle has no resource '" + path +
                      "'. Give its name with the extension, and add it to Copy Bundle Resources.");
    }
    return at_location(path);
  };
  return [self opening:open];
}

+ (SdkgenModelSource *)data:(NSData *)data {
  NSData *fixed = [data copy];
  const auto open = [=](ScopedAccess &) {
    const auto *bytes = static_cast<const std::uint8_t *>(fixed.bytes);
    return Content{MemoryContent{bytes, fixed.length, keep_alive(fixed)}, "The data", ""};
  };
  return [self opening:open];
}

+ (SdkgenModelSource *)descriptor:(int)descriptor offset:(uint64_t)offset length:(int64_t)length {
  const auto open = [=](ScopedAccess &) {
    const auto size = length < 0 ? std::nullopt : std::optional(static_cast<std::uint64_t>(length));
    return Content{DescriptorContent{File::duplicate(descriptor), offset, size}, "The descriptor",
                   ""};
  };
  return [self opening:open];
}

- (SdkgenModelSource *)withWeights:(NSString *)name from:(SdkgenModelSource *)file {
  NSMutableDictionary *more = [_weights mutableCopy];
  if (name != nil && file != nil) [more setObject:file forKey:name];
  return [[SdkgenModelSource alloc] initWithOpener:_open key:_key weights:more];
}

- (SdkgenModelSource *)withKey:(NSString *)key {
  return [[SdkgenModelSource alloc] initWithOpener:_open key:key weights:_weights];
}

- (Content)contentWithAccess:(ScopedAccess &)access {
  Content content = _open(access);
  content.key = utf8_of(_key);
  return content;
}

- (Source)coreWithAccess:(ScopedAccess &)access {
  std::map<std::string, SdkgenModelSource *> files;
  for (NSString *name in _weights) {
    files[confined_relative_path(utf8_of(name))] = [_weights objectForKey:name];
  }
  const auto open_weights = [files, &access](const std::string &name) -> std::optional<Content> {
    auto file = files.find(name);
    const bool is_table = [string_of(name) hasSuffix:@".tokenizer"];
    if (file == files.end() && is_table) file = files.find(".tokenizer");
    if (file == files.end()) return std::nullopt;
    return [file->second contentWithAccess:access];
  };
  return {[self contentWithAccess:access], open_weights};
}

@end
