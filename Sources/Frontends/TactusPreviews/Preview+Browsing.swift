import TactusCore
import TactusMedia
import TactusPlaylists
import TactusTimedText
import TactusUI

extension Preview {
    /// Previews of the library, the queue, and the main settings pages.
    package static let browsing: [Preview] = [
        library("albums") { _ in },
        library("artists") { await $0.navigate("tab.artists") },
        library("artist") { await $0.navigate("tab.artists", "item.1") },
        library("sort") { await $0.navigate("sort") },
        library("ways-in") { fixture in
            for id in ["tabs", "tabs.more"] where fixture[id]?.isVisible == true { await fixture.tap(id) }
        },
        library("genres") { await $0.navigate("tab.genres") },
        library("home") { fixture in
            let favourites = [.plays(fixture.provider.stations[1])] + fixture.provider.albums.suffix(5).map(\.target)
            try? await fixture.library.apply(.favourites(favourites, isOn: true))
            await fixture.navigate("tab.home")
        },
        library("home-middle") { await scrollHome($0, by: 0.35) },
        library("home-end") { await scrollHome($0, by: 2) },
        library("works") { fixture in
            fixture.provider.isClassical = true
            await fixture.navigate("item.0")
        },
        library("books") { await $0.navigate("tab.books") },
        library("book") { fixture in
            fixture.player.bookmarks = PreviewBooks.bookmarks
            await fixture.navigate("tab.books", "item.0")
        },
        library("bookmarks") { fixture in
            fixture.player.bookmarks = PreviewBooks.bookmarks
            fixture.player.send(.open(PreviewBooks.startedBook, .keepingShuffle(from: 4)))
            await fixture.navigate("tab.books", "item.0", "page.bookmarks")
        },
        page("playlist-editor", isForVisitors: false) {
            await $0.navigate("library", "tab.playlists", "item.0", "page.edit")
        },
        page("track", isForVisitors: false) { fixture in
            fixture.player.status.track?.makeMovement(1)
            await fixture.navigate("about")
        },
        page("lyrics", isForVisitors: false) { fixture in
            let lines = [
                "The harbour lights are coming on", "And the last ferry leans against the tide", "We count the buoys",
                "One by one",
                "Until the other side",
            ]
            let text = (0..<20).map { "[\($0 / 5):\($0 % 5 * 12)]\(lines[$0 % 5])\n" }.joined()
            fixture.library.extras.lyrics = Lyrics(TextFile(Array(text.utf8)))
            await fixture.navigate("about", "track.lyrics")
        },
        library("folders") { await $0.navigate("tab.folders") },
        library("folder") { await $0.navigate("tab.folders", "item.0") },
        library("playlists") { await $0.navigate("tab.playlists") },
        library("stations") { await $0.navigate("tab.radio") },
        page("add-station", isForVisitors: false) { await $0.navigate("library", "tab.radio", "station.add") },
        page("wrong-station", isForVisitors: false) { fixture in
            fixture.library.probeResult = .failure(TactusError("not audio in any known format", code: .invalidData))
            await fixture.navigate("library", "tab.radio", "station.add")
            await fixture.type("fm")
            await fixture.navigate("key.done")
        },
        page("remove-station", isForVisitors: false) { fixture in
            await fixture.navigate("library", "tab.radio")
            await fixture.longPress("item.0")
            await fixture.navigate("sheet.delete")
        },
        library("album") { await $0.navigate("item.13") },
        library("menu") { await $0.longPress("item.0") },
        library("index", albums: 20_000) { $0.touch(.down, at: $0.point(in: "index")) },
        library("search") { fixture in
            await fixture.navigate("search")
            await fixture.type("la")
            fixture.touch(.down, at: fixture.point(in: "key.n"))
        },
        library("scanning") { $0.library.scan() },
        library("offline") { fixture in
            fixture.provider.isHalfOffline = true
            fixture.library.status.revision += 1
        },
        library("no-music", albums: 0) { fixture in
            fixture.player.send(.clearQueue)
            fixture.player.status.track = nil
            fixture.player.status.state = .stopped
            fixture.player.status.position = 0
        },
        library("volume") { await $0.navigate("mini.volume") },
        library("movements") { fixture in
            let names = ["I. Adagio", "II. Largo", "III. Molto vivace", "IV. Allegro con fuoco"]
            let work = "Symphony No. 9 in E minor, Op. 95, “From the New World”: "
            fixture.provider.nameGenerator = { (work + names[$0 % names.count], "North Quartet") }
            await fixture.navigate("item.0")
        },
        page("focus") { fixture in
            await fixture.navigate("library", "tab.albums")
            for input: FocusNavigator.Input in [.press, .arrow(.right)] { await fixture.press(input) }
        },
        page("queue") { await $0.navigate("queue") },
        page("reordering") { fixture in
            await fixture.navigate("queue")
            let grip = fixture.point(in: "entry.1.grip")
            fixture.touch(.down, at: grip)
            fixture.touch(.move, at: grip + Point(x: 0, y: 1.2 * Double(fixture["entry.1"]?.frame.height ?? 0)))
        },
        page("save", isForVisitors: false) { fixture in
            await fixture.navigate("queue", "page.save")
            await fixture.type("by sea")
        },
        page("pin") { fixture in
            fixture.screens?.options.settings.uiVisitor = true
            await fixture.navigate("library", "settings", "pin.1", "pin.2")
        },
        settings("settings") { _ in },
        settings("output", "settings.sound", "settings.output"),
        settings("screen-settings", "settings.screen"),
        settings("rotation", "settings.screen", "settings.rotation"),
        settings("system-settings", "settings.box", "settings.address"),
        settings("library-settings", "settings.library"),
        settings("new-station", "settings.library", "settings.music", "music.station", "key.layout"),
        settings(
            "password-symbols", "settings.wifi", "settings.wireless", "settings.airplay_password", "key.layout",
            "key.layout"),
        settings("power", "settings.box", "settings.power"),
        page("clock") { $0.screens?.isIdle = true },
    ]

