import Synchronization
import TactusCore

/// A queue for slow drawing, such as shaping text and scaling covers, whose thread keeps that work out of frames.
///
/// Surfaces and text blocks are not thread-safe, so a job must return only what it created, and retain none of it.
@MainActor
package final class RenderQueue {
    private struct Job {
        let token: Token
        /// Does the work and delivers its result on the calling thread.
        let runNow: (Rasterizer) -> Void
        /// Delivers a result that the render thread produced.
        let deliver: (Any) -> Void
    }

    /// The identity of a job, and the flag that tells the render thread to skip it.
    private final class Token: Sendable { let isCancelled = Atomic(false) }

    /// The render thread's rasterizer. No other thread accesses it.
    private final class RasterizerCache: @unchecked Sendable {
        private var cached: Rasterizer?

        func rasterizer(pixelsPerPoint: Size, language: String?) -> Rasterizer {
            let rasterizer =
                cached.flatMap { $0.pixelsPerPoint == pixelsPerPoint && $0.language == language ? $0 : nil }
                ?? Rasterizer(pixelsPerPoint: pixelsPerPoint, language: language, keepsText: false)
            cached = rasterizer
            return rasterizer
        }
    }

    private struct Transfer: @unchecked Sendable { let value: Any }

    /// Whether jobs run on the render thread. Otherwise they are synchronous, so test frames are deterministic.
    package var isInBackground = false
    /// The rasterizer of the UI thread.
    package var rasterizer: Rasterizer

    private let rasterizerCache = RasterizerCache()
    private let queue = BackgroundQueue(name: "render")
    private var pendingJobs: [Job] = []

    package init(rasterizer: Rasterizer) { self.rasterizer = rasterizer }

    package var isBusy: Bool { !pendingJobs.isEmpty }

    /// Runs `work` and passes its result to `completion`. Dropping the subscription cancels the job.
    ///
    /// This is not `async`, because a frame on a manual clock and a screenshot need the result synchronously.
    package func run<Value>(
        _ work: @escaping @Sendable (Rasterizer) -> Value, then completion: @escaping (Value) -> Void
    ) -> Subscription? {
        guard isInBackground else {
            completion(work(rasterizer))
            return nil
        }
        let token = Token()
        pendingJobs.append(
            Job(token: token, runNow: { completion(work($0)) }, deliver: { ($0 as? [Value])?.forEach(completion) }))
        queue.enqueue {
            [weak self, rasterizerCache, density = rasterizer.pixelsPerPoint, language = rasterizer.language] in
            guard !token.isCancelled.load(ordering: .relaxed) else { return }
            let result = Transfer(value: [work(rasterizerCache.rasterizer(pixelsPerPoint: density, language: language))]
            )
            Task { @MainActor [weak self] in self?.removeJob(token)?.deliver(result.value) }
        }
        return Subscription { [weak self] in _ = self?.removeJob(token) }
    }

    /// Runs every pending job on the calling thread, for a screenshot. Returns whether there was any.
    package func finish() -> Bool {
        let wasBusy = isBusy
        while let token = pendingJobs.first?.token { removeJob(token)?.runNow(rasterizer) }
        return wasBusy
    }

    /// Removes and returns the job with `token`, if it is still pending.
    private func removeJob(_ token: Token) -> Job? {
        token.isCancelled.store(true, ordering: .relaxed)
        return pendingJobs.firstIndex { $0.token === token }.map { pendingJobs.remove(at: $0) }
    }
}
