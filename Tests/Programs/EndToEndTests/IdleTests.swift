import TactusCore
import TestSupport
import Testing

/// The idle counts of the real programs. They are counts, so a busy machine does not change them.
@Suite struct IdleTests {
    private let kiosk: RunningKiosk

    init() throws {
        let directory = try TemporaryDirectory()
        kiosk = try RunningKiosk([try directory.writeTone("a.wav", seconds: 600)], in: directory)
        try #require(try waitUntil { try position > 0 })
    }

    private var position: Double { get throws { try kiosk.status["position"].double ?? 0 } }
    private var frames: Int { get throws { try #require(try kiosk.status["display"]["frames"].int) } }

    /// The voluntary context switches of every thread of the kiosk and its workers.
    private var wakeUpCount: Int {
        let threads = ProcessUsage.family(of: Int(kiosk.process.id)).flatMap { process in
            ((try? Files.list("/proc/\(process.id)/task")) ?? []).map { "/proc/\(process.id)/task" / $0 }
        }
        let lines = threads.flatMap { (Files.text($0 / "status") ?? "").split(separator: "\n") }
        return lines.filter { $0.hasPrefix("voluntary_ctxt") }.compactMap { Int($0.filter(\.isNumber)) }.reduce(0, +)
    }

    @Test(.disabled(if: Fixtures.isSanitized, "a sanitizer has a restless thread of its own"))
    func pausedItDrawsNothingAndWakesAtMostOnceASecond() throws {
        try kiosk.run("pause")
        try kiosk.run("clock", "advance", "10")
        // The first stretches may still hold the fade and the saving of the state.
        let comesToRest = try waitUntil(timeout: .seconds(90)) {
            let framesBefore = try frames
            Thread.sleep(for: .milliseconds(200))
            let wakeUpsBefore = wakeUpCount
            Thread.sleep(for: .seconds(3))
            return try wakeUpsBefore > 0 && (0...3).contains(wakeUpCount - wakeUpsBefore) && frames == framesBefore
        }
        #expect(comesToRest)
    }

    @Test func tasksStartNoThreadPool() throws {
        try kiosk.run("config", "set", "volume.max", "90")
        try kiosk.run("library", "albums")
        let threads: Path = "/proc/\(kiosk.process.id)/task"
        let names = try Files.list(threads).compactMap { Files.text(threads / $0 / "comm") }
        #expect(names.contains("settings"))
        // libdispatch names a worker after its queue, and its manager thread inherits the program's name.
        #expect(names.filter { $0 == "tactus" || $0.contains("qos") || $0.contains("Dispatch") } == ["tactus"])
    }

    @Test func playingWithTheControlsHiddenItDrawsAboutOneFrameASecond() throws {
        for _ in 0..<3 { try kiosk.run("clock", "advance", "10") }
        try #require(try kiosk.view("controls")["visible"].bool == false)
        let (start, framesBefore) = (try position, try frames)
        while try position < start + 4 { Thread.sleep(for: .milliseconds(500)) }
        let (drawn, played) = (try frames - framesBefore, try position - start)
        #expect((1...Int(played) + 3).contains(drawn))
    }
}
