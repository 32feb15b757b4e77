import TactusCommandLine
import TactusCore

/// The `bench` command, which times each `BenchScene` on several display sizes.
@MainActor
package enum BenchCommand {
    package static let spec = CommandSpec(
        "bench", "[SCENE…]", summary: "Time the screens' frames on this machine, with no display",
        details: """
            A frame's cost is the UI thread's CPU time from the change to the scan-out buffer. It is given in copies: \
            the time that copying one whole frame takes in the same run. "All threads" is the mean for a frame, with \
            the cover worker. "Not ready" is the share of frames in which a row or a cover had yet to come. \
            Scenes: \(sceneNames.joined(separator: ", ")).
            """, options: [only, covers, .json], examples: ["bench", "bench scroll --json"], completions: sceneNames,
        run: run
    )

    private static let only = Option("--panel", value: "NAME", help: "Only 800x480, 1920x1080 or 720x1280@90")
    private static let covers = Option("--covers", value: "DIR", help: "Use the pictures in this folder as covers")
    private static let sceneNames = BenchScene.all.map(\.name)

    private static let setups: [(name: String, panel: Panel, rotation: Rotation)] = [
        ("800x480", KnownPanel.all[0].panel, .none),
        (
            "1920x1080",
            Panel(pixels: PixelSize(width: 1920, height: 1080), millimetres: Size(width: 344, height: 194)), .none
        ),
        ("720x1280@90", KnownPanel.all[1].panel, .quarter),
    ]

    private typealias Column = (key: String, title: String, value: @MainActor (FrameTimer, _ copy: Double) -> Double)

    private static let columns: [Column] = [
        ("frames", "Median", { $0.times.percentile(50) / $1 }),
        ("p99", "99%", { $0.times.percentile(99) / $1 }),
        ("worst", "Worst", { $0.times.percentile(100) / $1 }),
        ("median_ms", "Median, ms", { timer, _ in 1000 * timer.times.percentile(50) }),
        ("p99_ms", "99%, ms", { timer, _ in 1000 * timer.times.percentile(99) }),
        ("worst_ms", "Worst, ms", { timer, _ in 1000 * timer.times.percentile(100) }),
        ("all_threads_ms", "All threads, ms", { timer, _ in 1000 * timer.totalTime / Double(timer.times.count) }),
        ("not_ready", "Not ready, %", { timer, _ in 100 * Double(timer.unreadyCount) / Double(timer.times.count) }),
    ]

    private static func run(_ call: Invocation) throws {
        if let unknown = call.texts.first(where: { !sceneNames.contains($0) }) {
            throw TactusError.usage("there is no scene '\(unknown)'. Scenes: \(sceneNames.joined(separator: ", ")).")
        }
        let panels = setups.filter { call[only] == nil || call[only] == Path($0.name) }
        guard !panels.isEmpty else {
            throw TactusError.usage("the panels are \(setups.map(\.name).joined(separator: ", ")).")
        }
        let scratch = try Files.createTemporaryDirectory(
            (CurrentProcess.environment("TMPDIR") ?? "/tmp") / "tactus-bench-")
        defer { try? Files.removeTree(scratch) }
        let albums = try BenchCovers.makeAlbums(in: scratch, withPicturesIn: call[covers])

        var figures: [String: [String: [String: Double]]] = [:]
        var rows = [["Panel", "Scene"] + columns.map(\.title)]
        for (name, panel, rotation) in panels {
            for scene in BenchScene.all where call.texts.isEmpty || call.texts.contains(scene.name) {
                let timer = try FrameTimer(panel: panel, rotation: rotation, albums: albums)
                scene.play(timer, timer.fixture)
                if timer.covers.hasFailed {
                    throw TactusError("a cover could not be decoded. Each must be a JPEG or PNG file")
                }
                // The baseline is measured again for each scene, since the CPU's speed drifts.
                let copy = FrameTimer.copyTime(of: panel.pixels)
                let values = columns.map { ($0.value(timer, copy) * 100).rounded() / 100 }
                for (column, value) in zip(columns, values) {
                    figures[column.key, default: [:]][name, default: [:]][scene.name] = value
                }
                rows.append([name, scene.name] + values.map { $0.formatted(decimals: 2) })
            }
        }
        let json = JSON.object(figures.mapValues { .object($0.mapValues { .object($0.mapValues(JSON.number)) }) })
        call.report(json) { _ in Terminal.columns(rows) }
    }
}
