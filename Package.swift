// swift-tools-version: 6.0
import PackageDescription

/// Whether Scripts/fuzz is building the fuzzer.
let isFuzzing = Context.environment["TACTUS_FUZZ"] != nil

/// A Debian library, found through pkg-config.
func system(_ name: String, pkgConfig: String, apt: String) -> Target {
    .systemLibrary(name: name, path: "Sources/C/\(name)", pkgConfig: pkgConfig, providers: [.apt([apt])])
}

/// Thin C or C++ for what Swift cannot call: macros, `longjmp`, C++ classes.
func shim(_ name: String, links libraries: [String] = []) -> Target {
    .target(name: name, path: "Sources/C/\(name)", linkerSettings: libraries.map { .linkedLibrary($0) })
}

/// A directory of Sources, and the directory of the same name in Tests. The cases run from the bottom up.
///
/// Every target lists exactly the modules that it imports, which Scripts/lint enforces.
enum Layer: String {
    case base, toolkit, media, system, providers, worker, audio, services, frontends, programs, support

    var directory: String { rawValue.prefix(1).uppercased() + rawValue.dropFirst() }

    /// - Parameter isOptimized: False for a module with no loop over frames, samples, tracks or bytes. Without the
    ///   optimiser it compiles in a quarter of the time.
    func module(_ name: String, isOptimized: Bool = true, uses dependencies: [Target.Dependency]) -> Target {
        .target(
            name: name, dependencies: dependencies, path: "Sources/\(directory)/\(name)",
            swiftSettings: isOptimized ? [] : [.unsafeFlags(["-Onone"])])
    }

    /// Returns a test target, which a release build skips. The fuzzer is a program, and cannot depend on one.
    func testSupport(_ name: String, uses dependencies: [Target.Dependency]) -> Target {
        isFuzzing
            ? .target(name: name, dependencies: dependencies, path: "Tests/\(directory)/\(name)")
            : tests(name, uses: dependencies)
    }

    func tests(_ name: String, uses dependencies: [Target.Dependency]) -> Target {
        .testTarget(name: name, dependencies: dependencies, path: "Tests/\(directory)/\(name)")
    }
}

func program(_ name: String, uses dependencies: [Target.Dependency]) -> Target {
    .executableTarget(name: name, dependencies: dependencies, path: "Sources/Programs/\(name)")
}

let cLibraries: [Target] = [
    system("CALSA", pkgConfig: "alsa", apt: "libasound2-dev"),
    system("CDRM", pkgConfig: "libdrm", apt: "libdrm-dev"),
    system("CEBUR128", pkgConfig: "libebur128", apt: "libebur128-dev"),
    system("CEvdev", pkgConfig: "libevdev", apt: "libevdev-dev"),
    system("CExif", pkgConfig: "libexif", apt: "libexif-dev"),
    system("CExpat", pkgConfig: "expat", apt: "libexpat1-dev"),
    system("CFLAC", pkgConfig: "flac", apt: "libflac-dev"),
    system("CGLib", pkgConfig: "glib-2.0", apt: "libglib2.0-dev"),
    system("CInput", pkgConfig: "libinput", apt: "libinput-dev"),
    system("CMicroHTTPD", pkgConfig: "libmicrohttpd", apt: "libmicrohttpd-dev"),
    system("CMPG123", pkgConfig: "libmpg123", apt: "libmpg123-dev"),
    system("COgg", pkgConfig: "opusfile", apt: "libopusfile-dev"),
    system("CPango", pkgConfig: "pangocairo", apt: "libpango1.0-dev"),
    system("CPCSC", pkgConfig: "libpcsclite", apt: "libpcsclite-dev"),
    system("CPixman", pkgConfig: "pixman-1", apt: "libpixman-1-dev"),
    system("CQREncode", pkgConfig: "libqrencode", apt: "libqrencode-dev"),
    .systemLibrary(name: "CSonic", path: "Sources/C/CSonic", providers: [.apt(["libsonic-dev"])]),
    system("CSoxr", pkgConfig: "soxr", apt: "libsoxr-dev"),
    system("CSQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev"),
    system("CSystemd", pkgConfig: "libsystemd", apt: "libsystemd-dev"),
    system("CUchardet", pkgConfig: "uchardet", apt: "libuchardet-dev"),
    system("CUdev", pkgConfig: "libudev", apt: "libudev-dev"),
    shim("CCurl"),  // Links nothing: libcurl is loaded on demand.
    shim("CFFmpeg"),  // Links nothing: FFmpeg is loaded on demand.
    shim("CPictures", links: ["jpeg", "png"]),
    shim("CSeccomp", links: ["seccomp"]),
    shim("CSystem", links: ["dispatch"]),
    shim("CTagLib", links: ["tag"]),
    shim("CWorkerSandbox", links: ["seccomp"]),
]

