import TactusCore

/// A fuzz target, which feeds bytes to one part of the product. No input may make it trap, hang, or violate an
/// invariant that the target checks.
@MainActor protocol FuzzTarget {
    /// - Parameter directory: An empty directory, and the only one that the target may write to.
    init(directory: Path) throws

    /// Well-formed inputs for the fuzzer to start from. Between them they hold every keyword, which it cannot guess.
    var seeds: [[UInt8]] { get }

    /// Returns whether the input was valid. Throws if an invariant is violated.
    func run(_ input: [UInt8]) async throws -> Bool
}

var fuzzTargets: [String: any FuzzTarget.Type] {
    [
        "config": ConfigTarget.self, "playlist": PlaylistTarget.self, "cue": CueTarget.self,
        "lyrics": LyricsTarget.self, "feed": FeedTarget.self,
        "captions": CaptionsTarget.self, "equaliser": EqualiserTarget.self, "airplay": AirPlayTarget.self,
        "control": ControlTarget.self, "json": JSONTarget.self, "mpd": MPDTarget.self,
        "playback-worker": PlaybackWorkerTarget.self, "library-worker": LibraryWorkerTarget.self,
        "cover-worker": CoverWorkerTarget.self, "probe-worker": ProbeWorkerTarget.self,
        "state": StateTarget.self, "media": MediaTarget.self, "tags": TagsTarget.self, "touch": TouchTarget.self,
    ]
}

func require(_ holds: Bool, _ rule: @autoclosure () -> String) throws {
    guard holds else { throw TactusError("broken rule: \(rule())") }
}

func requireEqual<Value: Equatable>(_ read: Value, as written: Value) throws {
    try require(read == written, "\(String(reflecting: written)) was read back as \(String(reflecting: read))")
}

extension String {
    var bytes: [UInt8] { Array(utf8) }
}

extension [UInt8] {
    var lines: [[UInt8]] { split(separator: 0x0A).map(Array.init) }
    var text: String { String(decoding: self, as: UTF8.self) }
}
