import PlayerTestSupport
import ProviderTestSupport
import TactusAccess
import TactusAutomation
import TactusCatalogue
import TactusCore
import TactusKiosk
import TactusLocalProvider
import TactusMedia
import TactusMediaLibrary
import TactusPlayerAPI
import TactusPreviews
import TactusRootUI
import TactusServices
import TactusSettingsForms
import TactusUI
import TactusUIComponents
import TactusUserData
import TestSupport
import Testing

/// The real player, library, services, automation and screens, on a manual clock. Each track lasts 20 s.
@MainActor final class SystemFixture {
    /// The objects that a restart replaces.
    private struct Parts {
        let library: MediaLibrary
        let documents: DocumentCache
        let policies: AccessPolicyStore
        let services: MediaServices
        let automation: AutomationCoordinator
        let rfid: RFIDController
        let kiosk: Kiosk
        let root: RootController
        let panel: FrontPanel
    }

    /// The word in the names of all music that visitors must not find.
    nonisolated static let hiddenMarker = "Forbidden"
    /// The start of a Monday, in seconds since 1970.
    nonisolated static let monday = 20_003.0 * 86400

    let audio: PlayerFixture
    /// A further provider, which every boot registers if it is set.
    var remote: UnreliableProvider?
    /// The seconds by which the wall clock is ahead of the manual clock.
    var wallOffset: Double
    var isTimeTrusted = true
    /// Returns the UTC offset in seconds, for a time in seconds since 1970.
    var zoneOffset: (Double) -> Double = { _ in 0 }
    private var parts: Parts?
    private let startTask = TaskSlot()
    /// The number of the current boot, and the manual clock's time at its start.
    private var currentBoot = (number: 0, start: Duration.zero)

    init(_ settings: [String: String] = [:], at hour: Double = 12, isTimeTrusted: Bool = true) async throws {
        audio = try PlayerFixture(keepsState: true) { settings, _ in settings.volumeInitial = 30 }
        wallOffset = Self.monday + hour * 3600
        self.isTimeTrusted = isTimeTrusted
        let tone = Wave(rate: 1000, samples: Array(repeating: 10_000, count: 20_000)).bytes
        let albums = [
            "Kids/Animals": ["Bear", "Cow", "Duck"], "Kids/Bedtime": ["Moon", "Stars"],
            "Kids/Audiobooks/Tale": ["One", "Two"], "Ambient": ["Rain", "Wind"],
            Self.hiddenMarker: [Self.hiddenMarker + " Bear", Self.hiddenMarker + " Moon"],
        ]
        for (album, songs) in albums {
            for (number, song) in zip(1..., songs) {
                try audio.directory.write(tone, to: Path("music/\(album)/0\(number) \(song).wav"))
            }
        }
        try store(settings)
        try await boot()
    }

    var music: Path { audio.directory.path / "music" }
    var status: Status { audio.status }
    var title: String? { status.track?.title }
    var isPlaying: Bool { status.state == .playing }
    var automation: AutomationCoordinator { running.automation }
    var rfid: RFIDController { running.rfid }
    var services: MediaServices { running.services }
    var library: MediaLibrary { running.library }
    var local: LocalProvider { running.library.local }
    var kiosk: Kiosk { running.kiosk }
    var panel: FrontPanel { running.panel }
    var hud: PlayerHUD { running.root.context.hud }
    var visibleViews: [ViewDescription] { kiosk.window.describeViews().filter(\.isVisible) }

    subscript(id: String) -> ViewDescription? { visibleViews.first { $0.id == id } }

    /// Changes `settings`, by name. In a value, `~/` stands for the music directory.
    func set(_ settings: [String: String]) async throws {
        try store(settings)
        running.policies.apply(audio.settings)
        automation.apply(audio.settings)
        rfid.apply(audio.settings)
        running.root.options.settings = audio.settings
        await audio.manual.settle()
    }

    func cutPower() async throws { try await restart(isReboot: true) }

