import ScreenTestSupport
import TactusCore
import TactusPreviews
import Testing

extension ScreenFixture {
    /// Creates a fixture that shows the preview called `name`. Its covers never load.
    static func showPreview(_ name: String, on panel: Panel = .sevenInch) async throws -> ScreenFixture {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        try await #require(Preview.all.first { $0.name == name }).setUp(fixture)
        return fixture
    }
}
