import TactusCore
import TactusGraphics
import TestSupport
import Testing

@MainActor
@Suite struct RenderQueueTests {
    let loop: EventLoop
    let queue = RenderQueue(rasterizer: Rasterizer(pixelsPerPoint: Size(width: 1, height: 1)))

    init() throws {
        loop = try EventLoop()
        queue.isInBackground = true
    }

    @Test func resultsComeLaterAndInOrderExceptThoseCancelled() async throws {
        var results: [Int] = []
        let jobs = (0..<4).map { number in queue.run({ _ in number }, then: { results.append($0) }) }
        jobs[2]?.cancel()
        #expect(results.isEmpty)
        try await loop.waitUntil { !queue.isBusy }
        withExtendedLifetime(jobs) {}
        #expect(results == [0, 1, 3])
    }

    @Test func aJobThatIsFinishedEarlyCompletesOnce() async throws {
        var results: [Int] = []
        let first = queue.run({ _ in 1 }, then: { results.append($0) })
        #expect(queue.finish() && results == [1] && !queue.finish())
        let second = queue.run({ _ in 2 }, then: { results.append($0) })
        try await loop.waitUntil { !queue.isBusy }
        withExtendedLifetime((first, second)) {}
        #expect(results == [1, 2])
    }
}
