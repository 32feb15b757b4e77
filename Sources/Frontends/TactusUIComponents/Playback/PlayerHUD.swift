import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusPlayerAPI
import TactusUI

/// The heads-up display over all screens. It announces volume changes, player events and errors.
@MainActor
package final class PlayerHUD {
    private static let failureDuration = Duration.seconds(5)

    package let window: Window
    private let hud: HUD
    private let player: any PlayerControlling
    private var lastVolume: (volume: Int, isMuted: Bool)
    /// The number of controls that currently display the volume themselves.
    private var volumeSuppressionCount = 0

    package init(window: Window, player: any PlayerControlling) {
        self.window = window
        self.player = player
        hud = HUD(in: window)
        lastVolume = (player.status.volume, player.status.isMuted)
        player.statusChanges.observe(self) { this, status in
            if this.lastVolume != (status.volume, status.isMuted) { this.showVolume(status) }
        }
        player.events.observe(self) { $0.announce($1) }
    }

    /// Shows `text` below `icon`, and `detail` in a smaller font below that.
    package func show(_ text: String, detail: String? = nil, icon: Icon = .check) {
        // The default duration of 1 s is too short to read `detail`.
        show(text, detail: detail, icon: icon, lineLimit: 2, duration: detail == nil ? nil : .seconds(3))
    }

    private func show(_ text: String, detail: String?, icon: Icon, lineLimit: Int, duration: Duration?) {
        let zoom = window.metrics.controlZoom
        let card = ContentStack(zoom: zoom) {
            IconView(icon, side: 60 * zoom)
            Label(text, font: .dynamic(size: 19 * zoom, weight: .semibold), lineLimit: lineLimit, alignment: .center)
            if let detail { Label(detail, font: .dynamic(size: 15 * zoom), lineLimit: 3, alignment: .center) }
        }
        hud.show(card, for: duration)
    }

    /// Shows what `error` says happened, and what to do about it.
    package func report(_ error: any Error) {
        let failure = FailureText(error)
        show(failure.title, detail: failure.advice, icon: .warning, lineLimit: 4, duration: Self.failureDuration)
    }

    /// Runs `work`, and reports any error that it throws, except cancellation.
    package func reportErrors(of work: @MainActor () async throws -> Void) async {
        do { try await work() } catch { if !(error is CancellationError) { report(error) } }
    }

    /// Stops announcing volume changes until the returned subscription is released.
    package func suppressVolume() -> Subscription {
        volumeSuppressionCount += 1
        return Subscription { [weak self] in self?.volumeSuppressionCount -= 1 }
    }

    private func showVolume(_ status: Status) {
        lastVolume = (status.volume, status.isMuted)
        guard volumeSuppressionCount == 0 else { return }
        let zoom = window.metrics.controlZoom
        let bar = LevelBar(thickness: 6 * zoom).size(width: 124 * zoom, height: 14 * zoom)
        let level = Readout(alignment: .center)
        level.font = Font(size: 22 * zoom, weight: .semibold)
        level.text = status.isMuted ? tr("Muted") : String(status.volume)
        bar.level = status.isMuted ? 0 : status.volumeLevel
        hud.show(
            ContentStack(zoom: zoom) {
                IconView(status.volumeIcon, side: 72 * zoom)
                level
                bar
            })
    }

    private func announce(_ event: PlayerEvent) {
        switch event {
        // Shows the volume even if it did not change, as when a knob is turned past the limit.
        case .volumeRequested: showVolume(player.status)
        case .seeked: break
        case .added(let count):
            show(count == 1 ? tr("Added to queue") : tr("Added %d track", plural: "Added %d tracks", count: count))
        case .skipped(let track, let reason):
            show(tr("Skipped “%s”", track.displayTitle), detail: reason.screenText, icon: .warning)
        case .outputLost(PlayerEvent.bluetoothOutputName): show(tr("Bluetooth is disconnected"), icon: .headphones)
        case .outputFound(PlayerEvent.bluetoothOutputName): show(tr("Bluetooth is connected"), icon: .headphones)
        case .outputLost(let name): show(tr("Sound card unplugged"), detail: name, icon: .muted)
        case .outputFound(let name): show(tr("Sound card connected"), detail: name, icon: .volume(1))
        }
    }

    /// The HUD's content: a square that grows if its text needs more space.
    private final class ContentStack: Stack {
        private let zoom: Double

        init(zoom: Double, @ViewBuilder content: () -> [View]) {
            self.zoom = zoom
            super.init(.vertical, spacing: 8 * zoom, content)
            padding = Insets(all: 20 * zoom)
        }

        override func sizeThatFits(_ available: Size) -> Size {
            let fittingSize = super.sizeThatFits(
                Size(width: min(available.width, 320 * zoom), height: available.height))
            return Size(width: max(fittingSize.width, 172 * zoom), height: max(fittingSize.height, 172 * zoom))
        }
    }
}

extension Status {
    /// The loudspeaker icon for the current volume and mute state.
    package var volumeIcon: Icon { isMuted ? .muted : .volume(volumeLevel) }
}
