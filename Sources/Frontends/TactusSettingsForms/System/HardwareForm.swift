import TactusCore
import TactusLocalization
import TactusProvisioning
import TactusViewModels

/// The form that shows and changes the `HardwareConfiguration`. Each change needs a restart.
@MainActor final class HardwareForm: Form {
    let state = FormState()
    private let hardware: any HardwareControlling
    private let profileKind: BoardProfile.Kind?
    private var configuration: HardwareConfiguration?

    /// - Parameter profileKind: The kind of profile to choose, or nil for the overview.
    init(_ hardware: any HardwareControlling, profileKind: BoardProfile.Kind? = nil) {
        self.hardware = hardware
        self.profileKind = profileKind
    }

    func activate() -> [Subscription] {
        [load { [self] in configuration = await hardware.loadHardwareConfiguration() }]
    }

    var content: FormContent {
        let rows = configuration.map { configuration in
            profileKind.map { makeProfileRows(of: $0, in: configuration) } ?? makeOverviewRows(for: configuration)
        }
        return FormContent(profileKind?.title ?? tr("Hardware"), rows: rows ?? [])
    }

    private func makeOverviewRows(for configuration: HardwareConfiguration) -> [FormRow] {
        let links = BoardProfile.Kind.allCases.map { kind in
            let applied = configuration.profiles.first { $0.kind == kind && $0.isApplied }
            return FormRow.link("hardware." + kind.rawValue, kind.title, value: applied?.screenTitle ?? tr("None")) {
                [hardware] in
                HardwareForm(hardware, profileKind: kind)
            }
        }
        let title = tr("Protect the system")
        let help = tr("From power cuts and wear")
        let protection = FormRow.toggle("hardware.protect", title, isOn: configuration.protectsRoot) { [self] isOn in
            try await applyChange { try await hardware.setRootProtection(isOn) }
        }
        let button = configuration.protectsRoot ? tr("Switch it off") : tr("Switch it on")
        return links + [
            protection.help(help).enabled(!configuration.isProtectionFixed).confirming(
                title, message: help, button: button),
            .action("hardware.restart", tr("Restart")) { [self] in offerRestart(reason: nil) },
        ]
    }

    private func makeProfileRows(of kind: BoardProfile.Kind, in configuration: HardwareConfiguration) -> [FormRow] {
        let profiles = configuration.profiles.filter { $0.kind == kind }
        let applied = profiles.first(where: \.isApplied)
        return ([nil] + profiles).map { (profile: HardwareConfiguration.Profile?) in
            let id = "profile." + (profile?.name ?? "none")
            let title = profile?.screenTitle ?? tr("None")
            guard profile?.name != applied?.name else { return .option(id, title, isSelected: true) {} }
            let row = FormRow.option(id, title, isSelected: false) { [self] in
                try await applyChange {
                    if let profile { return try await hardware.applyProfile(named: profile.name) }
                    if let applied { try await hardware.removeProfile(named: applied.name) }
                }
            }
            return row.confirming(
                title, message: kind == .panel ? tr("It is undone unless you keep it") : nil, button: tr("Use it"))
        }
    }

    private func applyChange(_ change: @MainActor () async throws -> Void) async throws {
        try await change()
        configuration = await hardware.loadHardwareConfiguration()
        offerRestart(reason: tr("The change needs a restart"))
    }

    private func offerRestart(reason: String?) {
        let restart = FormRow.action("confirm", tr("Restart")) { [self] in
            showNotice(tr("Restarting"))
            try await hardware.restart()
        }
        present(FormDialog(tr("Restart now?"), message: reason, buttons: [restart], cancelTitle: tr("Later")))
    }
}

extension HardwareConfiguration.Profile {
    /// The profile titles that are not product names, and so have translations.
    private static let translatableTitles: [Message] = [
        translatable("Any HDMI monitor or television"),
        translatable("No splash, logo, text or cursor before the player"),
    ]

    fileprivate var screenTitle: String {
        Self.translatableTitles.first { $0.description == title }?.localized ?? title
    }
}

extension BoardProfile.Kind {
    fileprivate var title: String {
        switch self {
        case .panel: tr("Panel")
        case .sound: tr("Sound board")
        case .boot: tr("Start-up")
        }
    }
}
