import TactusConfig
import TactusCore
import TactusLocalization
import TactusViewModels

/// The form that lists the spans of the opening hours or of the night hours, and opens an editor for each.
@MainActor final class HoursForm: Form {
    let state = FormState()
    private let row: SettingRow
    private let settings: any SettingsControlling

    init(_ row: SettingRow, _ dependencies: SettingsDependencies) {
        self.row = row
        settings = dependencies.settings
    }

    private var spans: [WeeklySchedule.Span] { WeeklySchedule(parsing: settings.settings.text(of: row))?.spans ?? [] }

    func activate() -> [Subscription] { [refresh(on: settings.changes)] }

    var content: FormContent {
        let spanRows = spans.enumerated().map { index, span in
            FormRow.link(
                "item.\(index)", span.format(hourCycle: settings.settings.uiClock), value: span.days.screenText
            ) {
                [self] in makeEditor(replacing: span)
            }
        }
        let add = FormRow.link("add", tr("Add hours")) { [self] in makeEditor(replacing: nil) }
        return FormContent(row.title.localized, rows: spanRows + [add.icon(.add)])
    }

    /// Creates the editor of `original`, or of a new span if it is nil. Nothing changes until Save is chosen.
    private func makeEditor(replacing original: WeeklySchedule.Span?) -> any Form {
        let isNight = row.name == Settings.keys.clockNightHours.name
        var draft =
            original
            ?? WeeklySchedule.Span(from: TimeOfDay(hour: isNight ? 19 : 9), to: TimeOfDay(hour: isNight ? 7 : 17))
        return BasicForm { [self] _ in
            let rows: [FormRow] = [
                .time("from", tr("From"), draft.start) { draft.start = $0 },
                .time("until", tr("Until"), draft.end) { draft.end = $0 },
                .weekdays("days", tr("Days"), draft.days) { if !$0.isEmpty { draft.days = $0 } },
            ]
            let remove = FormRow.action("remove", tr("Remove")) { [self] in try await replace(original, with: nil) }
                .destructive().confirming(tr("Remove these hours?"), button: tr("Remove"))
            return FormContent(
                row.title.localized,
                sections: [FormSection(rows: rows), FormSection(rows: original == nil ? [] : [remove])],
                primaryAction: .action("save", tr("Save")) { [self] in try await replace(original, with: draft) })
        }
    }

    private func replace(_ original: WeeklySchedule.Span?, with replacement: WeeklySchedule.Span?) async throws {
        var spans = spans
        let range = spans.firstIndex { $0 == original }.map { $0..<$0 + 1 } ?? spans.endIndex..<spans.endIndex
        spans.replaceSubrange(range, with: replacement.map { [$0] } ?? [])
        try await settings.set(row, to: spans.isEmpty ? "off" : WeeklySchedule(spans).description)
        closeChildren()
    }
}

extension WeeklySchedule.Span {
    func format(hourCycle: HourCycle?) -> String {
        "\(start.formatTime(hourCycle: hourCycle)) – \(end.formatTime(hourCycle: hourCycle))"
    }
}
