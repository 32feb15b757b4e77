import TactusCore
import TactusGraphics
import TactusMedia
import TactusUI
import TactusUIComponents

/// The now-playing screen's cover and backdrop. Both crossfade to a new cover once it has loaded.
final class ArtworkView: View {
    private static let noTrack = CoverSubject(art: nil, name: "Tactus")

    let backdrop = CrossfadeView()
    let shadowMask = ShadowMask().hidden()
    let pictures = CrossfadeView()

    /// The horizontal displacement of the cover by a swipe, as a fraction of its width from -1 to 1.
    var dragFraction = 0.0 {
        didSet {
            pictures.offset.x = dragFraction * frame.width
            pictures.alpha = 1 - abs(dragFraction)
            shadowMask.isCoverDisplaced = dragFraction != 0
        }
    }

    private let covers: any CoverProviding
    private let renderQueue: RenderQueue
    private let transitionTimer = Countdown()
    private var subject = noTrack
    private var requested: (subject: CoverSubject, size: PixelSize)?
    private let loadTask = TaskSlot()
    private var latest: (image: CoverImage, art: CoverArt?)?
    private var geometry: Geometry?
    private var renderJob: Subscription?
    private var displayed: (image: CoverImage, geometry: Geometry)?

    /// The frames and pixel density that the images are rendered for.
    private struct Geometry: Equatable, Sendable {
        /// The cover's frame with x from the left in every language, as in the backdrop's pixels.
        let cover: Rect
        let backdrop: Rect
        let castsShadow: Bool
        let metrics: Metrics
        let colors: Theme.Colors

        var shape: Shape { .squircle(radius: cover.width * 0.045) }

        func draw(_ image: CoverImage, with rasterizer: Rasterizer) -> RenderedImages {
            let source = image.render()
            let size = metrics.pixels(backdrop).size
            let blurred = Backdrop.render(of: source, size: size, colors: colors)
            let canvas = Canvas(size: size, metrics: metrics, rasterizer: rasterizer)
            return RenderedImages(
                cover: rasterizer.fit(source, to: metrics.pixels(cover).size, shape: shape), backdrop: blurred,
                patch: castsShadow ? ShadowMask.cast(by: cover, into: blurred, on: canvas) : nil)
        }
    }

    /// The result of a render job.
    private struct RenderedImages {
        let cover: Surface
        let backdrop: Surface
        let patch: ShadowMask.Patch?
    }

    init(covers: any CoverProviding, renderQueue: RenderQueue) {
        self.covers = covers
        self.renderQueue = renderQueue
        super.init()
        accessibilityHidden().addSubview(pictures)
        backdrop.background(Theme.background)
    }

    func show(_ subject: CoverSubject?) {
        self.subject = subject ?? Self.noTrack
        requestCover()
    }

    /// Sets the frame and renders the images for it. `backdrop.frame` must already be set.
    func arrange(in frame: Rect, isCovered: Bool) {
        self.frame = frame
        isHidden = isCovered
        let cover = layoutDirection == .rightToLeft ? frame.mirrored(inWidth: backdrop.frame.width) : frame
        let newGeometry = Geometry(
            cover: cover, backdrop: backdrop.frame, castsShadow: !isCovered, metrics: metrics, colors: theme.colors)
        guard newGeometry != geometry else { return }
        geometry = newGeometry
        render()
        requestCover()
    }

    /// Animates the cover from `origin`, which is in window coordinates.
    func grow(from origin: Rect) {
        guard transition(.grow(from: origin)) != nil else { return }
        shadowMask.isCoverDisplaced = true
        transitionTimer.start(Transition.duration, on: window?.scheduler) { [shadowMask] in
            shadowMask.isCoverDisplaced = false
        }
    }

    override func windowDidChange() { requestCover() }

    override func draw(on canvas: Canvas) {
        guard displayed == nil, let geometry else { return }
        canvas.fill(canvas.bounds, with: Theme.fieldBackground, shape: geometry.shape)
    }

    /// The source of the displayed picture, or `nil` for a generated cover.
    override var accessibilityLabel: String? {
        switch latest?.art {
        case .file(let track), .image(let track, _): track.description
        case .provider(let id): id.description
        case .picture, .url: "the source's picture"
        case nil: nil
        }
    }

    private func requestCover() {
        guard window != nil, frame != .zero else { return }
        let pixels = metrics.pixels(frame).size
        let subject = subject
        let size = PixelSize(width: max(32, pixels.width), height: pixels.height).enclosingSquare
        guard requested?.subject != subject || requested?.size != size else { return }
        requested = (subject, size)
        loadTask.cancel()
        guard subject.art != nil else { return setImage(CoverImage(nil, for: subject, size: size), art: nil) }
        loadTask.start { [self] in
            let image = try await covers.loadImage(for: subject, size: size)
            if case .picture = image { setImage(image, art: subject.art) } else { setImage(image, art: nil) }
        }
    }

    private func setImage(_ image: CoverImage, art: CoverArt?) {
        latest = (image, art)
        render()
    }

    private func render() {
        guard let image = latest?.image, let geometry else { return }
        let draw: @Sendable (Rasterizer) -> (RenderedImages, isNew: Bool)? = { [displayed] in
            // Consecutive tracks of an album have equal images, for which `isNew` is false and no crossfade runs.
            let isNew = image != displayed?.image
            return isNew || geometry != displayed?.geometry ? (geometry.draw(image, with: $0), isNew) : nil
        }
        renderJob = renderQueue.run(draw) { [weak self] result in
            guard let self else { return }
            displayed = (image, geometry)
            guard let (images, isNew) = result else { return }
            pictures.present(ImageView(images.cover), fading: isNew)
            backdrop.present(ImageView(images.backdrop), fading: isNew)
            shadowMask.patch = images.patch
            setNeedsDisplay()
        }
    }
}
