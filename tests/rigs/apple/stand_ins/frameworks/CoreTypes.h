// A stand-in for the types of Core Foundation and Mac OS that the other stand-ins are made of.

#import <Foundation/Foundation.h>
#include <stddef.h>

#define CF_BRIDGED_TYPE(type) __attribute__((objc_bridge(type)))
#define CF_ENUM(type, name)                                        \
  enum __attribute__((enum_extensibility(open))) name : type name; \
  enum name : type

typedef const CF_BRIDGED_TYPE(id) void *CFTypeRef;
typedef const struct CF_BRIDGED_TYPE(NSString) __CFString *CFStringRef;
typedef const struct CF_BRIDGED_TYPE(NSDictionary) __CFDictionary *CFDictionaryRef;
typedef const struct CF_BRIDGED_TYPE(NSData) __CFData *CFDataRef;
typedef const struct CF_BRIDGED_TYPE(NSURL) __CFURL *CFURLRef;
typedef unsigned int OSType;

// Both crash on NULL.
CFTypeRef CFRetain(CFTypeRef object);
void CFRelease(CFTypeRef object);
