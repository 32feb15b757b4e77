import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The base class of the pages about one album, book or track: its cover beside or above a list, on a backdrop of
/// the cover's colours.
@MainActor
class CoverPage: Page {
    /// The least size that the header leaves for the list. The height is in rows.
    private static let minContentWidth = 310.0
    private static let minContentRowCount = 3.3
    private static let minHeaderSize = Size(width: 150, height: 110)

    let bar: TitleBar
    /// The line below the cover or the names, such as the year and the duration.
    let factsLabel = Label(font: .dynamic(size: 14.5), color: Theme.tertiaryText, lineLimit: 2).id("album.facts")

    private let cover: CoverView
    private let backdrop: CoverBackdrop
    private let titleLabel = Label(font: .dynamic(size: 22, weight: .bold)).id("album.title")
    private let subtitleLabel = Label(font: .dynamic(size: 17, weight: .medium), color: Theme.secondaryText)
    private let header = Stack(.vertical, spacing: 12, alignment: .fill, distribution: .start)
    private let body = Stack(.horizontal, alignment: .fill)

    init(content: View, in navigator: Navigator) {
        bar = TitleBar("", in: navigator)
        cover = CoverView(thumbnails: navigator.context.thumbnails).id("album.cover").accessibilityHidden()
        backdrop = CoverBackdrop(thumbnails: navigator.context.thumbnails)
        super.init(in: navigator)
        header.scene {
            cover
            Stack(.vertical, spacing: 3, alignment: .fill) { [titleLabel, subtitleLabel, factsLabel] }
        }
        scene {
            backdrop
            Stack(.vertical, alignment: .fill) {
                bar
                body.flexible().scene { [header, content.flexible()] }
            }
        }
    }

    func showHeader(title: String, subtitle: String?, cover subject: CoverSubject?) {
        bar.heading.title = title
        bar.heading.subtitle = subtitle
        titleLabel.text = title
        subtitleLabel.text = subtitle ?? ""
        cover.subject = subject
        backdrop.subject = subject
    }

    /// Puts the header above the list on a tall screen, and otherwise beside it if the list keeps enough width.
    override func updateProperties() {
        let area = Size(width: metrics.size.width, height: metrics.size.height - 2 * style.bar)
        let margin = style.edge + style.inset
        let spareWidth = area.width - max(Self.minContentWidth, 3 * style.target)
        let spareHeight = area.height - Self.minContentRowCount * style.row
        let isAbove = area.height > area.width * 0.7 && spareHeight >= Self.minHeaderSize.height
        let factsHeight = 2 * theme.resolve(factsLabel.font).lineHeight + 2 * header.spacing
        let coverSide =
            isAbove
            ? min(spareHeight, area.width * 0.4) - style.inset
            : min(min(spareWidth, area.width * 0.4) - margin, area.height - factsHeight)

        body.axis = isAbove ? .vertical : .horizontal
        header.axis = isAbove ? .horizontal : .vertical
        header.isHidden = !isAbove && spareWidth < Self.minHeaderSize.width
        header.margin(isAbove ? Insets(left: margin, bottom: style.inset, right: margin) : Insets(top: 6, left: margin))
        header.size(width: isAbove ? nil : coverSide, height: isAbove ? coverSide : nil)
        cover.size(width: coverSide, height: coverSide)
        titleLabel.lineLimit = coverSide > 170 ? 3 : coverSide > 115 ? 2 : 1
        for label in [titleLabel, subtitleLabel] { label.isHidden = !isAbove }
        bar.heading.isHidden = isAbove
    }
}

/// A `Backdrop` that loads its own cover, so that it also appears on a screen with no room for the cover itself.
private final class CoverBackdrop: View {
    private let source: CoverView

    init(thumbnails: ThumbnailCache) {
        source = CoverView(thumbnails: thumbnails).size(width: 96, height: 96).aligned(.start, .start).hidden()
        super.init()
        addSubview(source)
        source.imageLoads.observe(self) { this, image in this.scene { [this.source, Backdrop(cover: image)] } }
    }

    var subject: CoverSubject? {
        get { source.subject }
        set { source.subject = newValue }
    }
}
