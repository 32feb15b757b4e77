import TactusUI
import TactusUIComponents
import TactusViewModels

/// The page that displays any form. Within the settings, a large panel shows their groups in a sidebar beside it.
@MainActor package final class FormPage: Page {
    private static let sidebarWidth = 420.0

    let presenter: FormPresenter
    let formView: FormView
    /// Whether the form is the list of settings groups.
    let isSettingsRoot: Bool

    private let row = Stack(.horizontal, alignment: .fill)
    private let hasPrimaryAction: Bool
    private let hasFeaturedRow: Bool
    private var sidebar: FormView?
    private lazy var volumeButton = VolumeButton(context: context).id("page.volume")

    package init(_ form: any Form, isSettingsRoot: Bool = false, in navigator: Navigator) {
        self.isSettingsRoot = isSettingsRoot
        presenter = FormPresenter(form, in: navigator)
        formView = FormView(presenter, in: navigator).flexible()
        let content = form.content
        hasPrimaryAction = content.primaryAction != nil
        hasFeaturedRow = content.featuredRow != nil
        super.init(in: navigator)
        presenter.page = self
        scene { row.scene { formView } }
    }

    /// False where the mini player would leave fewer than four rows, or crowd a form that needs the full height.
    /// The first page of the settings always has it. The title bar of a page without it has a volume button.
    package override var showsMiniPlayer: Bool {
        let size = navigator.metrics.size
        let barHeight = navigator.style.bar
        // Beside the primary action, a volume button would leave a narrow title bar no room for its title.
        let needsFullHeight = hasPrimaryAction ? size.width >= 5.5 * barHeight : hasFeaturedRow
        return isSettingsRoot || size.height >= (needsFullHeight ? 10 : 6) * barHeight
    }

    package override func updateProperties() {
        let needsVolumeButton = !showsMiniPlayer && navigator.flow == nil && context.player.allowsVolumeControl
        formView.bar.pinnedButton = needsVolumeButton ? volumeButton : nil
        guard sizeClass.hasRoomForSidebar, !isSettingsRoot, let root = navigator.settingsPage else {
            if sidebar != nil { setBackButtonHidden(false) }
            formView.omittedRowIDs = []
            sidebar = nil
            row.scene { formView }
            return
        }
        let sidebar = sidebar ?? makeSidebar(for: root)
        self.sidebar = sidebar
        // A group's own page has nothing to return to, since the list of groups is already visible.
        setBackButtonHidden(navigator.pages.dropLast().last === root)
        sidebar.bar.backButton.id = formView.bar.backButton.isHidden ? "back" : "sidebar.back"
        formView.omittedRowIDs = Set(root.presenter.form.content.rows.map(\.id))
        row.scene { [sidebar, formView] }
    }

    private func setBackButtonHidden(_ isHidden: Bool) {
        formView.bar.backButton.isHidden = isHidden
        formView.bar.backButton.id = isHidden ? nil : "back"
    }

    private func makeSidebar(for root: FormPage) -> FormView {
        let sidebar = FormView(root.presenter, isSidebar: true, in: navigator).size(width: Self.sidebarWidth)
        sidebar.bar.backButton.action = { [unowned navigator, unowned root] in
            if navigator.pages.first === root { navigator.close(.backward) } else { navigator.dismiss(root) }
        }
        return sidebar
    }
}

extension SizeClass {
    var hasRoomForSidebar: Bool { horizontal == .large && vertical == .large }
}

extension FormContent {
    /// The first row, if its control is large enough to be displayed beside the list instead of in it.
    var featuredRow: FormRow? {
        let rows = sections.first?.rows ?? []
        switch (rows.first?.control, rows.dropFirst().first?.control) {
        case (.time, .time): return nil
        case (.time, _), (.qrCode, _), (.equaliser, _): return rows.first
        default: return nil
        }
    }
}
