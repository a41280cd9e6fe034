import SwiftUI

/// An iPhone runs tests only inside an app.
@main
struct HostApp: App {
    var body: some Scene {
        WindowGroup { Text("sdkgen test") }
    }
}
