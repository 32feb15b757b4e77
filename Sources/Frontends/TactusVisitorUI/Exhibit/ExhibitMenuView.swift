import TactusCore
import TactusGraphics
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents

/// The menu of an exhibit: its logo and title, a segment for each language, and a tile for each recording.
final class ExhibitMenuView: Stack {
    /// The sizes of the title's font, largest first. The last one may wrap to `maxTitleLineCount` lines.
    private static let titleFontSizes = [26.0, 21, 17]
    private static let maxTitleLineCount = 5

    var selectAction: (Exhibit.Item) -> Void = { _ in }
    /// Called when `selectedLanguage` has changed.
    var onLanguageChange: () -> Void = {}
    /// The text that is shown if the exhibit has no recordings.
    var warning: String? { didSet { if warning != oldValue { setNeedsUpdate() } } }
    /// The visitor's choice of language. Nil selects the edition for `defaultLanguage`.
    private(set) var selectedLanguage: SpokenLanguage? {
        didSet {
            guard selectedLanguage != oldValue else { return }
            onLanguageChange()
            reload()
        }
    }

    private let branding: Branding
    private let defaultLanguage = Language.current
    private let logo: CoverView
    private let heading = Label().id("exhibit.title").accessibilityRole(.heading).flexible()
    private let languageSelector = LanguageSelector()
    private let settingsButton: View?
    private let header = Stack(.horizontal)
    private let body = View().flexible()
    private let grid: PictureGrid
    private let placeholder = PlaceholderView()
    /// Nil until the exhibit has loaded.
    private var exhibit: Exhibit?

    init(thumbnails: ThumbnailCache, branding: Branding, settingsButton: View?) {
        self.branding = branding
        self.settingsButton = settingsButton
        logo = CoverView(thumbnails: thumbnails).id("logo").margin(Insets(all: 8))
        grid = PictureGrid(thumbnails: thumbnails)
        super.init(.vertical, alignment: .fill)
        body.scene { [grid, placeholder] }
        grid.update = { [weak self] in self?.update($0, at: $1) }
        languageSelector.onSelect = { [weak self] language in
            // A change of direction moves other controls under the finger.
            if language.isRightToLeft != (self?.layoutDirection == .rightToLeft) {
                self?.window?.guardAgainstDoubleTap()
            }
            self?.selectedLanguage = language
        }
    }

    func show(_ newExhibit: Exhibit) {
        guard newExhibit != exhibit else { return }
        exhibit = newExhibit
        logo.subject = branding.getLogo(of: newExhibit)
        languageSelector.languages = newExhibit.editions.count > 1 ? newExhibit.editions.compactMap(\.language) : []
        if !languageSelector.languages.contains(where: { $0 == selectedLanguage }) { selectedLanguage = nil }
        reload()
    }

    func reset() {
        selectedLanguage = nil
        grid.list.scroll(toItem: 0)
    }

    override func updateProperties() {
        let emptyContent = PlaceholderView.Content(icon: .note, title: tr("Nothing here"), text: warning ?? "")
        placeholder.content = exhibit?.editions.isEmpty == true ? emptyContent : nil
        heading.text = branding.getTitle(of: edition)
        heading.margin(Insets(horizontal: style.inset, vertical: theme.spacing.small))
        logo.size(width: min(1.6 * style.bar, metrics.size.width / 4) - 16, height: style.bar - 16)
        settingsButton?.size(width: style.bar, height: style.bar)

        let leadingViews: [View] = logo.subject == nil ? [] : [logo]
        let trailingViews = [settingsButton].compactMap { $0 }
        let fixedWidth = (leadingViews + trailingViews).reduce(2 * (style.edge + style.inset)) {
            $0 + $1.preferredSize().width + 2 * $1.sizing.margin.left
        }
        let titleWidth = metrics.size.width - fixedWidth - style.pixel
        let hasLanguages = !languageSelector.languages.isEmpty
        let widthBesideSelector = titleWidth - languageSelector.getSingleRowWidth(in: self) - theme.spacing.small
        let isSelectorInHeader = hasLanguages && longestTitleWidth <= widthBesideSelector
        fitHeading(toWidth: isSelectorInHeader ? widthBesideSelector : titleWidth)

        let sideMargins = Insets(horizontal: style.edge, vertical: 0)
        languageSelector.margin(isSelectorInHeader ? Insets(right: theme.spacing.small) : sideMargins)
        header.padding(sideMargins).minSize(height: style.bar).scene {
            leadingViews
            heading
            if isSelectorInHeader { languageSelector }
            trailingViews
        }
        scene {
            if header.subviews.count > 1 || !heading.text.isEmpty { header }
            if hasLanguages, !isSelectorInHeader { languageSelector }
            body
        }
    }

    private var edition: Exhibit.Edition? {
        guard let exhibit else { return nil }
        let selectedEdition = selectedLanguage.flatMap { language in exhibit.editions.first { $0.language == language }
        }
        return selectedEdition ?? exhibit.editions.dropFirst(exhibit.findDefaultEdition(for: defaultLanguage)).first
    }

    /// The width of the longest edition's title on one line. Using it keeps the selector in place for every language.
    private var longestTitleWidth: Double {
        let font = style.cellFont(Self.titleFontSizes[1], .bold)
        return exhibit?.editions.map { width(of: branding.getTitle(of: $0), in: font) }.max() ?? 0
    }

    /// Selects the largest font in which the title has at most one line, or two except in the largest font.
    private func fitHeading(toWidth width: Double) {
        for (index, size) in Self.titleFontSizes.enumerated() {
            heading.font = style.cellFont(size, .bold)
            if !isTruncated(heading.text, in: heading.font, width: width, lineLimit: index == 0 ? 1 : 2) { break }
        }
        heading.lineLimit = Self.maxTitleLineCount
    }

    private func reload() {
        languageSelector.selectedLanguage = edition?.language
        grid.titles = edition?.items.map(\.track.displayTitle)
        grid.count = edition?.items.count ?? 0
        grid.list.reload()
        setNeedsUpdate()
    }

    private func update(_ tile: PictureTile, at index: Int) {
        guard let item = edition?.items.dropFirst(index).first else { return }
        tile.title = item.track.displayTitle
        tile.cover.subject = item.getCoverSubject(whole: false)
        tile.action = { [weak self] in self?.selectAction(item) }
    }
}
