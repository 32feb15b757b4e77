import TactusCore
import TactusGraphics
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusWidgets

/// A popover with a volume slider, buttons for steps of one, and a mute button.
package final class VolumePanel: Popover {
    private let player: any PlayerControlling
    private let hud: PlayerHUD
    private let muteButton = GlyphButton(nil).id("volume.mute")
    private let decreaseButton = StepButton(.minus).id("volume.down").accessibilityLabel(tr("Decrease"))
    private let increaseButton = StepButton(.plus).id("volume.up").accessibilityLabel(tr("Increase"))
    private let slider = ValueSlider("", value: 0, step: 1).id("volume.level")
    private let column = Stack(.vertical, alignment: .fill)
    private let buttonRow = Stack(.horizontal, alignment: .fill, distribution: .fill)
    private var subscriptions: [Subscription] = []

    package init(player: any PlayerControlling, hud: PlayerHUD) {
        self.player = player
        self.hud = hud
        super.init(title: tr("Volume"))
        content = column
        // Only a drag changes the volume, so that an accidental touch cannot raise it.
        slider.jumpsToTouch = false
        slider.format = { String(Int(rounding: $0)) }
        slider.onChange = { player.send(.setVolume(Int(rounding: $0))) }
        slider.onCommit = { [unowned self] _ in show(player.status) }
        slider.accessibilityLabel(tr("Volume"))
        muteButton.describeAsMuteToggle(of: player)
        muteButton.action = { player.send(.setMuted(!player.status.isMuted)) }
        decreaseButton.onStep = { player.send(.changeVolume(by: -1)) }
        increaseButton.onStep = { player.send(.changeVolume(by: 1)) }
    }

    /// Puts the slider between the step buttons, or above them where that would leave it too short.
    package override func updateProperties() {
        super.updateProperties()
        let hasOwnRow = sizeClass.isPortrait
        slider.flexible(hasOwnRow ? 0 : 1)
        buttonRow.scene { [muteButton, decreaseButton] + (hasOwnRow ? [] : [slider]) + [increaseButton] }
        column.scene { hasOwnRow ? [slider, buttonRow] : [buttonRow] }
    }

    package override func windowDidChange() {
        super.windowDidChange()
        subscriptions =
            window == nil ? [] : [player.observeStatus { [weak self] in self?.show($0) }, hud.suppressVolume()]
    }

    private func show(_ status: Status) {
        // `tactus ui` reports `label` as the view's text.
        slider.label = String(status.volume)
        slider.range = status.volumeRange
        slider.value = Double(status.volume)
        slider.isEnabled = !status.isVolumeFixed && player.allows(.changeVolume(by: 1))
        muteButton.icon = status.volumeIcon
        muteButton.isOn = status.isMuted
        muteButton.isHidden = !player.allows(.setMuted(true))
        for button in [decreaseButton, increaseButton] { button.isHidden = !player.allows(.changeVolume(by: 1)) }
        decreaseButton.isEnabled = !status.isVolumeFixed
        increaseButton.isEnabled = !status.isVolumeFixed
        let isAtLimit = status.volume == status.maximumVolume && status.volume < 100
        subtitle =
            status.isVolumeFixed
            ? tr("Set on the amplifier") : status.isMuted ? tr("Muted") : isAtLimit ? tr("At its limit") : nil
    }
}
