import CEvdev

/// A key on a keyboard, a remote control or a button board, or one step of a knob.
public enum Key: String, CaseIterable, Sendable {
    /// The keys that control playback.
    case playPause, play, pause, stop, next, previous, fastForward, rewind
    /// The volume keys. A clockwise knob step is `volumeUp`.
    case volumeUp, volumeDown, mute
    /// The navigation keys and the power key.
    case up, down, left, right, select, back, power

    private static let codes: [Key: [Int32]] = [
        .playPause: [KEY_PLAYPAUSE, KEY_SPACE], .play: [KEY_PLAY, KEY_PLAYCD], .pause: [KEY_PAUSE, KEY_PAUSECD],
        .stop: [KEY_STOP, KEY_STOPCD], .next: [KEY_NEXTSONG, KEY_NEXT], .previous: [KEY_PREVIOUSSONG, KEY_PREVIOUS],
        .fastForward: [KEY_FASTFORWARD, KEY_FORWARD], .rewind: [KEY_REWIND],
        .volumeUp: [KEY_VOLUMEUP], .volumeDown: [KEY_VOLUMEDOWN], .mute: [KEY_MUTE],
        .up: [KEY_UP], .down: [KEY_DOWN], .left: [KEY_LEFT], .right: [KEY_RIGHT],
        .select: [KEY_ENTER, KEY_KPENTER, KEY_OK, KEY_SELECT], .back: [KEY_BACK, KEY_ESC, KEY_EXIT],
        .power: [KEY_POWER, KEY_POWER2, KEY_SLEEP],
    ]

    package init?(code: Int) {
        guard let key = Self.codes.first(where: { $0.value.contains { $0 == code } })?.key else { return nil }
        self = key
    }

    /// Whether the key auto-repeats while it is held.
    var repeats: Bool { [.volumeUp, .volumeDown, .fastForward, .rewind, .up, .down, .left, .right].contains(self) }
}
