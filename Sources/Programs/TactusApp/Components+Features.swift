import TactusAccess
import TactusAutomation
import TactusConfig
import TactusMPD
import TactusMedia
import TactusSettingsForms
import TactusUIComponents

/// The registration of media providers and features. Add a new provider, receiver or feature here.
extension Components {
    /// Returns the media providers other than the catalogue and radio, which `MediaLibrary` registers itself.
    static func makeProviders(settings: SettingsStore) -> [any MediaProvider] { [] }

    /// Returns the features in the order in which they start, and in which their warnings take priority.
    func makeFeatures() -> [Feature] {
        let stateDirectory = options.sources.stateDirectory
        let owner = services.session(for: .owner)
        let visitor = services.session(for: .visitor)
        let guest = services.session(for: .guest)

        let receivers = ReceiverContext(
            player: player, guest: guest, schedule: automation.schedule, hud: hud, loop: loop)
        let bluetooth = BluetoothFeature(receivers, player: player, buttonPlayer: visitor.queue)
        let systemInfo = SystemInfoCache(bluetooth: bluetooth)
        systemInfo.observeDevices(kiosk: kiosk, player: player)
        let identity = HostIdentityFeature(systemInfo: systemInfo, hud: hud)
        let testTone = TestToneFeature(player: player, store: store)
        let backup = BackupFeature(
            restorer: restorer, recoveryError: recovery.error, store: store, player: player,
            userStore: local.storage.userStore, documents: documents, kiosk: kiosk, hud: hud)
        let music = MusicSourcesFeature(
            options, followsRestore: recovery.followsRestore, local: local, library: library, player: player,
            automation: automation, drives: drives, hud: hud, loop: loop)
        let shares = SharesFeature(watcher: drives, stateDirectory: stateDirectory, hud: hud)
        let guide = GuideFeature(stateDirectory: stateDirectory, testTone: testTone, music: music, hud: hud, loop: loop)
        let hardware = HardwareController(stateDirectory: stateDirectory, hud: hud, loop: loop)
        let updates = UpdateFeature(
            options, slots: slots, kiosk: kiosk, local: local, player: player, automation: automation, hud: hud)
        let health = HealthChecker(options, local: local)
        let system = SystemControls(
            timeZones: identity, health: health, wifi: WiFiController(), bluetooth: bluetooth,
            music: MusicImporter(watcher: drives, local: local, music: music, stateDirectory: stateDirectory, hud: hud),
            shares: shares, hardware: hardware, guide: guide,
            backup: ExportController(
                watcher: drives, backup: backup, health: health, playCounts: automation.playCounts,
                bluetooth: bluetooth, hud: hud), updates: updates.updater)
        let pinLockout = PINLockout(documents: documents, scheduler: screenClock)
        func makeSettingsDependencies(for interface: SettingsInterface) -> SettingsDependencies {
            SettingsDependencies(
                settings: SettingsController(
                    for: interface, kiosk: kiosk, store: store, cache: systemInfo, restorer: restorer),
                session: owner, automation: automation, rfid: rfid, pairedClients: pairedClients,
                pinLockout: pinLockout,
                system: system, scheduler: screenClock, registry: forms)
        }
        let screens = ScreensFeature(
            kiosk: kiosk, store: store, status: status, guide: guide, hardware: hardware, library: library,
            context: ScreenContext(
                session: visitor, covers: ProviderCovers(covers, library: library), window: kiosk.window, hud: hud),
            dependencies: makeSettingsDependencies(for: .screen))

        return [
            SettingsFeature(store: store),
            PlaybackFeature(player: player, session: owner, store: store),
            AutomationFeature(
                automation: automation, policies: policies, library: library, documents: documents,
                renames: RenamePropagator(
                    automation: automation, rfid: rfid, store: store, library: library, monitor: local.storage)),
            LibraryFeature(options, local: local, library: library, covers: covers, player: player, session: owner),
            VisitorDirectoryFeature(store: store, local: local, library: library),
            DisplayFeature(kiosk: kiosk, manualClock: manualClock, local: local, player: player),
            HostHealthFeature(loop: loop),
            // Autoplay may name a server's music, so this starts before `music`.
            ServerFeature(library: library, player: player, documents: documents, forms: forms, loop: loop),
            backup, identity, shares, guide, testTone, music,
            StorageFeature(store: store, kiosk: kiosk, player: player, storage: local.storage),
            RadioDirectoryFeature(library: library, session: owner, documents: documents, loop: loop),
            PodcastFeature(
                stateDirectory: stateDirectory, library: library, session: owner, documents: documents, forms: forms,
                loop: loop),
            RFIDFeature(rfid: rfid, panel: screens.panel, library: library),
            MPDFeature(
                MPDServer(session: guest, localLibrary: { [local] in local.access }, covers: covers, loop: loop)),
            WebFeature(
                options, services: services, covers: covers, store: store, clients: pairedClients, local: local,
                backup: backup, systemInfo: systemInfo, urlResolver: urlResolver,
                settingsMenu: SettingsMenu(makeSettingsDependencies(for: .web)), updater: updates.updater,
                statusCenter: status, loop: loop),
            AirPlayFeature(receivers),
            bluetooth,
            screens,
            SpeechFeature(kiosk: kiosk, hud: hud, output: player.output),
            updates,
        ]
    }
}