let modules: [Target] = [
    Layer.base.module("TactusCore", uses: ["CSystem"]),
    Layer.base.module("TactusDBus", uses: ["CSystemd", "TactusCore"]),
    Layer.base.module("TactusLocalization", uses: ["TactusCore"]),
    Layer.base.module("TactusText", uses: ["CGLib", "CUchardet", "TactusCore"]),
    Layer.base.module("TactusUdev", uses: ["CUdev", "TactusCore"]),

    Layer.toolkit.module("TactusGraphics", uses: ["CPango", "CPixman", "TactusCore"]),
    Layer.toolkit.module("TactusDisplay", uses: ["CDRM", "CSystem", "TactusCore", "TactusUdev"]),
    Layer.toolkit.module("TactusImages", uses: ["CPictures", "TactusCore", "TactusGraphics"]),
    Layer.toolkit.module("TactusInput", uses: ["CEvdev", "CInput", "CSystem", "TactusCore", "TactusUdev"]),
    Layer.toolkit.module("TactusUI", uses: ["TactusCore", "TactusGraphics", "TactusLocalization"]),
    Layer.toolkit.module("TactusWidgets", uses: ["TactusCore", "TactusGraphics", "TactusLocalization", "TactusUI"]),
    Layer.toolkit.module(
        "TactusKiosk",
        uses: [
            "TactusCore", "TactusDisplay", "TactusGraphics", "TactusInput", "TactusUI", "TactusUdev", "TactusWidgets",
        ]),

    Layer.media.module("TactusConversion", uses: ["CSoxr"]),
    Layer.media.module("TactusDSP", uses: ["TactusCore", "TactusText"]),
    Layer.media.module("TactusMedia", uses: ["TactusCore", "TactusText"]),
    Layer.media.module("TactusPlaylists", uses: ["TactusCore", "TactusMedia", "TactusText"]),
    Layer.media.module("TactusWorkerProtocol", uses: ["TactusCore", "TactusMedia", "TactusText"]),
    Layer.media.module("TactusFeedProtocol", uses: ["TactusMedia", "TactusWorkerProtocol"]),
    Layer.media.module("TactusRadioBrowserProtocol", uses: ["TactusMedia", "TactusWorkerProtocol"]),
    Layer.media.module(
        "TactusServerProtocol", uses: ["TactusCore", "TactusMedia", "TactusText", "TactusWorkerProtocol"]),
    Layer.media.module("TactusTimedText", uses: ["TactusCore", "TactusMedia", "TactusPlaylists", "TactusText"]),
    Layer.media.module("TactusUserData", uses: ["TactusCore", "TactusMedia", "TactusPlaylists", "TactusText"]),

    Layer.system.module("TactusRFID", isOptimized: false, uses: ["CPCSC", "TactusCore"]),
    Layer.system.module("TactusHost", isOptimized: false, uses: ["TactusCore", "TactusText"]),
    Layer.system.module(
        "TactusConfig", uses: ["TactusCore", "TactusDSP", "TactusLocalization", "TactusMedia", "TactusText"]),
    Layer.system.module(
        "TactusNetwork", isOptimized: false, uses: ["TactusCore", "TactusDBus", "TactusHost", "TactusText"]),
    Layer.system.module(
        "TactusMounts", isOptimized: false,
        uses: ["CSystem", "TactusCore", "TactusHost", "TactusMedia", "TactusPlaylists", "TactusText"]),
    Layer.system.module(
        "TactusProvisioning", isOptimized: false,
        uses: ["TactusConfig", "TactusCore", "TactusHost", "TactusNetwork", "TactusText"]),
    Layer.system.module(
        "TactusUpdates", isOptimized: false,
        uses: ["TactusConfig", "TactusCore", "TactusDBus", "TactusHost", "TactusWorkerProtocol"]),
    Layer.system.module(
        "TactusBackup", uses: ["TactusConfig", "TactusCore", "TactusMounts", "TactusProvisioning", "TactusUserData"]),
    Layer.system.module(
        "TactusPrivilegedHelper", isOptimized: false,
        uses: ["CSystem", "TactusCore", "TactusHost", "TactusMounts", "TactusNetwork", "TactusProvisioning"]),

    Layer.providers.module(
        "TactusCatalogue",
        uses: [
            "CSQLite", "CSystem", "TactusConfig", "TactusCore", "TactusMedia", "TactusServerProtocol", "TactusText",
            "TactusUserData", "TactusWorkerProtocol",
        ]),
    Layer.providers.module(
        "TactusRadioDirectory",
        uses: [
            "TactusCore", "TactusHost", "TactusMedia", "TactusRadioBrowserProtocol", "TactusText", "TactusUserData",
            "TactusWorkerProtocol",
        ]),
    Layer.providers.module(
        "TactusLocalProvider",
        uses: [
            "TactusCatalogue", "TactusConfig", "TactusCore", "TactusMedia", "TactusPlaylists", "TactusText",
            "TactusUserData",
        ]),
    Layer.providers.module(
        "TactusPodcastProvider",
        uses: [
            "TactusCatalogue", "TactusCore", "TactusFeedProtocol", "TactusMedia", "TactusText", "TactusUserData",
            "TactusWorkerProtocol",
        ]),
    Layer.providers.module(
        "TactusRadioProvider", uses: ["TactusCatalogue", "TactusCore", "TactusMedia", "TactusText", "TactusUserData"]),
    Layer.providers.module(
        "TactusServerLibrary",
        uses: [
            "TactusCatalogue", "TactusCore", "TactusLocalProvider", "TactusMedia", "TactusServerProtocol", "TactusText",
            "TactusUserData", "TactusWorkerProtocol",
        ]),
    Layer.providers.module(
        "TactusMediaLibrary",
        uses: [
            "TactusCore", "TactusLocalProvider", "TactusMedia", "TactusRadioProvider", "TactusServerLibrary",
            "TactusUserData",
        ]),

    Layer.worker.module("TactusXML", uses: ["CExpat", "TactusCore", "TactusText"]),
    Layer.worker.module(
        "TactusWorkerSandbox", uses: ["CSystem", "CWorkerSandbox", "TactusCore", "TactusWorkerProtocol"]),
    Layer.worker.module(
        "TactusFeedParser", uses: ["TactusCore", "TactusFeedProtocol", "TactusMedia", "TactusText", "TactusXML"]),
    Layer.worker.module(
        "TactusDecoding",
        uses: [
            "CCurl", "CExif", "CFFmpeg", "CFLAC", "CMPG123", "COgg", "CPictures", "CPixman", "CSonic", "CSystem",
            "CTagLib", "TactusConversion", "TactusCore", "TactusFeedParser", "TactusMedia", "TactusPlaylists",
            "TactusText", "TactusWorkerProtocol",
        ]),
    Layer.worker.module("TactusDemo", uses: ["CFLAC", "TactusCore", "TactusDecoding", "TactusMedia"]),
    Layer.worker.module(
        "TactusNetworkJobs", isOptimized: false,
        uses: [
            "TactusCore", "TactusDecoding", "TactusFeedParser", "TactusFeedProtocol", "TactusMedia", "TactusPlaylists",
            "TactusRadioBrowserProtocol", "TactusText", "TactusXML",
        ]),
    Layer.worker.module(
        "TactusScanning",
        uses: [
            "CEBUR128", "CSystem", "TactusCatalogue", "TactusConversion", "TactusCore", "TactusDecoding", "TactusMedia",
            "TactusPlaylists", "TactusServerProtocol", "TactusText", "TactusTimedText", "TactusWorkerProtocol",
        ]),
    Layer.worker.module(
        "TactusServerClients",
        uses: ["TactusCore", "TactusDecoding", "TactusMedia", "TactusServerProtocol", "TactusText", "TactusXML"]),

    Layer.audio.module("TactusPlayerAPI", uses: ["TactusCore", "TactusMedia"]),
    Layer.audio.module(
        "TactusAudioEngine",
        uses: [
            "CALSA", "CSystem", "TactusCore", "TactusDBus", "TactusDSP", "TactusMedia", "TactusPlayerAPI", "TactusText",
            "TactusUdev", "TactusWorkerProtocol",
        ]),
    Layer.audio.module(
        "TactusPlayer",
        uses: [
            "TactusAudioEngine", "TactusConfig", "TactusCore", "TactusMedia", "TactusPlayerAPI", "TactusWorkerProtocol",
        ]),
    Layer.audio.module(
        "TactusReceivers",
        uses: [
            "TactusAudioEngine", "TactusConversion", "TactusCore", "TactusDBus", "TactusMedia", "TactusNetwork",
            "TactusPlayerAPI", "TactusWorkerProtocol",
        ]),

    Layer.services.module(
        "TactusAccess",
        uses: ["TactusConfig", "TactusCore", "TactusMedia", "TactusPlaylists", "TactusText", "TactusUserData"]),
    Layer.services.module(
        "TactusServices", uses: ["TactusAccess", "TactusConfig", "TactusCore", "TactusMedia", "TactusPlayerAPI"]),
    Layer.services.module(
        "TactusAutomation",
        uses: [
            "TactusAccess", "TactusConfig", "TactusCore", "TactusLocalization", "TactusMedia", "TactusPlayerAPI",
            "TactusServices", "TactusText", "TactusUI", "TactusUserData",
        ]),

    Layer.frontends.module("TactusCommandLine", uses: ["TactusCore"]),
    Layer.frontends.module("TactusControl", uses: ["CSystem", "TactusCore"]),
    Layer.frontends.module("TactusHTTP", uses: ["CMicroHTTPD", "TactusCore", "TactusLocalization"]),
    Layer.frontends.module("TactusReplyMapping", uses: ["TactusControl", "TactusMedia", "TactusPlayerAPI"]),
    Layer.frontends.module(
        "TactusViewModels", isOptimized: false,
        uses: ["CQREncode", "TactusConfig", "TactusCore", "TactusDSP", "TactusLocalization", "TactusMedia"]),
    Layer.frontends.module(
        "TactusDiagnostics", isOptimized: false,
        uses: [
            "CSystem", "TactusAudioEngine", "TactusConfig", "TactusControl", "TactusCore", "TactusDisplay",
            "TactusGraphics", "TactusHost", "TactusInput", "TactusKiosk", "TactusLocalization", "TactusMedia",
            "TactusMounts", "TactusNetwork", "TactusText", "TactusUI", "TactusUdev", "TactusUserData",
        ]),
    Layer.frontends.module(
        "TactusLibraryModels",
        uses: [
            "TactusConfig", "TactusCore", "TactusLocalization", "TactusMedia", "TactusPlayerAPI", "TactusPlaylists",
            "TactusServices",
        ]),
    Layer.frontends.module(
        "TactusMPD",
        uses: [
            "TactusAccess", "TactusConfig", "TactusControl", "TactusCore", "TactusLocalProvider", "TactusMedia",
            "TactusPlayerAPI", "TactusPlaylists", "TactusServices", "TactusText", "TactusUserData", "TactusViewModels",
            "TactusWorkerProtocol",
        ]),
    Layer.frontends.module(
        "TactusSettingsForms", isOptimized: false,
        uses: [
            "TactusAccess", "TactusAutomation", "TactusBackup", "TactusConfig", "TactusCore", "TactusDSP", "TactusHost",
            "TactusLibraryModels", "TactusLocalization", "TactusMedia", "TactusMounts", "TactusNetwork",
            "TactusProvisioning", "TactusServices", "TactusUpdates", "TactusViewModels",
        ]),
    Layer.frontends.module(
        "TactusSourceForms", isOptimized: false,
        uses: [
            "TactusCore", "TactusLocalization", "TactusPodcastProvider", "TactusServerLibrary", "TactusServerProtocol",
            "TactusViewModels",
        ]),
    Layer.frontends.module(
        "TactusUIComponents",
        uses: [
            "TactusConfig", "TactusCore", "TactusGraphics", "TactusLibraryModels", "TactusLocalization", "TactusMedia",
            "TactusPlayerAPI", "TactusServices", "TactusUI", "TactusViewModels", "TactusWidgets",
        ]),
    Layer.frontends.module(
        "TactusWeb",
        uses: [
            "CSystem", "TactusAccess", "TactusConfig", "TactusControl", "TactusCore", "TactusDSP",
            "TactusLibraryModels", "TactusLocalization", "TactusMedia", "TactusMounts", "TactusPlayerAPI",
            "TactusPlaylists", "TactusReplyMapping", "TactusServices", "TactusText", "TactusViewModels",
            "TactusWorkerProtocol",
        ]),
    Layer.frontends.module(
        "TactusControlRoutes",
        uses: [
            "TactusAccess", "TactusAutomation", "TactusConfig", "TactusControl", "TactusCore", "TactusKiosk",
            "TactusLocalProvider", "TactusMedia", "TactusPlayerAPI", "TactusPlaylists", "TactusPodcastProvider",
            "TactusRadioBrowserProtocol", "TactusRadioDirectory", "TactusReplyMapping", "TactusServerLibrary",
            "TactusServerProtocol", "TactusServices", "TactusText", "TactusUI", "TactusUIComponents", "TactusUpdates",
            "TactusUserData",
        ]),
    Layer.frontends.module(
        "TactusPlayerUI",
        uses: [
            "TactusConfig", "TactusCore", "TactusDSP", "TactusGraphics", "TactusLibraryModels", "TactusLocalization",
            "TactusMedia", "TactusPlayerAPI", "TactusServices", "TactusUI", "TactusUIComponents", "TactusWidgets",
        ]),
    Layer.frontends.module(
        "TactusSettingsUI", isOptimized: false,
        uses: [
            "TactusAccess", "TactusConfig", "TactusCore", "TactusDSP", "TactusGraphics", "TactusLocalization",
            "TactusProvisioning", "TactusSettingsForms", "TactusUI", "TactusUIComponents", "TactusViewModels",
            "TactusWidgets",
        ]),
    Layer.frontends.module(
        "TactusVisitorUI",
        uses: [
            "TactusAutomation", "TactusConfig", "TactusCore", "TactusGraphics", "TactusLocalization", "TactusMedia",
            "TactusPlayerAPI", "TactusServices", "TactusUI", "TactusUIComponents", "TactusViewModels", "TactusWidgets",
        ]),
    Layer.frontends.module(
        "TactusRootUI", isOptimized: false,
        uses: [
            "TactusAccess", "TactusAutomation", "TactusConfig", "TactusCore", "TactusInput", "TactusKiosk",
            "TactusLocalization", "TactusMedia", "TactusPlayerUI", "TactusSettingsForms", "TactusSettingsUI",
            "TactusUI", "TactusUIComponents", "TactusViewModels", "TactusVisitorUI", "TactusWidgets",
        ]),
    Layer.frontends.module(
        "TactusPreviews",
        uses: [
            "TactusAccess", "TactusAutomation", "TactusBackup", "TactusConfig", "TactusCore", "TactusDSP",
            "TactusGraphics", "TactusHost", "TactusLocalization", "TactusMedia", "TactusMounts", "TactusNetwork",
            "TactusPlayerAPI", "TactusPlayerUI", "TactusPlaylists", "TactusProvisioning", "TactusRootUI",
            "TactusServices", "TactusSettingsForms", "TactusTimedText", "TactusUI", "TactusUIComponents",
            "TactusUpdates", "TactusUserData", "TactusViewModels",
        ]),

    Layer.programs.module(
        "TactusApp", isOptimized: false,
        uses: [
            "TactusAccess", "TactusAudioEngine", "TactusAutomation", "TactusBackup", "TactusCatalogue", "TactusConfig",
            "TactusControl", "TactusControlRoutes", "TactusCore", "TactusDiagnostics", "TactusHost", "TactusInput",
            "TactusKiosk", "TactusLocalProvider", "TactusLocalization", "TactusMPD", "TactusMedia",
            "TactusMediaLibrary", "TactusMounts", "TactusNetwork", "TactusPlayer", "TactusPlayerAPI",
            "TactusPodcastProvider", "TactusPrivilegedHelper", "TactusProvisioning", "TactusRFID",
            "TactusRadioDirectory", "TactusReceivers", "TactusReplyMapping", "TactusRootUI", "TactusServerLibrary",
            "TactusServices", "TactusSettingsForms", "TactusSourceForms", "TactusUIComponents", "TactusUpdates",
            "TactusUserData", "TactusViewModels", "TactusWeb", "TactusWorkerProtocol",
        ]),
    Layer.programs.module(
        "TactusBenchmarks",
        uses: [
            "TactusCommandLine", "TactusConfig", "TactusCore", "TactusDisplay", "TactusGraphics", "TactusLocalization",
            "TactusMedia", "TactusPreviews", "TactusUI", "TactusUIComponents", "TactusWidgets", "TactusWorkerProtocol",
        ]),
    Layer.programs.module(
        "TactusCLI", isOptimized: false,
        uses: [
            "TactusAccess", "TactusApp", "TactusAudioEngine", "TactusAutomation", "TactusBackup", "TactusBenchmarks",
            "TactusCommandLine", "TactusConfig", "TactusControl", "TactusControlRoutes", "TactusCore",
            "TactusDiagnostics", "TactusFeedProtocol", "TactusHost", "TactusInput", "TactusKiosk", "TactusMPD",
            "TactusMedia", "TactusMounts", "TactusNetwork", "TactusPrivilegedHelper", "TactusProvisioning",
            "TactusText", "TactusUIComponents", "TactusUpdates", "TactusUserData", "TactusWorkerProtocol",
        ]),
]

