import TactusCore
import TactusMedia

/// A cover provider whose requests complete only when the test calls `deliver(_:)`.
package final class ManualCoverProvider: CoverProviding {
    package private(set) var requests: [(size: PixelSize, result: Promise<Picture?>)] = []
    package private(set) var cancellationCount = 0

    package init() {}

    package func cover(for art: CoverArt, size: PixelSize) async throws -> Picture? {
        let result = Promise<Picture?>()
        requests.append((size, result))
        defer { if Task.isCancelled { cancellationCount += 1 } }
        return try await result.value
    }

    /// Completes the latest request with a cover of one colour, or with no cover if `color` is `nil`.
    package func deliver(_ color: UInt32?) async {
        await runPendingTasks()
        guard let (size, result) = requests.last else { return }
        result.resolve(
            color.flatMap { Picture(size: size, pixels: Array(repeating: $0, count: size.width * size.height)) })
        await runPendingTasks()
    }
}
