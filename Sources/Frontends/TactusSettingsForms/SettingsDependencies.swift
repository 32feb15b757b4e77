import TactusAccess
import TactusAutomation
import TactusBackup
import TactusCore
import TactusHost
import TactusMounts
import TactusNetwork
import TactusProvisioning
import TactusServices
import TactusUpdates
import TactusViewModels

/// The services that the settings forms use.
@MainActor package struct SettingsDependencies {
    package let settings: any SettingsControlling
    /// The owner's session, which no policy restricts.
    package let session: ServiceSession
    package let automation: AutomationCoordinator
    package let rfid: RFIDController
    let pairedClients: PairedClientStore
    package let pinLockout: PINLockout
    package let system: SystemControls
    let scheduler: any Scheduler
    let registry: FormRegistry

    package init(
        settings: any SettingsControlling, session: ServiceSession, automation: AutomationCoordinator,
        rfid: RFIDController, pairedClients: PairedClientStore, pinLockout: PINLockout, system: SystemControls,
        scheduler: any Scheduler, registry: FormRegistry = FormRegistry()
    ) {
        self.settings = settings
        self.session = session
        self.automation = automation
        self.rfid = rfid
        self.pairedClients = pairedClients
        self.pinLockout = pinLockout
        self.system = system
        self.scheduler = scheduler
        self.registry = registry
    }
}

/// The interfaces through which the settings forms control the host system, one for each subsystem.
package struct SystemControls {
    let timeZones: any TimeZoneProviding
    let health: any HealthChecking
    let wifi: any WiFiControlling
    let bluetooth: any BluetoothProviding
    let music: any MusicImporting
    let shares: any ShareControlling
    let hardware: any HardwareControlling
    package let guide: any GuideControlling
    let backup: any BackupControlling
    let updates: any UpdateControlling

    package init(
        timeZones: any TimeZoneProviding, health: any HealthChecking, wifi: any WiFiControlling,
        bluetooth: any BluetoothProviding, music: any MusicImporting, shares: any ShareControlling,
        hardware: any HardwareControlling, guide: any GuideControlling, backup: any BackupControlling,
        updates: any UpdateControlling
    ) {
        self.timeZones = timeZones
        self.health = health
        self.wifi = wifi
        self.bluetooth = bluetooth
        self.music = music
        self.shares = shares
        self.hardware = hardware
        self.guide = guide
        self.backup = backup
        self.updates = updates
    }
}
