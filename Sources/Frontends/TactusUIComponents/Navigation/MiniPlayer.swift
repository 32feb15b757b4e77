import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusWidgets

/// The bar below each page that shows the current track. A tap on it opens the now-playing screen.
///
/// Its buttons have the same positions on every page and in every playback state.
final class MiniPlayer: View {
    /// The width that the track's row keeps when buttons are left out on a narrow screen.
    private static let minTrackWidth = 200.0

    let trackRow: Row

    private let player: any PlayerControlling
    private let playButton = GlyphButton(.play).id("mini.play")
    private let nextButton = GlyphButton(.next).id("mini.next").accessibilityLabel(tr("Next"))
    private let queueButton = GlyphButton(.queue).id("mini.queue").accessibilityLabel(tr("Queue"))
    private let volumeButton: VolumeButton
    private let progressBar = LevelBar(thickness: 2)
    private let buttonRow = Stack(.horizontal, alignment: .fill)
    private var subscription: Subscription?

    init(context: ScreenContext) {
        player = context.player
        trackRow = Row(thumbnails: context.thumbnails).id("mini")
        volumeButton = VolumeButton(context: context).id("mini.volume")
        super.init()
        background(Theme.raisedBackground).scene {
            buttonRow
            progressBar.aligned(.fill, .start).layoutDirection(.leftToRight).accessibilityHidden()
        }
        trackRow.flexible()
        playButton.keepingSpaceWhenHidden()
        nextButton.collapsible(priority: 1)
        queueButton.collapsible(priority: 0)
        trackRow.accessibility {
            $0.value = [$0.label, $0.value].compactMap { $0 }.joined(separator: ", ")
            $0.label = tr("Now playing")
        }
        progressBar.color = Theme.tertiaryText
        progressBar.emptyColor = .clear
        playButton.accessibilityLabel(context.player.status.state == .playing ? tr("Pause") : tr("Play"))
        playButton.action = { context.send(.togglePause) }
        nextButton.action = { context.reportError(of: context.undo.skip(.next)) }
        queueButton.action = { context.routes.emit(.queue) }
    }

    /// The frame of the cover in window coordinates, or `nil` if no cover is shown.
    var coverFrame: Rect? { trackRow.cover.isHidden ? nil : trackRow.cover.frameInWindow }

    override func windowDidChange() {
        subscription = window == nil ? nil : player.statusChanges.observe { [weak self] in self?.show($0) }
    }

    override func updateProperties() {
        sizing.height = style.bar
        // Next stays to the right of Play in every language.
        let transportButtons = layoutDirection == .rightToLeft ? [nextButton, playButton] : [playButton, nextButton]
        buttonRow.scene {
            trackRow
            transportButtons + [volumeButton, queueButton]
        }
        buttonRow.padding = Insets(horizontal: style.edge, vertical: 0)
        trackRow.minSize(width: min(Self.minTrackWidth, metrics.size.width - 2 * (style.edge + style.bar)))
        for button in [playButton, nextButton, volumeButton, queueButton] { button.size(width: style.bar) }
        show(player.status)
    }

    private func show(_ status: Status) {
        var content = CellContent(tr("Not playing"), leading: .icon(.arrowLeft))
        if let track = status.track, let cover = CoverSubject(status.nowPlaying) {
            let subtitle = status.failureText ?? (status.isBuffering ? tr("Buffering…") : track.queueSubtitle)
            content = CellContent(track.queueTitle, subtitle: subtitle, leading: .cover(cover))
        }
        trackRow.content = content
        playButton.icon = status.state == .playing ? .pause : .play
        playButton.isHidden = status.state == .playing && !player.allows(.pause)
        playButton.isEnabled = status.supports(.pause)
        nextButton.isHidden = !player.allows(.next)
        nextButton.isEnabled = status.supports(.skip)
        volumeButton.isHidden = !player.allowsVolumeControl
        queueButton.isHidden = !player.allowsQueuePage
        progressBar.level = status.duration.map { (status.position / $0).clampedToUnit } ?? 0
    }
}
