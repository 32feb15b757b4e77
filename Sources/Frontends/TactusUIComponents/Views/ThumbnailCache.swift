import TactusCore
import TactusGraphics
import TactusMedia

/// A cache of recently rendered cover thumbnails, so that scrolling back shows no placeholders.
@MainActor
public final class ThumbnailCache {
    /// The cache key: a cover at one size and corner shape.
    package struct Request: Hashable {
        package let subject: CoverSubject
        package let size: PixelSize
        package let shape: Shape

        var sourceSize: PixelSize { subject.sourceSize(for: size) }
    }

    package let covers: any CoverProviding
    private let renderQueue: RenderQueue
    private var cache = ThumbnailCache.emptyCache

    package init(covers: any CoverProviding, renderQueue: RenderQueue) {
        self.covers = covers
        self.renderQueue = renderQueue
    }

    /// Returns the cached thumbnail, and marks it as recently used.
    func cachedImage(for request: Request) -> Surface? {
        cache[request].map { image in cache.value(for: request) { image } }
    }

    /// Scales and clips `source` on the render queue, and caches the result.
    /// This is not `async`, because a screenshot finishes all render jobs synchronously.
    /// - Returns: The render job, which is cancelled when it is released.
    func render(_ source: CoverImage, for request: Request, completion: @escaping (Surface) -> Void) -> Subscription? {
        let fit: @Sendable (Rasterizer) -> Surface = { [size = request.size, shape = request.shape] in
            $0.fit(source.render(), to: size, shape: shape)
        }
        return renderQueue.run(fit) { [self] image in completion(cache.value(for: request) { image }) }
    }

    package func removeAll() { cache = Self.emptyCache }

    private static var emptyCache: RecentCache<Request, Surface> { RecentCache(budget: 6 << 20) { $0.byteCount } }
}
