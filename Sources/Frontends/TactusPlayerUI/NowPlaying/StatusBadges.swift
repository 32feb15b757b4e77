import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// A row of mute, shuffle, repeat, speed and sleep timer indicators, shown while the controls are hidden.
final class StatusBadges: Stack {
    private let mute = Badge(color: Theme.warning).id("badge.mute")
    private let shuffle = Badge().id("badge.shuffle")
    private let repeating = Badge().id("badge.repeat")
    private let sleep = Badge().id("badge.sleep")
    private let speed = Badge().id("badge.speed")

    init() {
        super.init(.horizontal, spacing: 20)
        scene { [mute, shuffle, repeating, speed, sleep] }
    }

    func show(_ status: Status) {

        mute.content = status.isMuted ? .init(icon: .muted, text: tr("Muted")) : nil
        shuffle.content = status.isShuffled && status.hasPlayModes ? .init(icon: .shuffle) : nil
        repeating.content =
            status.repeatMode == .off || !status.hasPlayModes
            ? nil : .init(icon: status.repeatMode == .one ? .repeatOne : .repeatAll)
        speed.content = status.speed == 1 ? nil : .init(icon: .speed, text: status.speed.speedText)
        sleep.content = status.sleepCaption.map { .init(icon: .moon, text: $0) }
    }

}

/// An icon with an optional label, which is hidden while `content` is `nil`.
private final class Badge: Stack {
    struct Content: Equatable {
        let icon: Icon
        var text: String?
    }

    var content: Content? {
        didSet {
            guard content != oldValue else { return }
            icon.icon = content?.icon
            label.text = content?.text ?? ""
            label.isHidden = label.text.isEmpty
            isHidden = content == nil
        }
    }

    private let icon: IconView
    private let label: Label

    init(color: Color = Theme.tertiaryText) {
        icon = IconView(nil, side: 22, color: color)
        label = Label(font: .dynamic(size: 16, weight: .medium), color: color)
        super.init(.horizontal, spacing: 6)
        hidden().scene { [icon, label] }
    }

    override var accessibilityLabel: String? { content?.text }
}
