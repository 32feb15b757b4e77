import TactusConfig

/// A named set of values for the visitor-mode settings.
package enum VisitorPreset: String, CaseIterable, Sendable {
    case child, museum

    /// The settings that the preset assigns. They exclude the directory, the PIN and visitor mode itself.
    package var changes: [(row: SettingRow, value: String)] {
        let keys = Settings.keys
        return switch self {
        case .child:
            [
                (keys.uiVisitorMay.row, "pause, skip, volume, sleep, browse"), (keys.uiVisitorNetworkMay.row, "auto"),
                (keys.uiVisitorMinVolume.row, "5"), (keys.uiVisitorHoldsNetwork.row, "off"),
                (keys.uiVisitorLayout.row, "wall"),
            ]
        case .museum:
            [
                (keys.uiVisitorMay.row, "pause, seek, volume, browse"), (keys.uiVisitorNetworkMay.row, "none"),
                (keys.uiVisitorMinVolume.row, "20"), (keys.uiVisitorHoldsNetwork.row, "on"),
                (keys.uiVisitorLayout.row, "exhibit"),
            ]
        }
    }

    package func isApplied(in settings: Settings) -> Bool {
        changes.allSatisfy { settings.text(of: $0.row) == $0.value }
    }

    /// Calls `set` for every one of `changes`, and then throws the first error, if there was any.
    @MainActor
    package func apply(with set: @MainActor (SettingRow, String) async throws -> Void) async throws {
        var firstError: (any Error)?
        for (row, value) in changes {
            do { try await set(row, value) } catch { firstError = firstError ?? error }
        }
        if let firstError { throw firstError }
    }
}
