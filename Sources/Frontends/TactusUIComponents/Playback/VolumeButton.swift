import TactusCore
import TactusLocalization
import TactusPlayerAPI
import TactusWidgets

/// A button that opens the `VolumePanel`. It is highlighted while the player is muted.
package final class VolumeButton: GlyphButton {
    private let player: any PlayerControlling
    private var subscription: Subscription?

    package init(context: ScreenContext) {
        player = context.player
        super.init(.volume(1))
        accessibilityLabel(tr("Volume"))
        action = { [weak self] in VolumePanel(player: context.player, hud: context.hud).show(in: self?.window) }
    }

    package override func windowDidChange() {
        subscription = window == nil ? nil : player.statusChanges.observe { [weak self] in self?.show($0) }
        show(player.status)
    }

    private func show(_ status: Status) {
        icon = status.volumeIcon
        isOn = status.isMuted
    }
}
