import TactusCore

/// The rows that features add to the settings, on the screen and in the web remote.
@MainActor package final class FormRegistry {
    /// A settings form that accepts additional rows.
    package enum Location: Sendable {
        case sound, alarms, library, network, display, controls, system, addMusic
    }

    /// Emit it when the value of a registered row has changed.
    package let changes = Signal<Void>()
    private var builders: [Location: [@MainActor () -> FormRow?]] = [:]

    package init() {}

    /// Adds the result of `makeRow` to `location`. It is called at each refresh, and returns nil to hide the row.
    package func addRow(to location: Location, _ makeRow: @escaping @MainActor () -> FormRow?) {
        builders[location, default: []].append(makeRow)
    }

    package func makeRows(for location: Location) -> [FormRow] { builders[location, default: []].compactMap { $0() } }
}
