import TactusConfig
import TactusCore
import TactusGraphics
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// The idle screen with level meters above the track's name. It shows `clock` while nothing is playing.
package final class MeterScreen: View {
    private let player: any PlayerControlling
    private let column = Stack(.vertical, alignment: .fill)
    private let clock: View
    private let trackLabel = Label(font: .dynamic(size: 20), color: Theme.dimText, alignment: .center).id(
        "meters.track")
    private var subscription: Subscription?

    package init(_ style: MeterStyle, context: ScreenContext, clock: View) {
        player = context.player
        self.clock = clock
        super.init()
        keepingDarkColors().background(Theme.background)
        column.scene {
            MetersView(style, player: player, isOnCover: false).flexible()
            trackLabel.margin(Insets(horizontal: 20, vertical: 17)).bind {
                $0.sizing.height = $0.theme.resolve($0.font).lineHeight
            }
        }
    }

    package override func windowDidChange() {
        subscription = window == nil ? nil : player.observeStatus { [weak self] in self?.show($0) }
    }

    private func show(_ status: Status) {
        trackLabel.text = [status.track?.displayTitle, status.track?.artist].joinedWithDots ?? ""
        scene { status.hasMeasurableSound ? column : clock }
    }
}
