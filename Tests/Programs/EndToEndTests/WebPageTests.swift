import TactusCore
import TestSupport
import Testing

private let hasAxe = RemotePage.axeSource != nil

@Suite struct WebPageTests {
    @Test func thePageIsSmallAndLoadsNothingFromElsewhere() throws {
        let directory = Fixtures.checkout / "Web"
        let files = try Files.list(directory).map { try Files.read(directory / $0) }
        #expect(files.map(\.count).reduce(0, +) < 200_000)
        let texts = files.map { String(decoding: $0, as: UTF8.self) }
        #expect(!texts.contains { $0.replacing("http://www.w3.org/2000/svg", with: "").contains("://") })
    }

    @Test(.enabled(if: Fixtures.hasTool("chromium") && hasAxe, "needs chromium and TACTUS_AXE"))
    func aPhoneDoesAnEveningsTasksInChromium() throws {
        let browser = try Chromium()
        try browser.emulateColorScheme("dark")
        try performEveningTasks(in: RemotePage(browser: browser))
    }

    @Test(.enabled(if: Fixtures.hasTool("firefox-esr") && hasAxe, "needs firefox-esr and TACTUS_AXE"))
    func aPhoneDoesAnEveningsTasksInFirefox() throws { try performEveningTasks(in: RemotePage(browser: Firefox())) }

    @Test(.enabled(if: Fixtures.hasTool("chromium") && hasAxe, "needs chromium and TACTUS_AXE"))
    func thePageIsInstallableResumesAnUploadAndMirrorsForArabic() throws {
        let fixture = try WebFixture()
        let browser = try Chromium()
        let page = RemotePage(browser: browser)
        try page.pair(with: fixture)
        // Loopback counts as a secure origin, so Chromium checks the manifest and its icons.
        #expect(try browser.call("Page.getInstallabilityErrors", [:])["installabilityErrors"] == .array([]))

        let content = (0..<1 << 18).map { UInt8(truncatingIfNeeded: $0 &* 31 &+ $0 >> 12) }
        let file = try fixture.kiosk.directory.write(content, to: "long.wav")
        // The browser's request for the whole file fails. The test then sends half of it in that request's name.
        try browser.call("Network.enable", [:])
        try browser.call("Network.setBlockedURLs", ["urls": ["*offset=0*"]])
        try page.press("Add music")
        try page.waitForText("Choose files")
        try browser.choose([file], in: "#files")
        try page.waitForText("Interrupted")
        let upload = try browser.evaluate("({token: localStorage.token, id: JSON.parse(localStorage.upload).id})")
        try fixture.sendHead(
            "PUT music/long.wav?upload=" + #require(upload["id"].string), as: upload["token"].string,
            length: content.count
        ).write(Array(content.prefix(content.count / 2)))
        try page.waitForText("Files added: 1 of 1")
        #expect(try Files.read(fixture.music.path / "long.wav") == content)

        try browser.call("Emulation.setUserAgentOverride", ["userAgent": "Linux", "acceptLanguage": "ar"])
        try browser.navigate(to: "about:blank")
        try browser.navigate(to: "http://127.0.0.1:\(fixture.port)/#library")
        try page.waitForText("Salt")
        try page.waitFor("document.documentElement.lang == 'ar' && !document.body.innerText.includes('Library')")
        try page.waitFor("document.querySelector('#tab-bar a').getBoundingClientRect().right > innerWidth - 1")
        try page.audit("arabic")
    }

    private func performEveningTasks(in page: RemotePage) throws {
        let fixture = try WebFixture()
        try fixture.music.write("[00:01]The tide is out\n[01:00]And so are we\n".utf8, to: "Tern/Salt/2.lrc")
        try fixture.kiosk.run("screenshot", fixture.music.path / "Tern/Salt/cover.png")
        try fixture.addBook()
        try page.browser.resize(width: 390, height: 780)
        try pairByTypedCode(page, fixture)
        try upload(page, fixture)
        try playAlbum(page, fixture)
        try editStation(page, fixture)
        try listenToBook(page, fixture)
        try changeSettings(page, fixture)
        try page.browser.resize(width: 1280, height: 780)
        try page.press("Home")
        try page.waitForText("Continue listening")
        try page.audit("desktop")
        try fixture.kiosk.run("web", "revoke", "Linux")
        try page.waitForText("This phone is not paired")
    }

    private func pairByTypedCode(_ page: RemotePage, _ fixture: WebFixture) throws {
        let code = try #require(try fixture.kiosk.json("web", "pair")["code"].string)
        try page.browser.navigate(to: "http://127.0.0.1:\(fixture.port)/")
        try page.waitForText("This phone is not paired")
        try page.browser.enter("2222-2222", into: "#code")
        try page.press("Pair")
        try page.waitForText("code is wrong")
        try page.audit("pairing")
        try page.browser.enter(code.lowercased(), into: "#code")
        try page.press("Pair")
        try page.waitForText("Recently added")
        try page.audit("home")
    }