let programs: [Target] = [
    program("tactus-mirror", uses: ["CSeccomp", "CSystem", "TactusControl", "TactusCore", "TactusHTTP"]),
    program(
        "tactus-web", uses: ["CSeccomp", "CSystem", "TactusControl", "TactusCore", "TactusHTTP", "TactusLocalization"]),
    program(
        "tactus-media",
        uses: [
            "CSystem", "TactusCatalogue", "TactusConversion", "TactusCore", "TactusDecoding", "TactusDemo",
            "TactusFeedProtocol", "TactusMedia", "TactusNetworkJobs", "TactusRadioBrowserProtocol", "TactusScanning",
            "TactusServerClients", "TactusServerProtocol", "TactusText", "TactusWorkerProtocol", "TactusWorkerSandbox",
        ]),
    program("tactus", uses: ["TactusCLI", "TactusCommandLine", "TactusCore"]),
]

let testSupport: [Target] = [
    Layer.toolkit.testSupport("SpeechTestSupport", uses: ["TactusCore", "TactusUI"]),

    Layer.audio.testSupport(
        "PlayerTestSupport",
        uses: [
            "TactusAudioEngine", "TactusConfig", "TactusCore", "TactusMedia", "TactusPlayer", "TactusPlayerAPI",
            "TactusWorkerProtocol", "TestSupport",
        ]),

    Layer.frontends.testSupport(
        "ScreenTestSupport",
        uses: [
            "TactusCore", "TactusLocalization", "TactusMedia", "TactusPreviews", "TactusUI", "TactusUIComponents",
            "TestSupport",
        ]),

    Layer.support.testSupport("TestSupport", uses: ["CSystem", "TactusCore"]),
    Layer.support.testSupport("ProviderTestSupport", uses: ["TactusCore", "TactusMedia"]),
    Layer.support.testSupport(
        "HostTestSupport", uses: ["TactusCore", "TactusHost", "TactusProvisioning", "TestSupport"]),
]

