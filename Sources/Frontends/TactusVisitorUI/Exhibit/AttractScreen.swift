import TactusCore
import TactusGraphics
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents

/// The idle screen of an exhibit: its logo, its title and "Touch to listen".
///
/// Every `moveInterval` they move, to prevent burn-in, and change to the exhibit's next language.
package final class AttractScreen: View {
    private static let moveInterval = Duration.seconds(8)

    private let content = Stack(.vertical)
    private let logo: CoverView
    private let title = Label(lineLimit: 6, alignment: .center).id("attract.title")
    private let invitation = Label(lineLimit: 2, alignment: .center).id("attract.invitation")
    /// The texts that are shown in turn, starting with those in the current language.
    private let texts: [(title: String, invitation: String)]
    private let nextMove = Countdown()
    private var moveCount = 0

    package init(_ branding: Branding, exhibit: Exhibit?, thumbnails: ThumbnailCache) {
        func getInvitation() -> String { tr("Touch to listen") }
        let editions = exhibit?.editions ?? []
        let defaultEdition = editions.dropFirst(exhibit?.findDefaultEdition(for: .current) ?? 0).first
        let otherTexts = editions.compactMap { edition -> (title: String, invitation: String)? in
            guard let language = edition.language?.interfaceLanguage, language != .current else { return nil }
            return (branding.getTitle(of: edition), language.withCurrent { getInvitation() })
        }
        texts = [(branding.getTitle(of: defaultEdition), getInvitation())] + otherTexts
        logo = CoverView(thumbnails: thumbnails).id("logo")
        super.init()
        logo.subject = branding.getLogo(of: exhibit)
        logo.isHidden = logo.subject == nil
        id("attract").background(Theme.background).overrideTheme(branding.applyExhibitColors)
        addSubview(content.scene { [logo, title, invitation] })
    }

    package override func windowDidChange() { scheduleMove() }

    package override func updateProperties() {
        let unit = min(metrics.size.width, metrics.size.height)
        let text = texts[moveCount % texts.count]
        let isAccentLegible = theme.colors.accent.contrast(over: theme.colors.background) >= 3
        logo.size(width: unit * 0.4, height: unit * 0.2)
        title.text = text.title
        title.isHidden = text.title.isEmpty
        title.font = Font(size: unit * 0.075, weight: .bold)
        invitation.text = text.invitation
        invitation.font = Font(size: unit * 0.06, weight: .medium)
        invitation.color = isAccentLegible ? Theme.accent : Theme.text
        content.spacing = unit * 0.025
    }

    package override func layoutSubviews() {
        // The width is limited so that no pixel stays lit in every position of `content`.
        let width = bounds.width * (bounds.width > bounds.height ? 0.48 : 0.8)
        let height = content.preferredSize(within: Size(width: width, height: .infinity)).height
        let position = Point.makeScattered(index: moveCount)
        content.frame = Rect(
            x: (bounds.width - width) * position.x, y: max(0, bounds.height - height) * position.y, width: width,
            height: height)
    }

    private func scheduleMove() {
        nextMove.cancel()
        guard let window else { return }
        nextMove.start(Self.moveInterval, on: window.scheduler) { [weak self] in self?.move() }
    }

    private func move() {
        moveCount += 1
        setNeedsUpdate()
        setNeedsLayout()
        if window?.allowsMotion == true {
            content.alpha = 0
            content.fadeIn(over: .milliseconds(500))
        }
        scheduleMove()
    }
}
