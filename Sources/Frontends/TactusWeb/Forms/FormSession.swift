import TactusControl
import TactusCore
import TactusLocalization
import TactusMedia
import TactusViewModels

/// The stack of forms that one browser tab has open. It is the web remote's counterpart of the screen's navigator.
@MainActor
final class FormSession {
    /// A form on the stack.
    private struct Entry {
        let form: any Form
        /// The serial number by which a request names the form that the user saw.
        let pageID: Int
        /// The id of the row that opened the form.
        let originRowID: String?
        let subscriptions: [Subscription]
    }

    /// Emits once after any number of changes in one turn of the event loop.
    let changes = Signal<Void>()

    private let language: Language
    private var stack: [Entry] = []
    /// The number of forms beneath the one at which the user entered.
    private var hiddenCount = 0
    private var activation: [Subscription] = []
    private var lastPageID = 0
    private var lastSubmittedRowID: String?
    private var notice: FormReply.Notice?
    private var link: FormReply.Link?
    private var isEmissionPending = false

    init(root: any Form, language: Language) {
        self.language = language
        push(root)
    }

    /// The reply that describes the top form, in the session's language.
    var reply: FormReply {
        guard let top = stack.last else { return FormReply(depth: 0, page: nil, notice: notice) }
        let page = language.withCurrent { FormReply.Page(top.form, id: top.pageID, origin: top.originRowID) }
        return FormReply(depth: stack.count - hiddenCount, page: page, notice: notice, link: link)
    }

    /// Follows the links `rowIDs`, and makes the form that they lead to the first that the user sees.
    func enter(at rowIDs: [String]) async throws {
        for id in rowIDs {
            guard let top = stack.last, top.form.content.rows.contains(where: { $0.id == id && $0.opensForm }) else {
                throw APIError(404, "the form has no link '\(id.prefix(80))'")
            }
            try await submit(.none, toRow: id, of: top.form)
        }
        hiddenCount = stack.count - 1
    }

    /// Returns the top form, or throws if it is not the form `pageID`.
    func findForm(pageID: Int) throws -> any Form {
        guard let top = stack.last, top.pageID == pageID else {
            throw APIError(409, translatable("That option is no longer available"))
        }
        return top.form
    }

    func submit(_ value: FormValue, toRow id: String, of form: any Form) async throws {
        lastSubmittedRowID = id
        try await form.submit(value, toRow: id, isRemote: true)
    }

    /// Closes the forms above `depth`. A depth of 0 closes all of them.
    func closeForms(above depth: Int) { truncateStack(to: hiddenCount + depth) }

    private func push(_ form: any Form) {
        lastPageID += 1
        let pageID = lastPageID
        form.state.language = language
        let subscriptions = [
            form.state.changes.observe { [weak self] in self?.scheduleEmission() },
            form.state.requests.observe { [weak self] in self?.handle($0, from: pageID) },
        ]
        stack.append(Entry(form: form, pageID: pageID, originRowID: lastSubmittedRowID, subscriptions: subscriptions))
        activateTopForm()
    }

    private func handle(_ request: FormRequest, from pageID: Int) {
        guard let index = stack.firstIndex(where: { $0.pageID == pageID }) else { return }
        switch request {
        case .open(let form): push(form)
        case .close: truncateStack(to: index)
        case .closeChildren: truncateStack(to: index + 1)
        case .closeAll: truncateStack(to: 0)
        case .showItem(let item):
            link = item.query?.id.map {
                FormReply.Link(list: $0.description, title: item.title, subtitle: item.subtitle)
            }
            scheduleEmission()
        case .notice(let title, let detail):
            notice = FormReply.Notice(id: (notice?.id ?? 0) + 1, title: title, detail: detail)
            scheduleEmission()
        }
    }

    private func truncateStack(to count: Int) {
        guard count < stack.count else { return }
        let closed = stack.suffix(from: count > hiddenCount ? count : 0)
        stack.removeLast(closed.count)
        // Dismissing a dialog runs its `onCancel`, which may revert a trial.
        for entry in closed.reversed() { entry.form.dismissModal() }
        activateTopForm()
    }

    private func activateTopForm() {
        activation = []
        let top = stack.last
        let subscriptions = top?.form.activate() ?? []
        // `activate()` may itself have opened or closed a form.
        if top?.pageID == stack.last?.pageID { activation = subscriptions }
        scheduleEmission()
    }

    private func scheduleEmission() {
        guard !isEmissionPending else { return }
        isEmissionPending = true
        Task { [weak self] in
            self?.isEmissionPending = false
            self?.changes.emit()
        }
    }
}