let testSuites: [Target] = [
    Layer.base.tests("TactusCoreTests", uses: ["TactusCore", "TestSupport"]),
    Layer.base.tests("TactusDBusTests", uses: ["TactusCore", "TactusDBus", "TestSupport"]),
    Layer.base.tests("TactusLocalizationTests", uses: ["TactusCore", "TactusLocalization"]),
    Layer.base.tests("TactusTextTests", uses: ["TactusCore", "TactusText", "TestSupport"]),
    Layer.base.tests("TactusUdevTests", uses: ["TactusCore", "TactusUdev"]),

    Layer.toolkit.tests("TactusGraphicsTests", uses: ["TactusCore", "TactusGraphics", "TestSupport"]),
    Layer.toolkit.tests("TactusDisplayTests", uses: ["TactusCore", "TactusDisplay", "TestSupport"]),
    Layer.toolkit.tests("TactusImagesTests", uses: ["CPictures", "TactusImages", "TactusUI"]),
    Layer.toolkit.tests("TactusInputTests", uses: ["CEvdev", "TactusCore", "TactusInput", "TestSupport"]),
    Layer.toolkit.tests("TactusUITests", uses: ["SpeechTestSupport", "TactusUI"]),
    Layer.toolkit.tests("TactusKioskTests", uses: ["CEvdev", "TactusInput", "TactusKiosk", "TestSupport"]),
    Layer.toolkit.tests(
        "TactusWidgetsTests", uses: ["TactusCore", "TactusGraphics", "TactusKiosk", "TactusUI", "TactusWidgets"]),

    Layer.media.tests("TactusDSPTests", uses: ["TactusCore", "TactusDSP"]),
    Layer.media.tests("TactusMediaTests", uses: ["TactusCore", "TactusMedia"]),
    Layer.media.tests(
        "TactusWorkerProtocolTests", uses: ["TactusCore", "TactusMedia", "TactusWorkerProtocol", "TestSupport"]),
    Layer.media.tests("TactusTimedTextTests", uses: ["TactusMedia", "TactusPlaylists", "TactusTimedText"]),
    Layer.media.tests(
        "TactusUserDataTests", uses: ["TactusCore", "TactusMedia", "TactusPlaylists", "TactusUserData", "TestSupport"]),

    Layer.system.tests("TactusNetworkTests", uses: ["TactusDBus", "TactusNetwork"]),
    Layer.system.tests(
        "TactusBackupTests",
        uses: ["HostTestSupport", "TactusBackup", "TactusConfig", "TactusCore", "TactusMounts", "TestSupport"]),
    Layer.system.tests("TactusHostTests", uses: ["HostTestSupport", "TactusCore", "TactusHost"]),
    Layer.system.tests(
        "TactusMountsTests", uses: ["HostTestSupport", "TactusCore", "TactusHost", "TactusMounts", "TestSupport"]),
    Layer.system.tests(
        "TactusPrivilegedHelperTests",
        uses: [
            "HostTestSupport", "TactusCore", "TactusHost", "TactusLocalization", "TactusMounts", "TactusNetwork",
            "TactusPrivilegedHelper",
        ]),
    Layer.system.tests(
        "TactusProvisioningTests",
        uses: ["HostTestSupport", "TactusConfig", "TactusCore", "TactusNetwork", "TactusProvisioning", "TestSupport"]),
    Layer.system.tests(
        "TactusConfigTests",
        uses: ["TactusConfig", "TactusControl", "TactusControlRoutes", "TactusCore", "TestSupport"]),
    Layer.system.tests(
        "TactusUpdatesTests",
        uses: [
            "HostTestSupport", "TactusApp", "TactusCatalogue", "TactusConfig", "TactusCore", "TactusUpdates",
            "TactusWorkerProtocol", "TestSupport",
        ]),

    Layer.providers.tests(
        "TactusCatalogueTests", uses: ["TactusCatalogue", "TactusCore", "TactusMedia", "TestSupport"]),
    Layer.providers.tests(
        "TactusRadioDirectoryTests",
        uses: [
            "TactusCore", "TactusMedia", "TactusRadioBrowserProtocol", "TactusRadioDirectory", "TactusUserData",
            "TactusWorkerProtocol", "TestSupport",
        ]),
    Layer.providers.tests(
        "TactusPodcastProviderTests",
        uses: [
            "TactusCore", "TactusFeedProtocol", "TactusMedia", "TactusPodcastProvider", "TactusUserData",
            "TactusWorkerProtocol", "TestSupport",
        ]),
    Layer.providers.tests(
        "TactusLocalProviderTests",
        uses: [
            "ProviderTestSupport", "TactusCatalogue", "TactusCore", "TactusLocalProvider", "TactusMedia",
            "TactusMediaLibrary", "TactusPlaylists", "TactusServerLibrary", "TactusText", "TactusTimedText",
            "TactusUserData", "TactusWorkerProtocol", "TestSupport",
        ]),

    Layer.worker.tests(
        "TactusWorkerSandboxTests",
        uses: [
            "CWorkerSandbox", "TactusCore", "TactusMedia", "TactusWorkerProtocol", "TactusWorkerSandbox", "TestSupport",
        ]),
    Layer.worker.tests(
        "TactusFeedParserTests",
        uses: ["TactusCore", "TactusFeedParser", "TactusFeedProtocol", "TactusMedia", "TestSupport"]),
    Layer.worker.tests(
        "TactusDecodingTests",
        uses: [
            "TactusConversion", "TactusCore", "TactusDecoding", "TactusMedia", "TactusText", "TactusWorkerProtocol",
            "TestSupport",
        ]),
    Layer.worker.tests(
        "TactusNetworkJobsTests",
        uses: [
            "TactusCore", "TactusDecoding", "TactusFeedProtocol", "TactusMedia", "TactusNetworkJobs",
            "TactusRadioBrowserProtocol", "TactusWorkerProtocol", "TestSupport",
        ]),
    Layer.worker.tests(
        "TactusServerClientsTests",
        uses: [
            "TactusCore", "TactusDecoding", "TactusMedia", "TactusServerClients", "TactusServerProtocol", "TactusText",
            "TestSupport",
        ]),

    Layer.audio.tests(
        "TactusAudioEngineTests",
        uses: ["TactusAudioEngine", "TactusCore", "TactusMedia", "TactusWorkerProtocol", "TestSupport"]),
    Layer.audio.tests(
        "TactusPlayerTests",
        uses: [
            "PlayerTestSupport", "TactusAudioEngine", "TactusConfig", "TactusCore", "TactusDSP", "TactusLocalization",
            "TactusMedia", "TactusPlayer", "TactusPlayerAPI", "TactusReceivers", "TactusWorkerProtocol", "TestSupport",
        ]),
    Layer.audio.tests(
        "PlayerIntegrationTests",
        uses: [
            "PlayerTestSupport", "TactusAccess", "TactusCatalogue", "TactusCore", "TactusLocalProvider", "TactusMedia",
            "TactusPlayerUI", "TactusPreviews", "TactusServices", "TactusUI", "TactusUIComponents", "TestSupport",
        ]),

    Layer.services.tests(
        "TactusAutomationTests",
        uses: [
            "PlayerTestSupport", "ProviderTestSupport", "SpeechTestSupport", "TactusAccess", "TactusAutomation",
            "TactusCatalogue", "TactusCore", "TactusInput", "TactusKiosk", "TactusLocalProvider", "TactusMedia",
            "TactusMediaLibrary", "TactusPlayerAPI", "TactusPreviews", "TactusRootUI", "TactusServices",
            "TactusSettingsForms", "TactusUI", "TactusUIComponents", "TactusUserData", "TestSupport",
        ]),
    Layer.services.tests(
        "TactusServicesTests",
        uses: [
            "ProviderTestSupport", "TactusAccess", "TactusConfig", "TactusCore", "TactusMedia", "TactusPlayerAPI",
            "TactusPreviews", "TactusServices",
        ]),

    Layer.frontends.tests("TactusCommandLineTests", uses: ["TactusCommandLine", "TactusCore"]),
    Layer.frontends.tests(
        "TactusControlTests", uses: ["CSeccomp", "CSystem", "TactusControl", "TactusCore", "TestSupport"]),
    Layer.frontends.tests(
        "TactusDiagnosticsTests",
        uses: [
            "TactusCore", "TactusDiagnostics", "TactusDisplay", "TactusKiosk", "TactusMounts", "TactusNetwork",
            "TestSupport",
        ]),
    Layer.frontends.tests("TactusControlRoutesTests", uses: ["TactusControlRoutes"]),
    Layer.frontends.tests(
        "FrontEndTests",
        uses: [
            "ProviderTestSupport", "TactusAccess", "TactusAutomation", "TactusCatalogue", "TactusConfig",
            "TactusControl", "TactusControlRoutes", "TactusCore", "TactusLibraryModels", "TactusLocalProvider",
            "TactusMedia", "TactusMediaLibrary", "TactusPreviews", "TactusRootUI", "TactusServices",
            "TactusSettingsForms", "TactusText", "TactusUIComponents", "TactusUserData", "TactusViewModels",
            "TactusWeb", "TactusWorkerProtocol", "TestSupport",
        ]),
    Layer.frontends.tests(
        "TactusMPDTests",
        uses: [
            "ProviderTestSupport", "TactusAccess", "TactusCatalogue", "TactusConfig", "TactusCore",
            "TactusLocalProvider", "TactusMPD", "TactusMedia", "TactusMediaLibrary", "TactusPreviews", "TactusServices",
            "TactusWorkerProtocol", "TestSupport",
        ]),
    Layer.frontends.tests(
        "TactusPlayerUITests",
        uses: [
            "ProviderTestSupport", "ScreenTestSupport", "TactusConfig", "TactusCore", "TactusFeedProtocol",
            "TactusGraphics", "TactusLocalization", "TactusMedia", "TactusPlayerAPI", "TactusPlayerUI",
            "TactusPlaylists", "TactusPodcastProvider", "TactusPreviews", "TactusRootUI", "TactusSourceForms",
            "TactusTimedText", "TactusUI", "TactusUIComponents", "TactusUserData", "TactusViewModels", "TactusWidgets",
            "TactusWorkerProtocol", "TestSupport",
        ]),
    Layer.frontends.tests(
        "TactusRootUITests",
        uses: [
            "ScreenTestSupport", "TactusConfig", "TactusCore", "TactusPreviews", "TactusRootUI", "TactusUI",
            "TactusUIComponents",
        ]),
    Layer.frontends.tests(
        "TactusSettingsUITests",
        uses: [
            "ScreenTestSupport", "TactusAutomation", "TactusConfig", "TactusCore", "TactusHost", "TactusLocalization",
            "TactusMounts", "TactusNetwork", "TactusPreviews", "TactusProvisioning", "TactusSettingsForms", "TactusUI",
            "TactusUpdates", "TactusViewModels", "TactusWidgets",
        ]),
    Layer.frontends.tests(
        "TactusVisitorUITests",
        uses: [
            "ScreenTestSupport", "TactusAccess", "TactusAutomation", "TactusConfig", "TactusCore", "TactusLocalization",
            "TactusMedia", "TactusPreviews", "TactusUI",
        ]),

    Layer.programs.tests(
        "EndToEndTests", uses: ["CSystem", "TactusConfig", "TactusControl", "TactusCore", "TactusText", "TestSupport"]),
]

