import TactusAutomation
import TactusCore
import TactusInput
import TactusPlayerAPI
import Testing

@MainActor @Suite struct RFIDTests {
    let device: SystemFixture

    init() async throws {
        device = try await SystemFixture()
        try await device.bind("04:a1", to: "Kids/Animals")
        try await device.bind("2222", to: "Kids/Audiobooks/Tale")
    }

    @Test func sameTagNeverRestartsAndPausesOnlyIfEnabled() async throws {
        try await device.present("04A1")
        await device.advance(25)
        try await device.present("04A1")
        #expect(device.title == "Cow" && device.isPlaying && device.status.position > 4)
        try await device.set(["cards.again_pauses": "on"])
        try await device.present("04A1")
        #expect(device.status.state == .paused)
        await device.advance(5)
        try await device.cutPower()
        try await device.present("04A1")
        #expect(device.title == "Cow" && device.isPlaying && device.status.position > 4)
    }

    @Test func sameTagDoesNotRestartAnEditedQueue() async throws {
        try await device.present("04A1")
        await device.advance(25)
        try await device.audio.send(.remove(2..<3))
        try await device.present("04A1")
        #expect(device.title == "Cow" && device.status.position > 4 && device.status.queueLength == 2)
    }

    @Test func aDirectoryThatIsGoneIsNotTakenForWhatLiesAboveOneOfItsAlbums() async throws {
        try device.audio.directory.song(
            "music/Tales/Fox/a.flac", title: "Fox", artist: "Tern", album: "Fox", seconds: 9)
        try await device.bind("3333", to: "Tales")
        await device.scan()
        try Files.move(device.music / "Tales/Fox", to: device.music / "Fox")
        await device.scan()
        #expect(try await device.present("3333") != nil && !device.isPlaying)
    }

    @Test func visitorsWithAnEmptyScopeControlTheOwnersQueue() async throws {
        try await device.set(["ui.visitor": "on", "ui.visitor_folder": "none"])
        try await device.play("Kids/Animals")
        for key in [Key.stop, .play, .next] { device.kiosk.press(key) }
        #expect(device.title == "Cow" && device.isPlaying)
    }

    @Test func audiobookResumesFromItsPosition() async throws {
        try await device.present("2222")
        await device.advance(32)
        try await device.present("04A1")
        try await device.present("2222")
        #expect(device.title == "Two" && device.status.position > 5)
    }

    @Test func tagRemovalPausesOnlyIfEnabled() async throws {
        let id = try #require(RFIDTagID("04A1"))
        try await device.present("04A1")
        device.rfid.handleRemoval(of: id)
        #expect(device.isPlaying)
        try await device.set(["cards.lift_pauses": "on"])
        device.rfid.handleRemoval(of: try #require(RFIDTagID("2222")))
        #expect(device.isPlaying)
        device.rfid.handleRemoval(of: id)
        #expect(device.status.state == .paused)
    }

    @Test func removalDoesNotOvertakeThePresentation() async throws {
        let id = try #require(RFIDTagID("04A1"))
        try await device.set(["cards.lift_pauses": "on"])
        device.panel.handleTag(id)
        device.panel.handleTagRemoval(id)
        await device.advance(1)
        #expect(!device.isPlaying)
    }

    @Test func libraryRootIsBoundUnderItsOwnName() async throws {
        try await device.tap("library", "settings")
        try await device.scrollAndTap(
            "settings.visitors", "settings.cards", "settings.card_list", "add", "folders", "choose")
        #expect(device["page.title"]?.text == "music")
    }

    @Test func bindingSurvivesAMoveAndACatalogueRebuild() async throws {
        try device.audio.directory.song("music/New/a.flac", title: "Fresh", artist: "Tern", album: "New", seconds: 9)
        try await device.bind("3333", to: "New")
        await device.scan()
        try Files.move(device.music / "New", to: device.music / "Kids/Renamed")
        device.local.rebuild()
        await device.scan()
        try await device.cutPower()
        #expect(try await device.present("3333") == nil && device.title == "Fresh")
    }

    @Test func tagIsBoundByTouch() async throws {
        try await device.tap("library", "tab.albums", "item.0", "page.more", "sheet.card")
        let album = try #require(device["page.title"]?.text)
        try await device.present("7777")
        #expect(!device.isPlaying && device["hud"]?.text?.hasPrefix("Assigned") == true)
        try await device.present("7777")
        #expect(device.status.track?.album == album && device.isPlaying)
    }

    @Test func tagsHaveOnlyVisitorPermissions() async throws {
        try await device.rfid.bind(try #require(RFIDTagID("KEY_PROG1")), to: .action(.next))
        try await device.bind("6666", to: Path(SystemFixture.hiddenMarker))
        try await device.present("04A1")
        #expect(device.kiosk.onButton("KEY_PROG1") && !device.kiosk.onButton("KEY_PROG2"))
        await device.audio.manual.settle()
        #expect(device.title == "Cow")
        try await device.set(["ui.visitor": "on", "ui.visitor_folder": "~/Kids", "ui.visitor_may": "none"])
        for card in ["KEY_PROG1", "6666"] {
            #expect(try await device.present(card) == TactusError(PlayerError.notAllowed))
        }
        #expect(
            try await device.present("9999")?.message.description == "the RFID card 9999 has not been assigned"
                && device.title == "Cow")
        #expect(try await device.present("2222") == nil && device.title == "One")
    }

    @Test func damagedFileIsKeptAndTagsCanBeBoundAgain() async throws {
        await device.flushDocuments()
        let directory = device.audio.directory.path / "state/user"
        try Files.write(Array("{\"version".utf8), to: directory / "cards.json")
        try await device.cutPower()
        #expect(
            device.local.access.userStore.files.faults.first?.message.description.hasSuffix("cards.json is damaged")
                == true)
        try await device.bind("1234", to: "Ambient")
        try await device.cutPower()
        #expect(Files.text(directory / "cards.json.unreadable") == "{\"version")
        #expect(!Files.exists(directory / "cards.json.unreadable.2"))
        #expect(device.rfid.bindings.count == 1)
    }
}
