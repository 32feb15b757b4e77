import ScreenTestSupport
import TactusConfig
import TactusCore
import TactusPreviews
import TactusSettingsForms
import TactusViewModels
import Testing

/// Tests of the forms without a renderer, as the web remote uses them.
@MainActor @Suite struct SettingsFormTests {
    private let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
    private let registry = FormRegistry()

    private func makeRootForm() -> any Form {
        SettingsMenu(fixture.makeSettingsDependencies(registry: registry)).makeRootForm()
    }

    private func follow(_ ids: String..., from start: any Form) async throws -> any Form {
        var form = start
        for id in ids {
            let subscription = form.state.requests.observe { if case .open(let child) = $0 { form = child } }
            try await form.submit(toRow: id)
            subscription.cancel()
        }
        return form
    }

    private func collectRows(from form: any Form, depth: Int) async throws -> [FormRow] {
        var rows = form.content.rows
        #expect(Set(rows.map(\.id)).count == rows.count, "\(form.content.title) has a duplicate id")
        for link in rows where link.opensForm && depth > 0 {
            rows += try await collectRows(from: follow(link.id, from: form), depth: depth - 1)
        }
        return rows
    }

    @Test func eightGroupsLeadToEverySettingInTwoTaps() async throws {
        let root = makeRootForm()
        #expect(root.content.rows.count == 8)
        let ids = Set(try await collectRows(from: root, depth: 2).map(\.id))
        #expect(Settings.table.filter { !ids.contains($0.viewID) }.map(\.name) == [])
    }

    @Test func everySuggestionIsACanonicalValue() throws {
        for row in Settings.table {
            switch row.kind {
            case .choice(let choices), .suggestions(let choices), .directory(let choices):
                for choice in choices { #expect(try row.check(choice.value) == choice.value, "\(row.name)") }
            default: break
            }
        }
    }

    @Test func aFeatureAddsItsPageWithOneCall() async throws {
        registry.addRow(to: .system) {
            .link("extra", "Extra") { BasicForm { _ in FormContent("Extra page", rows: []) } }
        }
        #expect(try await follow("settings.box", "extra", from: makeRootForm()).content.title == "Extra page")
    }

    @Test func remoteCannotSubmitARowThatCutsItsConnection() async throws {
        let form = try await follow("settings.wifi", "settings.remote", from: makeRootForm())
        #expect(form.content.rows.filter(\.isScreenOnly).map(\.id) == ["settings.web_remote"])
        await #expect(throws: TactusError.self) {
            try await form.submit(.text(Settings.defaultWebAddress), toRow: "settings.web_remote", isRemote: true)
        }
        #expect(fixture.settings.settings.webListen == nil)
    }

    @Test(arguments: [
        (FormValue.number(101), "settings.highest_volume"), (.text("on"), "settings.mono"),
        (.text("hw:9"), "settings.output"),
        (.none, "confirm"),
    ])
    func invalidSubmissionChangesNothing(value: FormValue, id: String) async throws {
        let form = try await follow("settings.sound", from: makeRootForm())
        let initialSettings = fixture.settings.settings
        await #expect(throws: TactusError.self) { try await form.submit(value, toRow: id) }
        #expect(fixture.settings.settings == initialSettings)
    }

    @Test func noRowExposesAPasswordOrAURLsCredentials() async throws {
        fixture.settings.settings.mpdPassword = "hunter2"
        fixture.settings.settings.updateURL = "https://ann:hunter2@updates.example/a"
        fixture.settings.settings.playerStartWith = "https://ann:hunter2@radio.example"
        let rows = try await collectRows(from: makeRootForm(), depth: 2)
        #expect(rows.filter { "\($0.control)".contains("hunter2") }.map(\.id) == [])
    }

    @Test func equaliserBandIsEditedWithoutTheCurve() async throws {
        let equaliser = try await follow("settings.equaliser", from: makeRootForm())
        let band = try await follow("band.add", from: equaliser)
        try await band.submit(.number(36), toRow: "gain")
        #expect(fixture.settings.settings.equaliser.bands.map(\.gain) == [3])
        try await equaliser.submit(.text("off"), toRow: "eq.presets")
        #expect(
            fixture.settings.settings.equaliser.bands.count == 1, "custom bands are replaced only after confirmation")
        try await equaliser.submit(toRow: "confirm")
        #expect(fixture.settings.settings.audioEQ == .off)
    }
}