    /// Simulates a power cut after which there is no NTP, and the system clock is 100 days and 11 hours behind.
    func cutPowerOffline() async throws {
        await audio.manual.settle()
        isTimeTrusted = false
        wallOffset -= 100 * 86400 + 11 * 3600
        try await cutPower()
    }

    /// Simulates a clean restart of the kiosk within one boot.
    func restartProcess() async throws {
        automation.shutDown()
        try await restart(isReboot: false)
    }

    /// Waits for the pending writes of documents, and runs the tasks that await them.
    func flushDocuments() async {
        await audio.manual.settle()
        running.documents.flush(timeout: .seconds(120))
        await audio.manual.settle()
    }

    private func restart(isReboot: Bool) async throws {
        await flushDocuments()
        // The previous parts share the manual clock, so they must be deallocated, or their alarm clock rings too.
        // The window and its screens retain each other, which is harmless in a process that has only one window.
        let isAlarmClockAlive = { [weak alarms = automation.alarms] in alarms != nil }
        kiosk.window.root = nil
        kiosk.window.targetRule = nil
        // The window retains the views that await an update until its next frame.
        kiosk.window.render()
        startTask.cancel()
        parts = nil
        try await audio.manual.loop.waitUntil { !isAlarmClockAlive() }
        if isReboot { currentBoot = (currentBoot.number + 1, audio.manual.clock.now) }
        try await audio.restart(settles: false)
        try await boot()
    }

    func advance(_ seconds: Double) async { await audio.advance(seconds) }

    /// Returns the tracks in `directory`, which is relative to `music`.
    func findTracks(in directory: Path) -> TrackList { local.access.resolveTracks(at: [music / directory]).tracks }

    /// Plays `directory` as the owner.
    func play(_ directory: Path) async throws {
        try await audio.send(.open(findTracks(in: directory), .keepingShuffle(from: nil)))
    }

