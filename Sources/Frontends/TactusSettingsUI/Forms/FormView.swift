import TactusCore
import TactusLocalization
import TactusUI
import TactusUIComponents
import TactusViewModels
import TactusWidgets

/// The view of a form: its title bar, any failure, and its rows or its placeholder. The form is active while the view
/// is in a window.
@MainActor final class FormView: Stack {
    let bar: TitleBar
    /// The action that replaces the form's `primaryAction`, on a step of the setup guide.
    var nextAction: Action?
    /// The subtitle for a form that has none.
    var fallbackSubtitle: String?
    /// The ids of the rows that are not displayed, because a sidebar has them too.
    var omittedRowIDs = Set<String>() { didSet { if omittedRowIDs != oldValue { setNeedsUpdate() } } }

    private let presenter: FormPresenter
    private let isSidebar: Bool
    private let failureBanner = FailureBanner()
    private let body = Stack(.horizontal, alignment: .fill).flexible()
    private let featuredView: FeaturedRowView
    private let list = SectionedListView().flexible()
    private let placeholder = PlaceholderView().flexible()
    private var subscriptions: [Subscription] = []

    init(_ presenter: FormPresenter, isSidebar: Bool = false, in navigator: Navigator) {
        self.presenter = presenter
        self.isSidebar = isSidebar
        bar = TitleBar("", in: navigator)
        featuredView = FeaturedRowView(presenter)
        super.init(.vertical, alignment: .fill)
        list.id = isSidebar ? "sidebar" : "list"
        if isSidebar { bar.heading.id = "sidebar.title" }
        failureBanner.onClose = { [unowned self] in form.dismissFailure() }
        body.scene { [featuredView, list] }
    }

    private var form: any Form { presenter.form }

    override func windowDidChange() {
        subscriptions = []
        if window != nil {
            subscriptions = [form.state.changes.observe { [unowned self] in setNeedsUpdate() }] + form.activate()
        }
        // Activation may change the content after the view has read it.
        setNeedsUpdate()
        presenter.setNeedsModalUpdate()
    }

    override func updateProperties() {
        let content = form.content
        updateBar(for: content)
        failureBanner.text = form.state.failure?.text
        updatePlaceholder(content.placeholder)
        scene {
            bar
            if failureBanner.text != nil { failureBanner }
            if content.placeholder == nil { body } else { placeholder }
        }
        var sections = content.sections
        for index in sections.indices { sections[index].rows.removeAll { omittedRowIDs.contains($0.id) } }
        let featuredRow = content.featuredRow.flatMap { featuredView.canDisplay($0) ? $0 : nil }
        if featuredRow != nil { sections[0].rows.removeFirst() }
        featuredView.row = featuredRow
        body.axis = sizeClass.isPortrait ? .vertical : .horizontal
        let leadingInset = featuredRow == nil || sizeClass.isPortrait ? style.edge : theme.spacing.small
        list.contentInsets = Insets(left: leadingInset, bottom: theme.spacing.small, right: isSidebar ? 0 : style.edge)
        list.scrollView.keepsIndicator = true
        list.sections = sections.enumerated().flatMap { makeListSections(for: $1, at: $0) }
    }

    private func updateBar(for content: FormContent) {
        bar.heading.title = content.title
        bar.heading.subtitle = content.subtitle ?? fallbackSubtitle
        let primaryAction = content.primaryAction.map { row in
            Action(row.id, row.title, icon: .check) { [presenter] in presenter.submit(.none, to: row) }
        }
        bar.nextAction = nextAction ?? primaryAction
        guard primaryAction != nil else { return }
        bar.backButton.icon = .close
        bar.backButton.accessibilityLabel(tr("Cancel"))
    }

    private func updatePlaceholder(_ model: FormPlaceholder?) {
        placeholder.content = model.map {
            $0.isBusy
                ? .loading
                : .init(
                    icon: $0.icon.artwork, title: $0.title, text: $0.text ?? "", buttonTitle: $0.action?.title ?? "")
        }
        placeholder.button.action = { [presenter] in if let action = model?.action { presenter.activate(action) } }
    }

    private func makeListSections(for section: FormSection, at sectionIndex: Int) -> [ListSection] {
        let highlightedID = isSidebar ? presenter.openedRowID : nil
        let isNarrow = featuredView.row != nil && !sizeClass.isPortrait
        let rows = ListSection(
            "rows.\(sectionIndex)", count: section.rows.count, layout: .rows(height: nil),
            makeCell: { [presenter] in FormRowView(presenter) },
            update: { cell, index in
                let row = section.rows[index]
                cell.show(
                    row, isFirst: index == 0, isLast: index == section.rows.count - 1,
                    isHighlighted: row.id == highlightedID, isNarrow: isNarrow)
            })
        let header =
            sectionIndex == 0 && section.title == nil
            ? nil : makeCaption("header.\(sectionIndex)", section.title, isHeading: true)
        let footerLines = (section.footer ?? "").split(whereSeparator: \.isNewline).enumerated().map { index, line in
            makeCaption("footer.\(sectionIndex).\(index)", String(line), isHeading: false)
        }
        return [header, rows].compactMap { $0 } + footerLines
    }

    /// Creates the text above or below a section, or only the gap above it if `text` is nil.
    private func makeCaption(_ id: String, _ text: String?, isHeading: Bool) -> ListSection {
        let spacing = theme.spacing
        let layout = ListSection.Layout.rows(height: text == nil ? spacing.medium : nil)
        return ListSection(
            id, count: 1, layout: layout, makeCell: { Label(color: Theme.dimText, lineLimit: 40) },
            update: { label, _ in
                label.text = text ?? ""
                label.font = .dynamic(size: 15, weight: isHeading ? .semibold : .regular)
                label.accessibilityRole(isHeading ? .heading : .text)
                label.margin(
                    text == nil
                        ? .zero
                        : Insets(
                            top: isHeading ? spacing.medium : spacing.small, left: spacing.medium,
                            bottom: isHeading ? spacing.small : 0, right: spacing.medium))
            })
    }
}

/// The banner that displays a form's failure until it is closed.
@MainActor private final class FailureBanner: Stack {
    var text: String? { didSet { label.text = text ?? "" } }
    var onClose: () -> Void = {}

    private let label = Label(font: .dynamic(size: 16, weight: .medium), lineLimit: 5).id("failure").accessibilityRole(
        .alert)

    init() {
        super.init(.horizontal, spacing: 8)
        let close = GlyphButton(.close).id("failure.close").accessibilityLabel(tr("Close"))
        close.action = { [unowned self] in onClose() }
        scene { [IconView(.warning, side: 26, color: Theme.warning), label.flexible(), close] }
    }

    override func updateProperties() {
        background(Theme.warning.opacity(0.2), shape: .squircle(radius: theme.cornerRadius))
        margin(Insets(left: style.edge, bottom: theme.spacing.small, right: style.edge))
        padding = Insets(left: theme.spacing.medium)
    }
}
