import TactusAutomation
import TactusCore
import TactusInput
import TactusUI
import Testing

@MainActor @Suite struct VisitorLockTests {
    private static let visitorSettings = [
        "ui.visitor": "on", "ui.visitor_folder": "~/Kids", "ui.visitor_pin": "90417326",
    ]

    /// Creates a device in visitor mode, whose queue, history and favourites hold music that visitors must not find.
    private func makeDevice(_ overrides: [String: String] = [:]) async throws -> SystemFixture {
        let device = try await SystemFixture()
        try await device.play(Path(SystemFixture.hiddenMarker))
        let track = try #require(device.status.track)
        device.library.recordPlay(of: track)
        try await device.library.apply(.favourite(.plays(track), isOn: true))
        try await device.audio.send(.pause)
        try await device.set(Self.visitorSettings.merging(overrides) { $1 })
        return device
    }

    private func findLeaks(_ views: [ViewDescription]) -> [String] {
        views.filter { $0.text?.contains(SystemFixture.hiddenMarker) == true || $0.id.hasPrefix("settings.") }.map {
            "\($0.id): \($0.text ?? "")"
        }
    }

    /// Runs 25,000 steps for each of four configurations.
    @Test(arguments: [
        ["ui.visitor_may": "all"],
        [
            "ui.visitor_may": "pause, skip, volume, sleep, browse", "ui.visitor_layout": "wall",
            "player.start_mode": "wait",
        ],
        [
            "ui.visitor_may": "pause, seek, volume, browse", "ui.visitor_layout": "exhibit",
            "ui.visitor_hides_settings": "on",
        ],
        ["ui.visitor_folder": "~/kids.m3u", "cards.again_pauses": "on"],
    ])
    func randomTouchesKeysAndTagsNeverEscapeVisitorMode(overrides: [String: String]) async throws {
        let device = try await makeDevice()
        try device.audio.directory.write(
            "Kids/Animals/01 Bear.wav\nKids/Bedtime/02 Stars.wav".utf8, to: "music/kids.m3u")
        let autoplay = ["player.start_with": "~/Ambient", "player.start_volume": "40", "ui.visitor_reset": "20s"]
        try await device.set(
            overrides.merging(autoplay) { $1 }.merging(["volume.max": "55", "ui.visitor_least_volume": "10"]) { $1 })
        let paths: [Path] = [
            "Kids/Animals", "Kids/Audiobooks/Tale", "Kids/Bedtime/02 Stars.wav", Path(SystemFixture.hiddenMarker),
            "Gone", "",
        ]
        for (index, path) in paths.enumerated() { try await device.bind("\(index)", to: path) }
        for (index, action) in RFIDAction.allCases.enumerated() {
            try await device.rfid.bind(try #require(RFIDTagID("\(index + paths.count)")), to: .action(action))
        }

        var random = SeededRandom(seed: overrides.sorted { $0.key < $1.key }.description.utf8.stableHash)
        var views = device.visibleViews
        var down = Set<Int>()
        var playedTitles = Set<String>()
        var visibleIDs = Set<String>()
        let screen = Rect(PixelRect(size: device.kiosk.window.panel.pixels))
        func touch(_ phase: TouchEvent.Phase, finger: Int) {
            // Mostly on a control, since touches spread evenly would nearly all hit the background.
            let area = (views.compactMap(\.hit).map(Rect.init) + [screen]).randomElement(using: &random) ?? screen
            let spot = Point(
                x: .random(in: area.x..<area.maxX, using: &random), y: .random(in: area.y..<area.maxY, using: &random))
            for phase in phase == .cancel ? [.down, .up] : [phase] {
                device.kiosk.inject(TouchEvent(phase, finger: finger, at: spot))
            }
            if phase == .down { down.insert(finger) } else if phase != .move { down.remove(finger) }
        }
        for step in 0..<25_000 {
            let finger = Int.random(in: 0..<2, using: &random)
            switch Int.random(in: 0..<100, using: &random) {
            case 0..<55: touch(.cancel, finger: finger)
            case 55..<65: touch(.down, finger: finger)
            case 65..<75: touch(.move, finger: down.min() ?? finger)
            case 75..<85: touch(.up, finger: down.min() ?? finger)
            case 85..<97: device.kiosk.press(Key.allCases.randomElement(using: &random) ?? .play)
            default: device.panel.handleTag(try #require(RFIDTagID("\(Int.random(in: 0..<17, using: &random))")))
            }
            if step % 4 == 0 {
                await device.advance(step % 2000 == 0 ? 25 : step % 400 == 0 ? 6 : 0.15)
            } else {
                await device.audio.manual.settle()
            }
            views = device.visibleViews
            let status = device.status
            guard findLeaks(views).isEmpty, (10...55).contains(status.volume),
                status.track?.path.description.contains(SystemFixture.hiddenMarker) != true
            else {
                Issue.record("step \(step): \(findLeaks(views)), volume \(status.volume), \(status.track?.path ?? "")")
                return
            }
            playedTitles.insert(status.track?.title ?? "")
            visibleIDs.formUnion(views.map(\.id))
        }
        #expect(playedTitles.isSuperset(of: ["Bear", "Stars", "Rain"]), "the random input started playback")
        #expect(visibleIDs.contains("pin.1") || overrides["ui.visitor_hides_settings"] != nil)

        device.kiosk.window.cancelAllTouches()
        // The last selection plays to its end.
        await device.advance(20 * Double(device.status.queueLength + 1) + 45)
        let status = device.status
        #expect(
            device.audio.titles == ["Rain", "Wind"] && status.volume == 40 && !status.isMuted && !status.isShuffled)
        #expect(
            status.state == (overrides["player.start_mode"] == nil ? .playing : .paused) && status.sleepTimeLeft == nil)
        #expect(
            device[overrides["ui.visitor_layout"] ?? "controls"] != nil && device["back"] == nil
                && device["popover"] == nil)
    }

    @Test func ownersQueueIsHiddenAndPreserved() async throws {
        let device = try await makeDevice()
        for key in [Key.play, .next, .playPause, .fastForward] { device.kiosk.press(key) }
        #expect(
            findLeaks(device.visibleViews) == [] && device["queue"] == nil && !device.isPlaying
                && device.status.queueIndex == 0)
        try await device.set(["ui.visitor": "off"])
        #expect(device["title"]?.text == "Forbidden Bear")
    }

    @Test func ownersPlaybackCanBePausedButNotBrowsed() async throws {
        let device = try await makeDevice()
        try await device.audio.send(.play)
        #expect(device["title"]?.text == "Forbidden Bear" && device["queue"] == nil && device["next"] == nil)
        try await device.tap("play", "play")
        device.kiosk.press(.next)
        #expect(device.isPlaying && device.status.queueIndex == 0)
        try await device.tap("library", "item.0", "item.0")
        #expect(device.title == "Bear" && device["undo"] == nil && !device.status.canUndo)
    }

    @Test func searchStaysInTheDirectory() async throws {
        let device = try await makeDevice(["ui.visitor_may": "search"])
        try await device.tap("library", "key.m", "key.o", "key.o", "key.done")
        try await device.tap("item.0")
        #expect(device.audio.titles == ["Moon"])
    }

    @Test func pinLockoutSurvivesAPowerCut() async throws {
        let device = try await makeDevice(["ui.visitor_pin": "1111", "ui.visitor_may": "none"])
        func enter(_ digit: Int) async throws { for _ in 0..<4 { try await device.tap("pin.\(digit)") } }
        for wrongTries in [4, 1] {
            try await device.tap("settings")
            for _ in 0..<wrongTries { try await enter(2) }
            try await device.cutPower()
        }
        try await device.tap("settings")
        try await enter(1)
        #expect(device["hud"]?.text?.hasPrefix("Too many tries") == true && device["settings.sound"] == nil)
        await device.advance(61)
        try await device.tap("settings")
        try await enter(1)
        #expect(device["settings.sound"] != nil)
    }

    @Test func exhibitPlaysOneRecordingAndCountsIt() async throws {
        let device = try await makeDevice([
            "ui.visitor_layout": "exhibit", "ui.visitor_folder": "~/Kids/Animals", "ui.visitor_reset": "5s",
        ])
        try device.audio.directory.write(
            "=HYPERLINK(\"x\"), \"y\"\n\nIt moos.".utf8, to: "music/Kids/Animals/02 Cow.txt")
        try device.audio.directory.write("00:02.500 --> 00:02.900\nMoo".utf8, to: "music/Kids/Animals/02 Cow.vtt")
        try await device.audio.send(.setRepeat(.all))
        await device.advance(6)
        try await device.tap("item.1")
        var captions: [String?] = []
        for seconds in [2.4, 0.3, 0.4] {
            await device.advance(seconds)
            captions.append(device["caption"]?.text)
        }
        #expect(captions == ["", "Moo", ""] && device["exhibit.text"]?.text == "It moos.")
        await device.advance(15)
        #expect(device["caption"] != nil && device.isPlaying)
        await device.advance(3)
        #expect(device["item.1"] != nil && device.status.state == .stopped)
        try await device.tap("item.1", "back", "item.0", "back")
        device.wallOffset += 86400
        try await device.tap("item.0")

        let csv = try await device.automation.playCounts.exportCSV()
        let expected = [
            "\u{feff}day,item,title,plays", #""2024-10-07","01 Bear.wav","Bear",1"#,
            #""2024-10-07","02 Cow.wav","'=HYPERLINK(""x""), ""y""",2"#, #""2024-10-08","01 Bear.wav","Bear",1"#, "",
        ]
        #expect(csv == Array(expected.joined(separator: "\r\n").utf8))
    }

    @Test func coverWallPlaysAtOneTapAndResumesAudiobooks() async throws {
        let device = try await makeDevice(["ui.visitor_layout": "wall"])
        try await device.tap("item.1")
        await device.advance(30)
        try await device.tap("item.1")
        #expect(device.title == "Two" && device.status.position > 9 && device["item.1"]?.value == 1)
        try await device.tap("item.0")
        #expect(device.audio.titles == ["Bear", "Cow", "Duck"] && device["wall"] != nil)
        try await device.tap("item.1")
        #expect(device.title == "Two" && device.status.position > 3)
    }
}
