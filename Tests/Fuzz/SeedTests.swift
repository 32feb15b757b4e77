import TestSupport
import Testing

@MainActor @Test(arguments: fuzzTargets.keys.sorted()) func theFuzzersSeedsAreUnderstood(name: String) async throws {
    let directory = try TemporaryDirectory()
    defer { withExtendedLifetime(directory) {} }
    let target = try #require(fuzzTargets[name]).init(directory: directory.path)
    for seed in target.seeds { #expect(try await target.run(seed), "\(seed.text)") }
}
