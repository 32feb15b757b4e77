import TactusCore
import TactusHost
import TactusLocalization
import TactusViewModels

/// The form that shows the health check's findings, the free space, the version and the network address.
@MainActor final class HealthForm: Form {
    let state = FormState()
    private let dependencies: SettingsDependencies
    private let version: String
    /// The latest report. Nil while the checks run.
    private var report: HealthReport?

    init(_ dependencies: SettingsDependencies) {
        self.dependencies = dependencies
        version = dependencies.settings.systemInfo.version
    }

    func activate() -> [Subscription] { report == nil ? [load { [self] in await runChecks() }] : [] }

    var content: FormContent {
        guard let report else {
            return FormContent(tr("Health"), placeholder: .init(icon: .health, title: tr("Checking…"), isBusy: true))
        }
        let space = report.freeBytes.map {
            FormRow.info("health.space", tr("Free space"), value: Self.format(byteCount: $0))
        }
        let facts: [FormRow?] = [
            space, .info("health.version", tr("Version"), value: version),
            .info("health.address", tr("Address"), value: report.address ?? tr("Not on a network")),
        ]
        let actions = [
            FormRow.action("health.again", tr("Check again")) { [self] in await runChecks() }.icon(.refresh),
            makeExportRow("health.report", tr("Save a report"), kind: .report, backup: dependencies.system.backup),
        ]
        return FormContent(
            tr("Health"),
            sections: [makeFindingRows(for: report), facts.compactMap { $0 }, actions].map { FormSection(rows: $0) })
    }

    private func runChecks() async {
        report = nil
        refresh()
        report = await dependencies.system.health.checkHealth()
    }

    private func makeFindingRows(for report: HealthReport) -> [FormRow] {
        let status = dependencies.session.library.status
        // Omits the warning about an empty music directory if the library has tracks from a drive or a share.
        let findings = report.findings.filter { status.tracks == 0 || $0.check != "library" || $0.isFailure }
        var rows = findings.enumerated().map { index, finding in
            let text = finding.screenText
            let row = FormRow.action("finding.\(index)", text.title) { [self] in
                if finding.check == "time" { return open(DateTimeForm(clock: dependencies.automation.clock)) }
                showDetails(text.title, text: text.advice + "\n" + finding.detail)
            }
            return row.help(text.advice).icon(finding.isFailure ? .warning : .info)
        }
        if rows.isEmpty {
            rows = [.info("health.well", tr("All is well")).help(tr("Nothing needs attention")).icon(.check)]
        }
        guard status.errorCount > 0 else { return rows }
        let count = tr("%d file", plural: "%d files", count: status.errorCount)
        return rows + [
            .link("health.files", tr("Could not be read"), value: count) { Self.makeFileList(report.unreadableFiles) }
                .icon(.folder)
        ]
    }

    private static func makeFileList(_ files: [HealthReport.UnreadableFile]) -> any Form {
        BasicForm { form in
            let rows = files.enumerated().map { index, file in
                let name = file.path.name.description.printable
                let row = FormRow.action("item.\(index)", name) {
                    form.showDetails(name, text: file.path.description.printable + "\n" + file.reason.localized)
                }
                return row.help(file.reason.localized)
            }
            return FormContent(tr("Could not be read"), rows: rows)
        }
    }

    /// Formats `byteCount` in decimal units, such as "12 GB".
    private static func format(byteCount: Int64) -> String {
        let megabytes = Int(clamping: byteCount / 1_000_000)
        return megabytes < 10_000 ? tr("%s MB", megabytes.localized) : tr("%s GB", (megabytes / 1000).localized)
    }
}
