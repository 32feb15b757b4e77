import TactusConfig
import TactusCore
import TestSupport
import Testing

@Suite struct WebFormTests {
    @Test func anAlarmIsAddedSwitchedOffAndRemovedAfterAQuestion() throws {
        let fixture = try WebFixture()
        let form = try WebFormClient(fixture, opening: ["path": "settings.alarms".json], language: "de")
        func listAlarms() throws -> [JSON] { try fixture.kiosk.json("alarm", "list")["alarms"].array ?? [] }
        try form.submit("add")
        #expect(
            try [form.submit("time", "25:61"), form.submit("days", "someday"), form.submit("level", 101)].map(\.status)
                == [400, 400, 400])
        try form.submit("time", "06:30")
        try form.submit("days", "saturday sunday")
        #expect(try form.fetchRow("time")["value"].string == "06:30" && listAlarms().isEmpty)
        try form.submit("save")
        #expect(try form.fetchEvent()["depth"].int == 1 && listAlarms().map { $0["time"].string } == ["6:30"])

        try form.submit("item.0", false)
        #expect(try form.fetchRow("item.0")["value"].bool == false)
        try form.submit("item.0")
        try form.submit("remove")
        // The dialog is in the phone's language, and the screen keeps its own.
        #expect(try form.fetchPage()["dialog"]["cancel_title"].string == "Abbrechen" && listAlarms().count == 1)
        #expect(try fixture.kiosk.view("title")["text"].string?.hasPrefix("Nichts") == false)
        try form.submit("confirm")
        #expect(try listAlarms().isEmpty)
    }

    @Test func aFormFollowsChangesFromElsewhereAndRefusesAStalePage() throws {
        let fixture = try WebFixture()
        let form = try WebFormClient(fixture)
        let rootID = try form.fetchPage()["id"]
        try form.submit("settings.sound")
        let events = try fixture.sendHead("GET form?session=\(form.session.string ?? "")")
        #expect(try events.readUntil("100%"))
        try fixture.kiosk.run("config", "set", "volume.max", "45")
        #expect(try events.readUntil("45%"))
        let stale: JSON = ["action": "submit", "session": form.session, "page": rootID, "row": "settings.alarms"]
        #expect(try fixture.post("form", stale).status == 409)
        try form.goBack(toDepth: 1)
        #expect(try fixture.post("form", stale).status == 200)

        try fixture.kiosk.run("web", "revoke", "test")
        #expect(try !events.readUntil("never"))
    }

    @Test func onlyTheOwnerWhoOpenedASessionCanUseIt() throws {
        let fixture = try WebFixture(settings: ["ui.visitor_network_may=all"])
        let form = try WebFormClient(fixture)
        let guest = try fixture.makeToken("guest", asGuest: true)
        let otherOwner = try fixture.makeToken("other")
        let submission: JSON = ["action": "submit", "session": form.session, "page": 1, "row": "settings.sound"]
        #expect(try fixture.post("form", ["action": "open", "form": "settings"], as: guest).status == 403)
        #expect(try [guest, otherOwner].map { try fixture.post("form", submission, as: $0).status } == [403, 404])
        for token in [guest, otherOwner] {
            #expect(try fixture.send("GET form?session=\(form.session.string ?? "")", as: token).status == 404)
        }
        // A path follows links only, so that a URL cannot run an action.
        let path: JSON = ["action": "open", "form": "settings", "path": "settings.library/settings.rescan"]
        #expect(try fixture.post("form", path).status == 404)
    }

    /// It fails if a row of the screen's settings is withheld from the web remote without being listed here.
    @Test func everySettingsRowIsOfferedOrHasAReasonAndNoSecretIsSent() throws {
        let screenOnlyRows = [
            Settings.keys.webListen.row.viewID, Settings.keys.webHost.row.viewID, "settings.power", "settings.reset",
        ]
        let secrets = ["ui.visitor_pin=86420", "mpd.password=hunter2", "airplay.password=hunter2"]
        let fixture = try WebFixture(settings: secrets + ["player.start_with=http://me:hunter2@localhost:1/a"])
        let form = try WebFormClient(fixture)
        var rows: [String: JSON] = [:]
        var followedLinks: Set<String> = []
        func visitPage(depth: Int) throws {
            let page = try form.fetchPage()
            #expect(!page.description.contains("hunter2") && !page.description.contains("86420"), "\(page["title"])")
            for row in page.formRows {
                let id = try #require(row["id"].string)
                rows[id] = row
                guard row["opens"].bool == true, row["enabled"].bool == true,
                    followedLinks.insert("\(id) \(row["title"])").inserted
                else { continue }
                #expect(try form.submit(id).status == 200, "\(id)")
                try visitPage(depth: depth + 1)
                try form.goBack(toDepth: depth)
            }
        }
        try visitPage(depth: 1)

        // Every row of the Wi-Fi section would cut the connection, and their ids depend on the networks in range.
        let withheld = rows.filter { $0.value["screen_only"] != .null }.keys.filter { !$0.hasPrefix("wifi.") }
        #expect(withheld.sorted() == screenOnlyRows.sorted())
        let settingNames = SettingGroup.allCases.flatMap(\.rows).filter { rows[$0.viewID] == nil }.map(\.name)
        #expect(settingNames == [], "these settings are on no page of the web remote")
    }

    @Test func aCardIsAssignedToAnAlbum() throws {
        let fixture = try WebFixture()
        let form = try WebFormClient(fixture, opening: ["form": "card".json, "list": "albums".json, "index": 0.json])
        #expect(try form.fetchPage()["placeholder"]["icon"].string == "card")
        let isAssigned = try waitUntil {
            _ = try fixture.kiosk.attempt(["card", "tap", "1234"])
            return try form.fetchEvent()["depth"].int == 0
        }
        #expect(try isAssigned && fixture.kiosk.json("card", "list")["cards"].listTexts("title") == ["Birds"])
    }
}