    func tap(_ ids: String..., sourceLocation: SourceLocation = #_sourceLocation) async throws {
        for id in ids {
            // A list loads its summary after its first layout, and its rows after the next.
            for _ in 0..<3 where self[id]?.hit == nil || self[id]?.text == nil { await audio.manual.settle() }
            kiosk.window.endTransitions()
            let center = Rect(try #require(self[id], "\(id)", sourceLocation: sourceLocation).frame).center
            kiosk.window.expectDeliberateTap()
            for phase in [TouchEvent.Phase.down, .up] { kiosk.inject(TouchEvent(phase, finger: 0, at: center)) }
            await audio.manual.settle()
        }
    }

    /// Taps each view in order, after scrolling the list or the sheet until it is touchable.
    func scrollAndTap(_ ids: String...) async throws {
        for id in ids {
            kiosk.window.endTransitions()
            for _ in 0..<40 where self[id]?.hit == nil {
                kiosk.inject(TouchEvent(.down, finger: 0, at: Point(x: 200, y: 150)))
                kiosk.inject(TouchEvent(.move, finger: 0, at: Point(x: 200, y: 110)))
                await advance(0.2)
                kiosk.inject(TouchEvent(.up, finger: 0, at: Point(x: 200, y: 110)))
                await advance(0.5)
            }
            try await tap(id)
        }
    }

    /// Binds `tag` to `path`, which may be relative to `music`.
    func bind(_ tag: String, to path: Path) async throws {
        try await rfid.bind(
            try #require(RFIDTagID(tag)), to: .music(SavedMediaReference(path.isAbsolute ? path : music / path)))
    }

    /// Presents `tag` to the reader, and returns the error that results.
    @discardableResult
    func present(_ tag: String) async throws -> TactusError? {
        let id = try #require(RFIDTagID(tag))
        var error: TactusError?
        let task = TaskSlot()
        task.start { [self] in
            do { try await panel.presentTag(id) } catch let thrown { error = TactusError(thrown) }
        }
        try await audio.wait { !task.isRunning }
        return error
    }

    func scan() async {
        library.scan()
        await audio.manual.settle()
    }

    private var running: Parts {
        guard let parts else { preconditionFailure("the device is off") }
        return parts
    }

    private func store(_ settings: [String: String]) throws {
        var new = audio.settings
        for (name, value) in settings {
            try new.set(.named(name), to: value.replacing("~/", with: "\(music)/"), from: .commandLine)
        }
        audio.updateSettings { $0 = new }
    }

    private func boot() async throws {
        let loop = audio.manual.loop
        let clock = audio.manual.clock
        let settings = audio.settings
        var libraryOptions = LibraryOptions(stateDirectory: audio.directory.path / "state")
        libraryOptions.worker = Fixtures.mediaWorker
        libraryOptions.debounceInterval = .seconds(3600)
        let local = LocalProvider(options: libraryOptions, loop: loop)
        audio.isBusyElsewhere = { [weak local] in
            local.map { $0.pendingQueryCount + $0.pendingJobCount > 0 || $0.status.isScanning } ?? false
        }
        local.add(LibraryRoot(music))
        let library = MediaLibrary(local: local)
        if let remote {
            library.register(remote)
            audio.player.resolveTrack = library.resolvePlayback
        }

        let documents = DocumentCache(store: local.access.userStore)
        let automation = AutomationCoordinator(
            settings: settings, player: audio.player, library: library, documents: documents,
            clocks: AutomationClocks(screen: clock, real: clock, day: makeDayClock()))
        let policies = AccessPolicyStore(settings: settings, library: library)
        automation.autoplay.changes.observe(policies) { [unowned autoplay = automation.autoplay] in
            $0.setAutoplayPaths(autoplay.paths)
        }
        let services = MediaServices(
            player: audio.player, library: library, policies: policies, preserver: automation.queueStash)
        let visitor = services.session(for: .visitor)
        let rfid = RFIDController(settings: settings, player: visitor.queue, library: library, documents: documents)

        let kioskOptions = Kiosk.Options(
            display: .memory(PixelSize(width: 400, height: 240)), millimetres: Size(width: 154, height: 86))
        let kiosk = Kiosk(options: kioskOptions, loop: loop, clock: clock)
        // No test here reads pixels, and painting them would take most of the time.
        kiosk.window.onNeedsFrame = nil
        let context = ScreenContext(session: visitor, covers: NoCovers(), window: kiosk.window)
        context.options.settings = settings
        let dependencies = SettingsDependencies(
            settings: PreviewSettings(), session: services.session(for: .owner), automation: automation, rfid: rfid,
            pairedClients: PairedClientStore(documents: documents, scheduler: clock),
            pinLockout: PINLockout(documents: documents, scheduler: clock),
            system: PreviewSystem(scheduler: clock).controls, scheduler: clock)
        let root = RootController(context: context, window: kiosk.window, dependencies: dependencies)
        parts = Parts(
            library: library, documents: documents, policies: policies, services: services, automation: automation,
            rfid: rfid,
            kiosk: kiosk, root: root, panel: FrontPanel(kiosk: kiosk, root: root))
        startTask.start { await automation.start() }
        await audio.manual.settle()
    }

    private func makeDayClock() -> DayClock {
        let clock = audio.manual.clock
        let dayClock = DayClock(scheduler: clock)
        dayClock.wallTime = { [weak self] in (self?.wallOffset ?? 0) + clock.now.seconds }
        dayClock.isTrusted = { [weak self] in self?.isTimeTrusted == true }
        dayClock.uptime = { [currentBoot] in (clock.now - currentBoot.start).seconds }
        dayClock.bootID = { [currentBoot] in String(currentBoot.number) }
        dayClock.localTime = { [weak self] in LocalTime(minutes: Int(($0 + (self?.zoneOffset($0) ?? 0)) / 60)) }
        return dayClock
    }
}

/// A cover provider that finds no cover.
@MainActor private final class NoCovers: CoverProviding {
    func cover(for art: CoverArt, size: PixelSize) -> Picture? { nil }
}
