import TactusCore

/// The view model of one page of controls. The screen and the web remote render the same forms.
@MainActor package protocol Form: AnyObject {
    var state: FormState { get }
    /// The title and rows for the current data, in the current language.
    var content: FormContent { get }

    /// Starts observing and loading. It is called each time the form becomes visible.
    /// - Returns: The subscriptions to retain until the form is hidden.
    func activate() -> [Subscription]
}

extension Form {
    package func activate() -> [Subscription] { [] }

    /// Notifies the renderer that `content` may have changed.
    package func refresh() { state.changes.emit() }

    package func refresh<Value>(on signal: Signal<Value>) -> Subscription {
        signal.observe { [weak self] _ in self?.refresh() }
    }

    /// Runs `work` until the returned subscription ends, and then refreshes. An error becomes `state.failure`.
    package func load(_ work: @escaping @MainActor () async throws -> Void) -> Subscription {
        let task = TaskSlot()
        task.start { [self] in
            do { try await work() } catch {
                try Task.checkCancellation()
                state.failure = FormFailure(error, rowID: nil)
            }
            refresh()
        }
        return Subscription { MainActor.assumeIsolated { task.cancel() } }
    }

    package func open(_ form: any Form) { state.requests.emit(.open(form)) }

    /// Closes this form, and those that were opened from it.
    package func close() { state.requests.emit(.close) }

    /// Closes the forms that were opened from this form.
    package func closeChildren() { state.requests.emit(.closeChildren) }

    package func closeAll() { state.requests.emit(.closeAll) }

    /// Shows a transient confirmation. To report a failure, throw from the row's handler.
    package func showNotice(_ title: @autoclosure () -> String, detail: @autoclosure () -> String? = nil) {
        state.requests.emit(state.localize { .notice(title: title(), detail: detail()) })
    }

    package func present(_ dialog: @autoclosure () -> FormDialog) { state.modal = .dialog(state.localize(dialog)) }

    /// Asks for the value of the text row `row`, which need not be in `content`.
    package func prompt(_ row: @autoclosure () -> FormRow) { state.modal = .prompt(state.localize(row)) }
}

/// A form whose content is built by a closure, for a page that has no state of its own.
@MainActor package final class BasicForm: Form {
    package let state = FormState()
    private let signals: [Signal<Void>]
    private let makeContent: @MainActor (BasicForm) -> FormContent

    /// - Parameter signals: The signals after which `content` is evaluated again.
    package init(observing signals: [Signal<Void>] = [], content: @escaping @MainActor (BasicForm) -> FormContent) {
        self.signals = signals
        makeContent = content
    }

    package var content: FormContent { makeContent(self) }

    package func activate() -> [Subscription] { signals.map { refresh(on: $0) } }
}
