import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusDiagnostics

/// The feature that registers the `config` and `preset` routes, and warns about invalid or unsaved settings.
final class SettingsFeature: Feature {
    private let store: SettingsStore

    init(store: SettingsStore) {
        self.store = store
        super.init()
        store.saver.changes.observe(statusChanges) { $0.emit() }
    }

    override var warnings: [Warning] {
        Warning.list(store.settings.errors) + Warning.list([store.saver.error.map(DeviceError.settingsNotSaved)])
    }

    override func registerRoutes(in routes: ControlRoutes) { routes.addSettingsRoutes(store: store) }

    override func flush(timeout: Duration) { store.finishSaving(timeout: timeout) }
}