    private func upload(_ page: RemotePage, _ fixture: WebFixture) throws {
        let song = try fixture.kiosk.directory.song("Fresh Air.flac", title: "Fresh Air", album: "Above", seconds: 9)
        try page.press("Add music")
        try page.waitForText("Choose files")
        try page.browser.choose([fixture.kiosk.directory.write([0], to: "album.zip"), song], in: "#files")
        try page.waitForText("Files added: 1 of 2")
        try page.waitForText("Unpack it first")
        try page.audit("upload")
        try page.browser.choose([song], in: "#files")
        try page.press("Keep what is there")
        try page.waitForText("Files added: 0 of 1")
    }

    private func playAlbum(_ page: RemotePage, _ fixture: WebFixture) throws {
        try page.press("Library")
        try page.press("Above")
        try page.press("Play")
        #expect(try waitUntil { try fixture.kiosk.status["track"]["title"].string == "Fresh Air" })
        try page.press("Back")
        try page.press("Salt")
        try page.waitForText(WebFixture.markup)
        try page.press("Slack Tide")
        try page.waitForText("Queue replaced")
        try page.waitFor("document.querySelector('main .row[aria-current=true]').innerText.includes('Slack Tide')")
        try page.waitFor("document.querySelector('.hero img')")
        try page.audit("album")

        try page.press("Queue")
        try page.press("Move: " + WebFixture.markup, draggingBy: Point(x: 0, y: -120))
        let expectedOrder = [WebFixture.markup, "Open Water", "Slack Tide"]
        #expect(try waitUntil { try fixture.send("GET queue").titles == expectedOrder })
        try page.press("Clear")
        try page.waitForText("The queue is empty")
        try page.press("Undo")
        try page.waitForText("Open Water")
        try page.audit("queue")

        try page.press(element: "document.querySelector('#mini a')")
        try page.audit("playing")
        try page.press("Lyrics")
        try page.press("And so are we")
        #expect(try waitUntil { try fixture.kiosk.status["position"].double ?? 0 >= 60 })
        try page.waitFor("document.querySelector('.lyrics [aria-current=true]').innerText == 'And so are we'")
        try page.audit("lyrics")
    }

    private func editStation(_ page: RemotePage, _ fixture: WebFixture) throws {
        let server = try WebFixture.startStation()
        try page.press("Library")
        try page.press("Radio")
        try page.press("Add a station")
        try page.answerPrompt(server.address + "/dead", pressing: "Add")
        try page.waitForText("Correct the address")
        try page.audit("station")
        try page.answerPrompt(server.address + "/live", pressing: "Add")
        try page.press("More for Harbour FM")
        try page.press("Rename")
        try page.answerPrompt("Docks", pressing: "Save")
        try page.press("More for Docks")
        try page.press("Remove")
        try page.waitForText("Remove “Docks”?")
        try page.audit("confirmation")
        try page.press("Remove")
        try page.waitForText("No stations yet")
    }

    private func listenToBook(_ page: RemotePage, _ fixture: WebFixture) throws {
        try page.press("Search")
        try page.waitFor("document.querySelector('[type=search]')")
        try page.browser.enter("tale", into: "[type=search]")
        try page.press(element: "document.querySelector('main .row')")
        try page.waitForText("Chapters")
        try page.press("Storm")
        try page.press("Add a bookmark here")
        try page.waitForText("Bookmarks")
        try page.audit("book")
        try page.press(element: "document.querySelector('#mini a')")
        try page.press("Forward 30 s")
        try page.press("1× Speed")
        try page.press("1.5×")
        #expect(try waitUntil { try fixture.kiosk.status["speed"].double == 1.5 })
        #expect(try fixture.kiosk.status["position"].double ?? 0 >= 30)
    }

    private func changeSettings(_ page: RemotePage, _ fixture: WebFixture) throws {
        func getSetting(_ name: Path) throws -> String {
            try fixture.kiosk.json("config", "get", name)["value"].string ?? ""
        }
        try page.press("Settings")
        try page.press("Sound")
        try page.press("Mono")
        #expect(try waitUntil { try getSetting("audio.mono") == "on" })
        try page.audit("sound")
        try page.press("Equaliser")
        try page.press(element: "document.querySelector('.equaliser svg')", draggingBy: Point(x: 0, y: -40))
        #expect(try waitUntil { try getSetting("audio.eq").hasPrefix("peak 6") })
        try page.audit("equaliser")
        try page.press("Settings")
        try page.press("Alarms")
        try page.press("Add an alarm")
        try page.press("Sat")
        try page.audit("alarm")
        try page.press("Save")
        try page.waitFor("document.querySelector('[data-id=\"item.0\"]')")
        #expect(try fixture.kiosk.json("alarm", "list")["alarms"].array?.first?["days"].string == "Mon-Sat")
        try page.press("Back")
        try page.waitForText("Add to Home Screen")
        try page.audit("settings")
    }
}
