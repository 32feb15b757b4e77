import TactusCore
import TactusGraphics
import TactusUI

/// A cover thumbnail with rounded corners, and a placeholder while it loads. It releases its image outside a window.
package final class CoverView: View {
    package var subject: CoverSubject? { didSet { if subject != oldValue { reset() } } }
    package let imageLoads = Signal<Surface>()

    private let thumbnails: ThumbnailCache?
    private var requestedSize: PixelSize?
    private let loadTask = TaskSlot()
    private var renderJob: Subscription?
    private var image: Surface? {
        didSet {
            isPlaceholder = image == nil && subject != nil
            if image != oldValue { setNeedsDisplay() }
        }
    }

    package init(thumbnails: ThumbnailCache?) { self.thumbnails = thumbnails }

    package override func windowDidChange() { reset() }

    package override func layoutSubviews() {
        let size = metrics.pixels(frame).size
        guard let subject, let thumbnails, size.width > 0, size.height > 0, size != requestedSize else { return }
        requestedSize = size
        let request = ThumbnailCache.Request(subject: subject, size: size, shape: shape)
        cancelLoading()
        if let cached = thumbnails.cachedImage(for: request) { return show(cached) }
        guard subject.art != nil else {
            return render(CoverImage(nil, for: subject, size: request.sourceSize), request)
        }
        loadTask.start { [self] in
            render(try await thumbnails.covers.loadImage(for: subject, size: request.sourceSize), request)
        }
    }

    package override func draw(on canvas: Canvas) {
        guard let image else { return canvas.fill(canvas.bounds, with: Theme.fieldBackground, shape: shape) }
        canvas.draw(image, in: canvas.bounds)
    }

    private var shape: Shape { .squircle(radius: max(5, frame.width * 0.05)) }

    private func render(_ source: CoverImage, _ request: ThumbnailCache.Request) {
        renderJob = thumbnails?.render(source, for: request) { [weak self] in self?.show($0) }
    }

    private func show(_ thumbnail: Surface) {
        image = thumbnail
        imageLoads.emit(thumbnail)
    }

    private func cancelLoading() {
        loadTask.cancel()
        renderJob = nil
    }

    private func reset() {
        image = nil
        cancelLoading()
        requestedSize = nil
        setNeedsLayout()
    }
}
