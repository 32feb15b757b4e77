import TactusCore
import TactusLocalization
import TactusUI
import TactusUIComponents
import TactusViewModels
import TactusWidgets

/// The controller between a form and the navigator. It submits input, and presents the form's requests and modals.
@MainActor final class FormPresenter {
    let form: any Form
    let context: ScreenContext
    unowned let navigator: Navigator
    weak var page: FormPage?
    /// The id of the row that last opened a form, which a sidebar highlights.
    var openedRowID: String?
    /// The text entry page that is open for one of the form's rows.
    weak var editor: Page?

    /// The `modalRevision` that is presented, and its panel if it is a dialog.
    private var presentedModal: (revision: Int, panel: ModalPanel?)?
    private let modalUpdate = TaskSlot()

    init(_ form: any Form, in navigator: Navigator) {
        self.form = form
        self.navigator = navigator
        context = navigator.context
        form.state.requests.observe(self) { this, request in this.handle(request) }
        form.state.changes.observe(self) { $0.setNeedsModalUpdate() }
    }

    // A modal's handlers retain the form.
    deinit { MainActor.assumeIsolated { form.dismissModal() } }

    func submit(_ value: FormValue, to row: FormRow) {
        if value == .none, row.opensForm { openedRowID = row.id }
        context.perform { [form, weak page] in
            defer { form.refresh() }
            do { try await form.submit(value, toRow: row.id) } catch {
                // A visible form displays its own failure. Any other error is left to the HUD.
                if page?.window == nil || form.state.failure?.rowID != row.id { throw error }
            }
        }
    }

    /// Handles a tap on `row`: opens its editor if it has one, and otherwise submits it.
    func activate(_ row: FormRow) {
        switch row.control {
        case .picker(let choices): showPicker(for: row, choices: choices)
        case .time(let time): showTimeWheel(for: row, time: time)
        case .text(let text): showEditor(for: row, text: text)
        case .info, .progress, .qrCode: break
        default: submit(.none, to: row)
        }
    }

    /// Presents or removes the form's modal in the next iteration of the event loop, outside any view update.
    func setNeedsModalUpdate() {
        if form.state.modal != nil || presentedModal != nil { modalUpdate.start { [self] in updateModal() } }
    }

    /// Pushes `newPage`, in place of `editor` if that is open.
    func push(_ newPage: Page) {
        navigator.setPages(navigator.pages.filter { $0 !== editor } + [newPage], transition: .forward)
    }

    private func handle(_ request: FormRequest) {
        if case .notice(let title, let detail) = request { return context.hud.show(title, detail: detail) }
        // The page may have closed while a handler ran, and the current user may then be a visitor.
        guard let page, let index = navigator.pages.firstIndex(where: { $0 === page }) else { return }
        switch request {
        case .open(let child) where page.isSettingsRoot:
            let style: Transition.Style = page.window == nil ? .fade : .forward
            navigator.setPages(navigator.pages[...index] + [FormPage(child, in: navigator)], transition: style)
        case .open(let child): push(FormPage(child, in: navigator))
        case .close where index > 0: navigator.dismiss(page)
        case .close, .closeAll: navigator.close(.backward)
        case .closeChildren: navigator.pop(to: page)
        case .showItem(let item): context.routes.emit(.item(item))
        case .notice: break
        }
    }

    private func updateModal() {
        let isVisible = page?.window != nil
        if let (revision, panel) = presentedModal {
            let isCurrent = revision == form.state.modalRevision
            // A dialog is open while it is in the window. An editor is open until the form's page is visible again.
            if isCurrent, panel == nil ? !isVisible : isVisible && panel?.window != nil { return }
            presentedModal = nil
            panel?.dismiss()
            if isCurrent { form.dismissModal() }
        }
        guard isVisible, let modal = form.state.modal else { return }
        switch modal {
        case .dialog(let dialog): presentedModal = (form.state.modalRevision, showDialog(dialog))
        case .prompt(let row):
            presentedModal = (form.state.modalRevision, nil)
            activate(row)
        }
    }

    private func showDialog(_ dialog: FormDialog) -> ModalPanel {
        var actions = dialog.buttons.map { button in
            Action(button.id, button.title, isDestructive: button.isDestructive) { [weak self] in
                // The dismissal that precedes this handler must not cancel the dialog before its answer is submitted.
                self?.modalUpdate.cancel()
                self?.submit(.none, to: button)
            }
        }
        if let title = dialog.cancelTitle { actions.append(Action("cancel", title) {}) }
        let panel: ModalPanel =
            dialog.buttons.count > 1 && dialog.cancelTitle != nil && navigator.sizeClass.vertical == .compact
            ? Sheet(title: dialog.title, subtitle: dialog.message, actions: actions)
            : Dialog(title: dialog.title, message: dialog.message, actions: actions, id: "sheet")
        panel.requiresAnswer = dialog.cancelTitle == nil
        panel.onDismiss = { [weak self] in self?.setNeedsModalUpdate() }
        navigator.present(panel)
        return panel
    }
}
