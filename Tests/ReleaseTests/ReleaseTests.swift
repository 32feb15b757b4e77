import TactusCore
import TactusInput
import TestSupport
import Testing

/// Today's programs against what each release stored and answered. Scripts/pin-release adds a release.
@Suite struct ReleaseTests {
    @Test func everyEarlierReleaseInTheChangelogIsPinned() throws {
        let changelog = try #require(Files.text(Fixtures.checkout / "CHANGELOG.md"))
        let versions = changelog.split(separator: "\n").filter { $0.hasPrefix("## ") }
            .map { String($0.split(separator: " ")[1]) }
        #expect(versions.first == CurrentProcess.version)
        #expect(Set(Release.all.map(\.description)).union([CurrentProcess.version]) == Set(versions))
        #expect(Release(name: "0.2.0").situations == Situation.allCases)
    }

    @Test(arguments: Release.all.flatMap { release in release.situations.map { (release, $0) } })
    func itStillAnswers(release: Release, situation: Situation) throws {
        let kiosk = try situation.start(release)
        let lines = try release.lines(of: situation.file)
        #expect(!lines.isEmpty)
        for line in lines {
            let pinned = try JSON(parsing: line.utf8)
            let question = Question(pinned)
            let breaches = try question.answer(from: kiosk).breaches(of: pinned["answer"], exactly: situation.isExact)
            #expect(breaches == [], "\(question)")
        }
        #expect(try Files.list(kiosk.directory.path / "state").filter { $0.description.contains("unreadable") } == [])
    }

    @Test(arguments: Release.all) func itsCalibrationOpens(release: Release) throws {
        #expect(try Calibration(loading: Calibration.file(in: release.directory / "state")) == Release.calibration)
    }

    @Test(arguments: Release.all) func itsViewsKeepTheirIDs(release: Release) async throws {
        let missingIDs = Set(try release.lines(of: "views.txt").map(String.init)).subtracting(
            await Release.collectViewIDs())
        let removedIDs = [
            "settings.all", "settings.brightness.down", "settings.brightness.up", "page.add", "page.next",
        ]
        #expect(missingIDs.subtracting(removedIDs) == [], "only an id whose control was removed may be missing")
    }

    @Test func aLostKeyRowOrTypeIsABreachAndAGainIsNot() {
        let pinned: JSON = ["rate": "<number>", "rows": [1, 2]]
        let gain: JSON = ["rate": 8000, "rows": [2, 3, 1], "new": true]
        #expect(gain.breaches(of: pinned, exactly: false) == [])
        #expect(gain.breaches(of: pinned, exactly: true).count == 1)
        for loss: JSON in [["rows": [1, 2]], ["rate": "8000", "rows": [1, 2]], ["rate": 8000, "rows": [1]]] {
            #expect(loss.breaches(of: pinned, exactly: false).count == 1)
        }
    }
}
