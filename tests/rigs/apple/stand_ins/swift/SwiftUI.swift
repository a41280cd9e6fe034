// A stand-in for as much of SwiftUI as the example and the test host use.

@_exported import Foundation

@MainActor public protocol View {
    associatedtype Body: View
    @ViewBuilder var body: Body { get }
}

@MainActor public protocol Scene {}

@MainActor public protocol App {
    associatedtype Body: Scene
    var body: Body { get }
    init()
}

extension App {
    public static func main() {}
}

extension View {
    public func task(@_inheritActorContext _: @escaping @Sendable () async -> Void) -> some View {
        self
    }
}

@MainActor @resultBuilder public enum ViewBuilder {
    public static func buildBlock(_: any View...) -> Text { fatalError() }
}

public struct Text: View {
    public init(_: String) {}
    public var body: Text { self }
}

public struct List: View {
    public init(@ViewBuilder content _: () -> some View) {}
    public var body: Text { Text("") }
}

public struct Section: View {
    public init(_: String, @ViewBuilder content _: () -> some View) {}
    public var body: Text { Text("") }
}

public struct WindowGroup: Scene {
    public init(@ViewBuilder content _: () -> some View) {}
}

@propertyWrapper public struct State<Value> {
    public init(wrappedValue _: Value) {}
    public var wrappedValue: Value {
        get { fatalError() }
        nonmutating set {}
    }
}
