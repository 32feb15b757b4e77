import TactusCore

/// A producer of audio, such as the queue or a receiver. The player activates one source at a time on its output.
///
/// The samples do not pass through this interface, but through the `AudioInput` that the source was created with.
@MainActor package protocol AudioSource: AnyObject {
    var nowPlaying: NowPlaying { get }
    /// Emits whenever `nowPlaying` changes, other than by the passage of time.
    var changes: Signal<Void> { get }

    /// Runs `command`. A source receives `pause` just before another becomes active, and should keep its position.
    func perform(_ command: TransportCommand) throws(PlayerError)
}

/// The id, title and icon of an `AudioSource`, which front ends display.
package struct SourceDescriptor: Hashable, Sendable {
    package static let queue = SourceDescriptor(id: "queue", title: "queue", iconName: nil, isReceiver: false)
    package static let tone = SourceDescriptor(id: "tone", title: "tone", iconName: nil, isReceiver: false)

    /// The value of `source` in `tactus status`.
    package let id: String
    package let title: String
    /// The name of the source's icon. A screen that has no such icon shows a generic one.
    package let iconName: String?
    /// Whether the audio comes from another device.
    package let isReceiver: Bool

}

extension SourceDescriptor {
    package init(receiverID: String, title: String, iconName: String? = nil) {
        self.init(id: receiverID, title: title, iconName: iconName, isReceiver: true)
    }

}
