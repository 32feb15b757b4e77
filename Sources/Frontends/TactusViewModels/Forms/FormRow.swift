import TactusCore
import TactusDSP

/// One row of a form: its title, its control with the current value, and the handler of a new value.
package struct FormRow {
    package typealias Handler<Value> = @MainActor (Value) async throws -> Void
    package typealias ActionHandler = @MainActor () async throws -> Void

    /// The reason why a row is offered only on the touchscreen.
    package enum ScreenOnlyReason: Sendable { case cutsConnection, needsTouchscreen }

    /// The question that is asked before a row's handler runs.
    struct Confirmation {
        let title: String
        let message: String?
        let buttonTitle: String
    }

    /// The id, which is unique in its form. It is also the view id on the screen.
    package var id: String
    package var title: String
    package let control: FormControl
    package private(set) var help: String?
    package private(set) var icon: FormIcon?
    package private(set) var isEnabled = true
    /// The reason why the web remote omits the row, or nil if it offers the row.
    package private(set) var screenOnlyReason: ScreenOnlyReason?
    package private(set) var isDestructive = false
    /// The interval between the minutes that a time row offers.
    package private(set) var minuteStep = 5
    private(set) var confirmation: Confirmation?
    private(set) var previewHandler: (@MainActor (FormValue) -> Void)?
    package private(set) var makeDestination: (@MainActor () -> any Form)?
    let handler: Handler<FormValue>

    private init(
        _ id: String, _ title: String, _ control: FormControl, handler: @escaping Handler<FormValue> = { _ in }
    ) {
        self.id = id
        self.title = title
        self.control = control
        self.handler = handler
    }

    package var isScreenOnly: Bool { screenOnlyReason != nil }
    /// Whether submitting `.none` opens a form. It is true for a link, and for a switch that has an editor.
    package var opensForm: Bool { makeDestination != nil }

    // MARK: Modifiers

    package func help(_ text: String?) -> Self { setting(\.help, to: text) }
    package func icon(_ icon: FormIcon?) -> Self { setting(\.icon, to: icon) }
    package func enabled(_ isEnabled: Bool) -> Self { setting(\.isEnabled, to: isEnabled) }
    package func screenOnly(_ reason: ScreenOnlyReason?) -> Self { setting(\.screenOnlyReason, to: reason) }
    package func minuteStep(_ step: Int) -> Self { setting(\.minuteStep, to: step) }
    package func destructive() -> Self { setting(\.isDestructive, to: true) }

    /// Returns a row whose handler runs only after the dialog button `confirm`, titled `button`, is chosen.
    package func confirming(_ title: String, message: String? = nil, button: String) -> Self {
        setting(\.confirmation, to: Confirmation(title: title, message: message, buttonTitle: button))
    }

    /// Returns a row whose title opens the result of `makeForm`, while its control keeps its own handler.
    package func opening(_ makeForm: @escaping @MainActor () -> any Form) -> Self {
        setting(\.makeDestination, to: makeForm)
    }

    /// Returns a row that calls `handler` with the intermediate values of a drag.
    package func previewing(_ handler: @escaping @MainActor (FormValue) -> Void) -> Self {
        setting(\.previewHandler, to: handler)
    }

    private func setting<Value>(_ property: WritableKeyPath<Self, Value>, to value: Value) -> Self {
        var row = self
        row[keyPath: property] = value
        return row
    }
}

extension FormRow {
    package static func toggle(_ id: String, _ title: String, isOn: Bool, set: @escaping Handler<Bool>) -> Self {
        Self(id, title, .toggle(isOn)) { if case .bool(let isOn) = $0 { try await set(isOn) } }
    }

    package static func slider(_ id: String, _ title: String, _ number: FormNumber, set: @escaping Handler<Int>) -> Self
    {
        Self(id, title, .slider(number)) { if case .number(let value) = $0 { try await set(value) } }
    }

    package static func stepper(_ id: String, _ title: String, _ number: FormNumber, set: @escaping Handler<Int>)
        -> Self
    {
        Self(id, title, .stepper(number)) { if case .number(let value) = $0 { try await set(value) } }
    }

    package static func picker(_ id: String, _ title: String, _ choices: FormChoices, set: @escaping Handler<String>)
        -> Self
    {
        makeTextRow(id, title, .picker(choices), set: set)
    }

    package static func segments(_ id: String, _ title: String, _ choices: FormChoices, set: @escaping Handler<String>)
        -> Self
    {
        makeTextRow(id, title, .segments(choices), set: set)
    }

    package static func option(_ id: String, _ title: String, isSelected: Bool, select: @escaping ActionHandler) -> Self
    {
        Self(id, title, .option(isSelected: isSelected)) { _ in try await select() }
    }

    package static func time(_ id: String, _ title: String, _ time: TimeOfDay, set: @escaping Handler<TimeOfDay>)
        -> Self
    {
        Self(id, title, .time(time)) { if case .time(let time) = $0 { try await set(time) } }
    }

    package static func weekdays(
        _ id: String, _ title: String, _ days: Set<Weekday>, set: @escaping Handler<Set<Weekday>>
    ) -> Self {
        Self(id, title, .weekdays(days)) { if case .weekdays(let days) = $0 { try await set(days) } }
    }

    package static func text(_ id: String, _ title: String, _ text: FormText, set: @escaping Handler<String>) -> Self {
        makeTextRow(id, title, .text(text), set: set)
    }

    package static func password(_ id: String, _ title: String, set: @escaping Handler<String>) -> Self {
        text(id, title, FormText(kind: .password), set: set)
    }

    /// Creates an equaliser curve. `set` receives the description of the bands, which is empty if there are none.
    package static func equaliser(_ id: String, _ title: String, _ bands: Equalisation, set: @escaping Handler<String>)
        -> Self
    {
        makeTextRow(id, title, .equaliser(bands), set: set)
    }

    package static func link(
        _ id: String, _ title: String, value: String? = nil, to makeForm: @escaping @MainActor () -> any Form
    ) -> Self {
        Self(id, title, .link(value: value)).opening(makeForm)
    }

    package static func action(_ id: String, _ title: String, value: String? = nil, run: @escaping ActionHandler)
        -> Self
    {
        Self(id, title, .action(value: value)) { _ in try await run() }
    }

    package static func info(_ id: String, _ title: String, value: String? = nil) -> Self {
        Self(id, title, .info(value: value))
    }

    package static func progress(_ id: String, _ title: String, fraction: Double?, text: String? = nil) -> Self {
        Self(id, title, .progress(fraction, text: text))
    }

    package static func qrCode(_ id: String, _ text: String, caption: String) -> Self {
        Self(id, caption, .qrCode(text, caption: caption))
    }

    private static func makeTextRow(
        _ id: String, _ title: String, _ control: FormControl, set: @escaping Handler<String>
    ) -> Self {
        Self(id, title, control) { if case .text(let text) = $0 { try await set(text) } }
    }
}
