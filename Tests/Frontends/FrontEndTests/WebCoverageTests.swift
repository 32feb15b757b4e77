import TactusCore
import TactusLibraryModels
import TactusPreviews
import TactusViewModels
import TestSupport
import Testing

@testable import TactusWeb

/// What the web remote has in place of a control of the screen.
private enum Counterpart {
    /// The module in Web/ that offers it, and a piece of that module's code for it.
    case module(String, code: String)
    /// The reason why the web remote has nothing.
    case none(reason: String)
}

/// The counterpart of each control of the player's screens, by the start of its view id.
private let counterparts: [String: Counterpart] = [
    "play": .module("player", code: #"sendCommand("toggle")"#),
    "previous": .module("player", code: #"makeSkipButton("previous""#),
    "next": .module("player", code: #"makeSkipButton("next""#),
    "shuffle": .module("player", code: #"makeModeButton("shuffle")"#),
    "repeat": .module("player", code: #"makeModeButton("repeat")"#),
    "scrubber": .module("player", code: #"sendCommand("seek""#),
    "speed": .module("player", code: #"sendCommand("speed""#),
    "sleep": .module("player", code: #"sendCommand("sleep""#),
    "volume": .module("player", code: #"sendCommand("volume""#),
    "mute": .module("player", code: #"sendCommand("mute""#),
    "resume": .module("player", code: #"sendCommand("resume")"#),
    "favourite": .module("player", code: #"post("favourite""#),
    "lyrics": .module("player", code: #"openPage("lyrics")"#),
    "about": .module("player", code: #"openPage("details")"#),
    "format": .module("details", code: "signal_path"),
    "track": .module("details", code: "facts"),
    "mini": .module("player", code: "miniControls"),
    "undo": .module("items", code: #"sendCommand("undo")"#),
    "library": .module("app", code: "makeLibraryPage"),
    "queue": .module("app", code: "makeQueuePage"),
    "search": .module("app", code: "makeSearchPage"),
    "settings": .module("app", code: "makeSettingsPage"),
    "back": .module("dom", code: "makeBackButton"),
    "tab": .module("library", code: "makeTabs"),
    "index": .module("browse", code: "makeIndexStrip"),
    "item": .module("browse", code: "makeRows"),
    "empty.command": .module("browse", code: "nextSteps"),
    "home": .module("home", code: #"requestPlayback("home""#),
    "entry": .module("queue", code: "makeGrip"),
    "menu": .module("browse", code: "makeMenuButton"),
    "sheet": .module("menus", code: "actionKinds"),
    "page.play": .module("library", code: #"play("play")"#),
    "page.shuffle": .module("library", code: #"play("shuffle")"#),
    "page.more": .module("library", code: "makeMenuButton"),
    "page.favourite": .module("menus", code: "toggleFavourite"),
    "page.clear": .module("queue", code: #"action: "clear""#),
    "page.save": .module("queue", code: "saveQueue"),
    "page.bookmarks": .module("book", code: "add_bookmark"),
    "page.speed": .module("player", code: "showSpeedMenu"),
    "page.repeat": .module("player", code: #"makeModeButton("repeat")"#),
    "page.volume": .module("player", code: "makeVolume"),
    "back30": .module("player", code: #"makeJumpButton("rewind""#),
    "forward30": .module("player", code: #"makeJumpButton("forward""#),
    "more": .module("player", code: "showTrackMenu"),
    "bookmark": .module("book", code: "makeBookmark"),
    "heading": .module("browse", code: "makeHeading"),
    "lifted": .module("reorder", code: "makeGrip"),
    "upnext": .module("queue", code: #"action: "play""#),
    "sort": .module("library", code: "makeSortButton"),
    "tabs": .module("library", code: "makeTabs"),
    "station.add": .module("stations", code: "askForStation"),
    "field": .module("dialogs", code: "showPrompt"),
    "popover.close": .module("dialogs", code: "dialog.close()"),
    "message.command": .module("form", code: "makePlaceholder"),
    "pin": .none(reason: "a paired phone has a role, and types no PIN"),
    "keyboard": .none(reason: "a browser has its own keyboard"),
    "artwork": .none(reason: "a tap on the cover reveals the controls, which the web remote never hides"),
    "key": .none(reason: "a browser has its own keyboard"),
]

/// The tests that fail when the screen gains a control or an action that the web remote lacks.
///
/// The settings are forms, which both render. `WebFormTests` checks the rows that they withhold.
@MainActor @Suite struct WebCoverageTests {
    private func readModule(_ name: String) throws -> String {
        try #require(Files.text(Fixtures.checkout / "Web" / Path(name + ".js")))
    }

    @Test func thePageHandlesEveryCaseOfTheSharedModels() throws {
        let casesByModule = [
            "menus": ItemAction.Kind.allCases.map(\.rawValue), "browse": EmptyState.NextStep.allCases.map(\.rawValue),
            "icons": FormIcon.allCases.map(\.rawValue), "controls": FormRowReply.Kind.allCases.map(\.rawValue),
        ]
        for (module, names) in casesByModule {
            let code = try readModule(module)
            let missing = names.filter { name in ![":", "(", ","].contains { code.contains("\n  " + name + $0) } }
            #expect(missing == [], "Web/\(module).js lacks them")
        }
    }

    @Test func everyControlOfThePlayersScreensHasACounterpartOrAReason() async throws {
        var unlisted: Set<String> = []
        for preview in Preview.nowPlaying + Preview.browsing {
            let fixture = ScreenFixture(panel: KnownPanel.all[0].panel)
            await preview.setUp(fixture)
            for view in fixture.window.describeViews() where view.isControl {
                let components = view.id.split(separator: ".")
                let prefixes = components.indices.map { components[...$0].joined(separator: ".") }
                if !prefixes.contains(where: { counterparts[$0] != nil }) { unlisted.insert(view.id) }
            }
        }
        #expect(unlisted.sorted() == [], "offer them in Web/, or give the reason, and list them in `counterparts`")
        for case (let id, .module(let name, let code)) in counterparts {
            #expect(try readModule(name).contains(code), "Web/\(name).js no longer offers \(id)")
        }
    }
}
