import TactusConfig
import TactusCore
import TactusGraphics
import TactusLocalization
import TactusPlayerAPI
import TactusServices
import TactusUI
import TactusUIComponents
import TactusWidgets

/// Rows of large icon buttons: one for each playback control that visitors may use.
final class TransportBar: Stack {
    /// The screen that a bar is on.
    enum Kind {
        /// The child's wall, whose buttons are coloured and can also skip tracks and set the sleep timer.
        case wall
        /// One recording of an exhibit.
        case exhibit
    }

    private static let volumeStep = 5

    /// Whether the playback buttons are omitted, because a time limit blocks playback.
    var isPlaybackBlocked = false { didSet { if isPlaybackBlocked != oldValue { show(player.status) } } }

    private let player: QueueService
    private let kind: Kind
    private let leadingView: View?
    private let trailingView: View?
    private let previous: TransportButton
    private let play: TransportButton
    private let next: TransportButton
    private let volumeDown: TransportButton
    private let volumeUp: TransportButton
    private let mute: TransportButton
    private let sleep: SleepButton
    /// The views that the visitor's permissions allow, in order.
    private var buttons: [View] = [] { didSet { if !buttons.elementsEqual(oldValue, by: ===) { setNeedsUpdate() } } }
    private var subscription: Subscription?

    /// - Parameters:
    ///   - leading: A view that precedes the buttons.
    ///   - trailing: A view that follows the buttons.
    init(_ kind: Kind, context: ScreenContext, leading: View? = nil, trailing: View? = nil) {
        func makeButton(_ id: String, _ icon: Icon, color: UInt32, command: @escaping () -> Command) -> TransportButton
        {
            let button = TransportButton(icon, discColor: kind == .wall ? Color(hex: color) : nil).id(id)
            button.action = { context.send(command()) }
            return button
        }
        player = context.player
        self.kind = kind
        leadingView = leading
        trailingView = trailing
        previous = makeButton("previous", .previous, color: 0x7CC4FF) { .previous }
        play = makeButton("play", .play, color: 0x6FE08A) { .togglePause }
        next = makeButton("next", .next, color: 0x7CC4FF) { .next }
        volumeDown = makeButton("volume.down", .volumeDown, color: 0xFFD95C) { .changeVolume(by: -Self.volumeStep) }
        volumeUp = makeButton("volume.up", .volumeUp, color: 0xFFA35C) { .changeVolume(by: Self.volumeStep) }
        mute = makeButton("mute", .muted, color: 0xFF9EC4) { .setMuted(!context.player.status.isMuted) }
        sleep = SleepButton(context: context).id("sleep")
        super.init(.vertical, alignment: .fill)
        sleep.limitsTouchAreaToBounds = true
        play.keepingSpaceWhenHidden()
        // Transport controls keep their order in right-to-left languages.
        layoutDirection(.leftToRight)
        show(player.status)
    }

    override func windowDidChange() {
        subscription = window == nil ? nil : player.statusChanges.observe { [weak self] in self?.show($0) }
        show(player.status)
    }

    /// Returns the width of one row with all buttons at their standard size. The bar may not be in a window yet, so
    /// the caller passes its own `style`.
    func getSingleRowWidth(in style: Style) -> Double { Double(buttons.count) * (style.bar + style.pixel) }

    override func updateProperties() {
        previous.caption = tr("Previous track")
        next.caption = tr("Next track")
        volumeDown.caption = tr("Quieter")
        volumeUp.caption = tr("Louder")
        mute.caption = tr("Mute")
        sleep.iconSide = style.icon
        show(player.status)
        for button in buttons { button.flexible().size(width: side, height: side).maxSize(width: 1.5 * side) }
        scene {
            splitIntoRows().map { row in
                Stack(.horizontal, alignment: .fill, distribution: isPlaybackBlocked ? .end : .center) { row }
            }
        }
    }

    private var side: Double { style.bar + style.pixel }

    /// Splits the buttons into rows that fit the screen. In landscape they shrink to 10 mm before they wrap.
    private func splitIntoRows() -> [[View]] {
        let minButtonWidth = sizeClass.isPortrait ? style.target : metrics.target(millimetres: 10)
        let maxRowLength = max(1, Int(rounding: (metrics.size.width / (minButtonWidth + style.pixel)).rounded(.down)))
        guard buttons.count > maxRowLength else { return [buttons] }
        let splitIndex = (buttons.lastIndex { $0 === play || $0 === next } ?? 0) + 1
        return [buttons[..<splitIndex], buttons[splitIndex...]].flatMap { group in
            stride(from: 0, to: group.count, by: maxRowLength).map { Array(group.dropFirst($0).prefix(maxRowLength)) }
        }
    }

    private func show(_ status: Status) {
        func allows(_ permission: Permission) -> Bool {
            !isPlaybackBlocked && player.policy.allows(permission, to: .visitor)
        }
        let skips = kind == .wall && allows(.skip)
        let changesVolume = allows(.changeVolume) && !status.isVolumeFixed
        let candidates: [(view: View?, isAllowed: Bool)] = [
            (leadingView, true), (previous, skips), (play, !isPlaybackBlocked), (next, skips),
            (volumeDown, changesVolume),
            (volumeUp, changesVolume), (mute, allows(.mute)), (sleep, kind == .wall && allows(.setSleepTimer)),
            (trailingView, true),
        ]
        buttons = candidates.filter(\.isAllowed).compactMap(\.view)
        play.icon = status.state == .playing ? .pause : .play
        play.caption = status.state == .playing ? tr("Pause") : tr("Play")
        play.isHidden = status.state == .playing && !allows(.pause)
        play.isEnabled = status.supports(.pause)
        for button in [previous, next] { button.isEnabled = status.supports(.skip) }
        mute.isOn = status.isMuted
        sleep.show(status)
    }
}

/// A button of a `TransportBar`. On the child's wall its icon is on a coloured disc.
private final class TransportButton: GlyphButton {
    private static let iconColorOnDisc = Color(hex: 0x17141C)

    private let discColor: Color?

    init(_ icon: Icon, discColor: Color?) {
        self.discColor = discColor
        super.init(icon, color: discColor == nil ? Theme.text : Self.iconColorOnDisc)
        // While the button is on, the disc and the icon exchange their colours.
        if let discColor { overrideTheme { $0.colors.accent = discColor } }
    }

    override func draw(on canvas: Canvas) {
        if let discColor {
            let disc = canvas.bounds.placing(Size(square: 0.8 * min(canvas.bounds.width, canvas.bounds.height)))
            canvas.fill(
                disc, with: isOn ? Self.iconColorOnDisc : discColor.opacity(isEnabled ? 1 : 0.45), shape: .capsule)
        }
        super.draw(on: canvas)
    }
}

extension Icon {
    fileprivate static let volumeDown = volume(0).adding(line(.lines((15.5, 12), (22, 12))))
    fileprivate static let volumeUp = volumeDown.adding(line(.lines((18.75, 8.75), (18.75, 15.25))))
}
