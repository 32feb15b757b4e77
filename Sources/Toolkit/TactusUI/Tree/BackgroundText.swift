import TactusCore
import TactusGraphics

/// A view's cache of text that is shaped on the render thread. Until the text is ready, the view shows its previous
/// drawing.
@MainActor
final class BackgroundText {
    private unowned let view: View
    private var shapedBlocks: [TextRequest: TextBlock] = [:]
    /// The text that the current drawing requested and that is not shaped yet.
    private var missing: [TextRequest] = []
    private var pendingJob: (requests: [TextRequest], job: Subscription?)?
    private var lastCompleteDrawing: Drawing?

    init(for view: View) { self.view = view }

    var isWaiting: Bool { pendingJob != nil }

    func block(for request: TextRequest, in window: Window) -> TextBlock? {
        guard let block = shapedBlocks[request] ?? window.backgroundTexts[request] else {
            missing.append(request)
            return nil
        }
        return window.backgroundTexts.value(for: request) { block }
    }

    /// Starts shaping the text that `drawing` lacks. Returns the last complete drawing of its size, or else `drawing`.
    func complete(_ drawing: Drawing, in window: Window) -> Drawing {
        let requests = missing
        missing = []
        if requests.isEmpty {
            pendingJob = nil
            lastCompleteDrawing = drawing
        } else if pendingJob?.requests != requests {
            let job = window.shapeInBackground(requests) { [weak self] in self?.receive($0) }
            pendingJob = (requests, job)
        }
        return lastCompleteDrawing.flatMap { $0.size == drawing.size ? $0 : nil } ?? drawing
    }

    func invalidate() { (shapedBlocks, pendingJob, lastCompleteDrawing) = ([:], nil, nil) }

    /// Stores `blocks` here as well as in the window's cache, which may evict them before the view draws.
    private func receive(_ blocks: [TextRequest: TextBlock]) {
        shapedBlocks = blocks
        pendingJob = nil
        view.setNeedsDisplay()
    }
}

extension Window {
    /// Shapes `requests` on the render thread, caches the blocks in ``backgroundTexts``, and passes them to `deliver`.
    func shapeInBackground(
        _ requests: [TextRequest], then deliver: @escaping ([TextRequest: TextBlock]) -> Void = { _ in }
    )
        -> Subscription?
    {
        let shape: @Sendable (Rasterizer) -> [TextRequest: TextBlock] = { rasterizer in
            Dictionary(uniqueKeysWithValues: Set(requests).map { ($0, rasterizer.text($0).finished()) })
        }
        return renderQueue.run(shape) { [weak self] blocks in
            for (request, block) in blocks { _ = self?.backgroundTexts.value(for: request) { block } }
            deliver(blocks)
        }
    }
}
