import Glibc
import TactusCore
import TactusDisplay
import TactusGraphics
import TactusPreviews

/// A harness that measures the CPU time of each frame, from a state change to its pixels in a scan-out buffer.
///
/// It uses the real render thread and cover worker, and waits up to `frameTime` of real time for their results. It is
/// synchronous, so a timed frame includes the screens' own tasks but no suspension of the benchmark.
@MainActor
final class FrameTimer {
    static let frameTime = 1.0 / 60

    let fixture: ScreenFixture
    let covers: BenchCovers
    /// The UI thread's CPU seconds for each frame, including the handling of background results before the next.
    private(set) var times: [Double] = []
    /// The total CPU seconds of all timed frames, summed over every thread and the cover worker.
    private(set) var totalTime = 0.0
    /// The number of frames that showed a placeholder for a row or a cover.
    private(set) var unreadyCount = 0

    private let display: MemoryDisplay
    private let rotation: Rotation
    private let loop: EventLoop
    private let mainQueueWatch: Subscription?

    /// - Parameter panel: The display before `rotation` is applied.
    init(panel: Panel, rotation: Rotation, albums: [Path]) throws {
        loop = try EventLoop()
        mainQueueWatch = loop.watchMainQueue()
        covers = BenchCovers(albums: albums, loop: loop)
        fixture = ScreenFixture(panel: panel.upright(at: rotation), covers: covers)
        fixture.window.renderQueue.isInBackground = true
        fixture.provider.nameGenerator = BenchNames.name
        display = MemoryDisplay(DisplayOutput(node: "memory", driver: "memory", pixels: panel.pixels))
        self.rotation = rotation
    }

    /// Advances the clock by `seconds`, waits for all background work, and presents a frame, without timing any of it.
    func settle(after seconds: Double = 0) {
        prepare { [fixture] in await fixture.advance(seconds) }
        repeat {
            loop.run { !isBusy }
            advance(0)
            present()
        } while isBusy
    }

    /// Runs an asynchronous step of the fixture to its end, without timing it.
    func prepare(_ step: @escaping @MainActor () async -> Void) { try? loop.runUntilComplete(step) }

    /// Lays out the window, advances the clock by `seconds`, and runs the tasks that have become ready.
    func advance(_ seconds: Double) {
        fixture.window.settle()
        runReadyTasks()
        fixture.clock.advance(by: Duration(clampingSeconds: seconds))
        runReadyTasks()
    }

    private func runReadyTasks() { while loop.runOnce() {} }

    /// Times one frame, from the start of `change`.
    func frame(after change: () -> Void) {
        let due = loop.now + .seconds(Self.frameTime)
        let before = timeOfAllThreads
        var time = Self.cpuTime {
            change()
            runReadyTasks()
            present()
        }
        let counting = Self.cpuTime { if fixture.window.showsPlaceholders { unreadyCount += 1 } }
        if isBusy { time += Self.cpuTime { loop.run(timeout: max(due - loop.now, .milliseconds(1))) { !isBusy } } }
        times.append(time)
        totalTime += timeOfAllThreads - before - counting
    }

    /// Times `count` frames in which only the clock advances.
    func frames(_ count: Int) { for _ in 0..<count { frame { advance(Self.frameTime) } } }

    var isBusy: Bool { fixture.window.renderQueue.isBusy || covers.worker.isBusy }

    private var timeOfAllThreads: Double {
        var worker = clockid_t()
        let hasWorker = covers.worker.workerID.map { clock_getcpuclockid($0, &worker) == 0 } ?? false
        return Self.seconds(on: CLOCK_PROCESS_CPUTIME_ID) + (hasWorker ? Self.seconds(on: worker) : 0)
    }

    private func present() {
        let damage = fixture.window.render()
        display.present(Frame(fixture.window.pixels, rotation: rotation), damage: damage)
    }

    /// Returns the benchmark's baseline: the median CPU seconds to `memcpy` one 32-bit frame of `size`.
    static func copyTime(of size: PixelSize) -> Double {
        let source = Surface(size: size, format: .opaque)
        let target = Surface(size: size, format: .opaque)
        // Memory that was never written is one shared page of zeros, and would copy too quickly.
        memset(source.pixels.base, 1, source.byteCount)
        let times = (0..<60).map { _ in cpuTime { memcpy(target.pixels.base, source.pixels.base, source.byteCount) } }
        return withExtendedLifetime((source, target)) { times.percentile(50) }
    }

    private static func cpuTime(of work: () -> Void) -> Double {
        let start = seconds(on: CLOCK_THREAD_CPUTIME_ID)
        work()
        return seconds(on: CLOCK_THREAD_CPUTIME_ID) - start
    }

    private static func seconds(on clock: clockid_t) -> Double {
        var time = timespec()
        clock_gettime(clock, &time)
        return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
    }
}

extension [Double] {
    func percentile(_ rank: Int) -> Double { isEmpty ? .nan : sorted()[Swift.min(count - 1, count * rank / 100)] }
}
