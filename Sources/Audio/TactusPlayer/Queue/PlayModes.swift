import TactusPlayerAPI

/// The repeat, single and consume modes, as in MPD. The property names are keys in `player.json`.
struct PlayModes: Equatable, Codable, Sendable {
    var repeats = false
    var single = SingleMode.off
    var consumes = false

    var repeatMode: RepeatMode {
        get { !repeats ? .off : single == .off ? .all : .one }
        set {
            repeats = newValue != .off
            single = newValue == .one ? .on : .off
        }
    }
}
