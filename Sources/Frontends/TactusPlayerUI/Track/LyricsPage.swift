import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// The page with the current track's cover and lyrics. It follows the player from track to track.
final class LyricsPage: CoverPage {
    init(in navigator: Navigator) {
        let lyrics = LyricsView(context: navigator.context, fontSize: 22)
        super.init(content: lyrics.bind { $0.margin(Insets(horizontal: $0.style.edge, vertical: 0)) }, in: navigator)
    }

    override func didAppear() -> [Subscription] {
        [
            context.player.observeStatus { [unowned self] status in
                showHeader(
                    title: status.track?.queueTitle ?? tr("Lyrics"), subtitle: status.track?.queueSubtitle,
                    cover: CoverSubject(status.nowPlaying))
                factsLabel.text = status.track?.album ?? ""
            }
        ]
    }
}
