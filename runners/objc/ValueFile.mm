#import "ValueFile.h"

#include <fstream>

namespace runner {
namespace {

constexpr std::int32_t kAbsent = 0;
constexpr std::int32_t kSequence = -1;
constexpr std::int32_t kMap = -2;

std::int32_t read_int(std::istream &in) {
  std::uint32_t big_endian = 0;
  in.read(reinterpret_cast<char *>(&big_endian), sizeof big_endian);
  return static_cast<std::int32_t>(__builtin_bswap32(big_endian));
}

std::int64_t read_long(std::istream &in) {
  const std::int64_t high = read_int(in);
  return high * (std::int64_t{1} << 32) + static_cast<std::uint32_t>(read_int(in));
}

void write_int(std::ostream &out, std::int64_t number) {
  const std::uint32_t big_endian = __builtin_bswap32(static_cast<std::uint32_t>(number));
  out.write(reinterpret_cast<const char *>(&big_endian), sizeof big_endian);
}

SdkgenTensor *read_tensor(std::istream &in, std::int32_t type) {
  NSMutableArray<NSNumber *> *shape = [NSMutableArray array];
  std::int64_t count = 1;
  for (std::int32_t axes = read_int(in); axes > 0; --axes) {
    [shape addObject:@(read_long(in))];
    count *= shape.lastObject.longLongValue;
  }
  if (type != SdkgenElementTypeString) {
    SdkgenNumericTensor *tensor = checked([&](NSError **error) {
      return [static_cast<SdkgenNumericTensor *>([tensor_class(type) alloc]) initWithShape:shape
                                                                                     error:error];
    });
    in.read(static_cast<char *>(tensor.borrowedBytes),
            static_cast<std::streamsize>(tensor.data.length));
    return tensor;
  }
  NSMutableArray<NSString *> *strings = [NSMutableArray array];
  for (; count > 0; --count) {
    // After a space, because Foundation drops a leading U+FEFF.
    const std::int32_t size = read_int(in);
    std::string utf8(static_cast<std::size_t>(size) + 1, ' ');
    in.read(utf8.data() + 1, size);
    NSString *spaced = [[NSString alloc] initWithBytes:utf8.data()
                                                length:utf8.size()
                                              encoding:NSUTF8StringEncoding];
    [strings addObject:[spaced substringFromIndex:1]];
  }
  return checked([&](NSError **error) {
    return [[SdkgenStringTensor alloc] initWithStrings:strings shape:shape error:error];
  });
}

NSArray *objects_of(SdkgenTensor *tensor) {
  const SdkgenElementType type = tensor.elementType;
  if (type == SdkgenElementTypeString) return static_cast<SdkgenStringTensor *>(tensor).strings;
  const void *bytes = static_cast<SdkgenNumericTensor *>(tensor).borrowedBytes;
  NSMutableArray *numbers = [NSMutableArray array];
  for (NSInteger i = 0; i < tensor.count; ++i) {
    [numbers addObject:type == SdkgenElementTypeInt64 ? @(static_cast<const long long *>(bytes)[i])
                       : type == SdkgenElementTypeFloat32
                           ? @(static_cast<const float *>(bytes)[i])
                           : @(static_cast<const double *>(bytes)[i])];
  }
  return numbers;
}

Values read_list(std::istream &in);

id read_value(std::istream &in) {
  const std::int32_t tag = read_int(in);
  if (tag == kAbsent) return nil;
  if (tag == kSequence) {
    const auto type = static_cast<SdkgenElementType>(read_int(in));
    const Values items = read_list(in);
    return checked([&](NSError **error) {
      return items.empty()
                 ? [[SdkgenValueSequence alloc] initWithElementType:type error:error]
                 : [[SdkgenValueSequence alloc] initWithElements:array_of(items, 0, items.size())
                                                           error:error];
    });
  }
  if (tag != kMap) return read_tensor(in, tag);
  SdkgenTensor *keys = read_value(in);
  SdkgenTensor *items = read_value(in);
  NSDictionary *entries = [NSDictionary dictionaryWithObjects:objects_of(items)
                                                      forKeys:objects_of(keys)];
  return checked([&](NSError **error) {
    return [[SdkgenValueMap alloc] initWithDictionary:entries
                                              keyType:keys.elementType
                                            valueType:items.elementType
                                                error:error];
  });
}

Values read_list(std::istream &in) {
  Values values;
  for (std::int32_t left = read_int(in); left > 0; --left) values.push_back(read_value(in));
  return values;
}

void write_data(std::ostream &out, NSData *data) {
  out.write(static_cast<const char *>(data.bytes), static_cast<std::streamsize>(data.length));
}

void write_tensor(std::ostream &out, SdkgenTensor *tensor) {
  write_int(out, tensor.elementType);
  write_int(out, static_cast<std::int64_t>(tensor.shape.count));
  for (NSNumber *size in tensor.shape) {
    write_int(out, size.longLongValue >> 32);
    write_int(out, size.longLongValue);
  }
  if (tensor.elementType != SdkgenElementTypeString) {
    write_data(out, static_cast<SdkgenNumericTensor *>(tensor).data);
    return;
  }
  for (NSString *string in objects_of(tensor)) {
    NSData *utf8 = [string dataUsingEncoding:NSUTF8StringEncoding];
    write_int(out, static_cast<std::int64_t>(utf8.length));
    write_data(out, utf8);
  }
}

void write_value(std::ostream &out, id value) {
  if (value == nil) {
    write_int(out, kAbsent);
  } else if ([value isKindOfClass:[SdkgenValueSequence class]]) {
    SdkgenValueSequence *sequence = value;
    write_int(out, kSequence);
    write_int(out, kAbsent);
    write_int(out, sequence.count);
    for (NSInteger i = 0; i < sequence.count; ++i) {
      write_value(
          out, checked([&](NSError **error) { return [sequence elementAtIndex:i error:error]; }));
    }
  } else if ([value isKindOfClass:[SdkgenValueMap class]]) {
    write_int(out, kMap);
    write_value(out, checked([&](NSError **error) { return [value keysWithError:error]; }));
    write_value(out, checked([&](NSError **error) { return [value valuesWithError:error]; }));
  } else {
    write_tensor(out, value);
  }
}

}  // namespace

Values read_values(const std::string &path) {
  std::ifstream in;
  in.exceptions(std::ios::failbit);
  in.open(path, std::ios::binary);
  return read_list(in);
}

void append_values(const std::string &path, const Values &values) {
  std::ofstream out;
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out.open(path, std::ios::binary | std::ios::app);
  write_int(out, static_cast<std::int64_t>(values.size()));
  for (id value : values) write_value(out, value);
  out.close();
}

}  // namespace runner
