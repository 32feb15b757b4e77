import TactusAutomation
import TactusCore
import TactusLocalization
import TactusViewModels

/// The form that binds the next RFID tag or button, for as long as it is visible.
@MainActor final class TagBindingForm: Form {
    /// The time after which the form closes, so that a later user's tag is not rebound by accident.
    private static let timeout = Duration.seconds(30)

    let state = FormState()
    private let getTitle: @MainActor () -> String
    private let dependencies: SettingsDependencies
    private let parent: (any Form)?
    private let loadTarget: @MainActor () async throws -> RFIDBinding.Target

    /// - Parameter parent: The form to return to after the binding. With nil, only this form closes.
    init(
        title: @autoclosure @escaping @MainActor () -> String, _ dependencies: SettingsDependencies,
        parent: (any Form)? = nil,
        loadTarget: @escaping @MainActor () async throws -> RFIDBinding.Target
    ) {
        getTitle = title
        self.dependencies = dependencies
        self.parent = parent
        self.loadTarget = loadTarget
    }

    private var title: String { getTitle() }

    var content: FormContent {
        FormContent(
            title,
            placeholder: .init(icon: .card, title: tr("Hold a card to the reader"), text: tr("Or press a button.")))
    }

    func activate() -> [Subscription] {
        let timer = dependencies.scheduler.schedule(after: Self.timeout) { [weak self] in self?.close() }
        let binding = load { [self] in
            try await dependencies.rfid.bindNextTag(to: loadTarget())
            showNotice(tr("Assigned"), detail: title)
            if let parent { parent.closeChildren() } else { close() }
        }
        return [binding, Subscription(onCancel: timer.cancel)]
    }
}

extension RFIDBinding.Target {
    var title: String {
        switch self {
        case .music(let reference): reference.displayTitle
        case .action(let action): action.title
        }
    }
}

extension RFIDAction {
    var title: String {
        switch self {
        case .toggle: tr("Play or pause")
        case .next: tr("Next track")
        case .previous: tr("Previous track")
        case .louder: tr("Louder")
        case .quieter: tr("Quieter")
        case .mute: tr("Mute")
        case .shuffle: tr("Shuffle")
        case .sleep: tr("Sleep timer")
        case .stop: tr("Stop")
        }
    }
}
