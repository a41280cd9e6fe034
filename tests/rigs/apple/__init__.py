"""Swift and iOS objects, with stand-ins for Xcode and CocoaPods."""