    /// Previews of what appears over the now-playing screen after a touch.
    static let overlays: [Preview] = [
        page("volume-hint", isForVisitors: false) { fixture in
            if fixture["volume"]?.isVisible != true { await fixture.tap("more") }
            await fixture.tap(at: fixture.point(in: "volume", across: 1))
        },
        page("sleep-picker", isForVisitors: false) { await $0.longPress("sleep") },
        page("queue-replaced", isForVisitors: false) { await $0.navigate("library", "home.recent.0") },
    ]

    /// Creates a preview that shows the root controller, and then runs `actions`.
    /// - Parameter isForVisitors: If false, visitor mode is off even if the fixture's `minimumTarget` is 20.
    static func page(_ name: String, isForVisitors: Bool = true, _ actions: @escaping Setup) -> Preview {
        Preview(name) { fixture in
            await fixture.showScreens {
                $0.settings.uiVisitor = $0.settings.uiVisitor && isForVisitors
                $0.settings.uiVisitorPIN = "1234"
            }
            await actions(fixture)
            await fixture.waitForLists()
            await fixture.advance(0.25)
        }
    }

    /// Creates a preview that opens the settings, with the PIN if necessary, and then runs `actions`.
    static func settings(_ name: String, _ actions: @escaping Setup) -> Preview {
        page(name) { fixture in
            await fixture.navigate("library", "settings")
            if fixture["pin.1"] != nil { await fixture.navigate("pin.1", "pin.2", "pin.3", "pin.4") }
            await actions(fixture)
        }
    }

    /// Creates a preview that opens the settings, and then taps each of `ids`.
    static func settings(_ name: String, _ ids: String...) -> Preview { settings(name) { await $0.navigate(ids) } }

    /// Opens Home, and scrolls it down by `screenCount` times the height of the screen.
    @MainActor
    private static func scrollHome(_ fixture: ScreenFixture, by screenCount: Double) async {
        await fixture.navigate("tab.home")
        await fixture.drag(by: screenCount * Double(fixture.window.panel.pixels.height))
        await fixture.advance(1)
    }

    /// Creates a preview that opens the library's albums, and then runs `actions`. `albums` overrides the number of albums.
    private static func library(_ name: String, albums: Int? = nil, _ actions: @escaping Setup) -> Preview {
        page(name) { fixture in
            if let albums { fixture.provider.albumCount = albums }
            await fixture.navigate("library", "tab.albums")
            await actions(fixture)
        }
    }
}