let releaseTestModules: [Target.Dependency] = ["TactusCore", "TactusInput", "TactusPreviews", "TestSupport"]

let fuzzedModules: [Target.Dependency] = [
    "TactusAccess", "TactusAudioEngine", "TactusAutomation", "TactusCatalogue", "TactusConfig", "TactusControl",
    "TactusControlRoutes", "TactusCore", "TactusDSP", "TactusDecoding", "TactusFeedParser", "TactusInput",
    "TactusKiosk", "TactusLocalProvider", "TactusMPD", "TactusMedia", "TactusMediaLibrary", "TactusPlayer",
    "TactusPlayerAPI", "TactusPlaylists", "TactusPreviews", "TactusReceivers", "TactusReplyMapping", "TactusRootUI",
    "TactusScanning", "TactusServices", "TactusSettingsForms", "TactusText", "TactusTimedText", "TactusUIComponents",
    "TactusUserData", "TactusWorkerProtocol", "TestSupport",
]

/// The fuzzer for Scripts/fuzz, and otherwise a test suite that runs the fuzzer's seeds.
let fuzzing: Target =
    !isFuzzing
    ? .testTarget(name: "Fuzz", dependencies: fuzzedModules, exclude: ["Program"])
    : .executableTarget(name: "Fuzz", dependencies: fuzzedModules, path: "Tests/Fuzz", exclude: ["SeedTests.swift"])

let package = Package(
    name: "Tactus",
    products: [
        .library(name: "TactusKiosk", targets: ["TactusImages", "TactusKiosk", "TactusUI"]),
        .executable(name: "tactus", targets: ["tactus"]),
        .executable(name: "tactus-media", targets: ["tactus-media"]),
        .executable(name: "tactus-mirror", targets: ["tactus-mirror"]),
        .executable(name: "tactus-web", targets: ["tactus-web"]),
    ],
    targets: [cLibraries, modules, programs, testSupport, testSuites].flatMap { $0 }
        + [.testTarget(name: "ReleaseTests", dependencies: releaseTestModules), fuzzing],
    swiftLanguageModes: [.v6],
    cxxLanguageStandard: .cxx17
)
