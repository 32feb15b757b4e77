import ScreenTestSupport
import TactusCore
import TactusPreviews
import TestSupport
import Testing

/// Tests with the real render thread, which the other suites do not use.
@MainActor
@Suite struct BackgroundDrawingTests {
    private func frame(of fixture: ScreenFixture) -> [UInt32] {
        fixture.window.render()
        var pixels: [UInt32] = []
        fixture.window.pixels.read(PixelRect(size: fixture.window.panel.pixels)) { band, view in
            pixels += UnsafeBufferPointer(start: view.base, count: band.area).map { $0 & 0xFFFFFF }
        }
        return pixels
    }

    @Test(arguments: ["controls", "long-title", "scripts", "albums", "album", "queue", "search"])
    func backgroundRenderingConvergesToTheSynchronousResult(name: String) async throws {
        let loop = try EventLoop()
        let direct = ScreenFixture(panel: KnownPanel.all[7].panel)
        let background = ScreenFixture(panel: direct.window.panel)
        background.window.renderQueue.isInBackground = true
        for fixture in [direct, background] {
            fixture.window.allowsMotion = false
            await Preview.all.first { $0.name == name }?.setUp(fixture)
            for _ in 0..<4 {
                fixture.window.render()
                await runPendingTasks()
                try await loop.waitUntil { !fixture.window.renderQueue.isBusy }
                await fixture.advance(0.1)
            }
        }
        let isSame = frame(of: direct) == frame(of: background)
        #expect(isSame && !background.window.showsPlaceholders)
    }

    @Test func aScreenshotFinishesPendingRenderJobs() async {
        let direct = await ScreenFixture.openLibrary()
        let background = await ScreenFixture.openLibrary()
        background.window.renderQueue.isInBackground = true
        for fixture in [direct, background] { await fixture.navigate("tab.artists") }
        // Without a suspension point, no result can arrive from the render thread.
        let pictures = [direct, background].map { fixture in
            fixture.window.invalidate()
            fixture.clock.advance(by: .seconds(1))
            return fixture.window.snapshot()
        }
        let isSame = pictures[0] == pictures[1]
        #expect(isSame)
    }

    @Test func rowsArePrefetchedButNotReportedToScripts() async {
        let covers = ManualCoverProvider()
        let fixture = ScreenFixture(panel: .sevenInch, covers: covers)
        await fixture.showScreens()
        await fixture.navigate("library", "tab.albums")
        let visibleCount = fixture.itemTitles.count
        let requestCount = covers.requests.count
        await fixture.advance(1)
        #expect(fixture.window.describeViews().count { $0.id.hasPrefix("item.") } == visibleCount)
        await runPendingTasks()
        #expect(covers.requests.count > requestCount)
    }
}
