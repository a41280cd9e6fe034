// A stand-in for XCTest. On GNUstep, ARC code can subclass only NSObject.

#import <Foundation/Foundation.h>

#include <cstdlib>

#define XCTestCase NSObject
#define XCTFail(...) (NSLog(__VA_ARGS__), std::exit(65))
