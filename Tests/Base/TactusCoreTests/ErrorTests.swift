import TactusCore
import Testing

@Suite struct ErrorTests {
    private let inner = TactusError("the card is busy", code: .unavailable, advice: "Stop the other program")

    @Test func anInterpolatedErrorKeepsItsKeyAndItsAdvice() {
        let outer = TactusError("cannot play \(Path("/a.flac")): \(inner)")
        #expect(outer.message.key == "cannot play %s: %s")
        #expect(outer.message.arguments.map(\.key) == [nil, "the card is busy"])
        #expect(outer.description == "cannot play /a.flac: the card is busy. Stop the other program")
    }

    @Test func explicitAdviceReplacesThatOfAnInterpolatedError() {
        #expect(TactusError("\(inner).", advice: "Wait").description == "the card is busy. Wait")
    }

    @Test func typeErasureKeepsTheCode() {
        #expect(TactusError(inner as any Error) == inner)
        #expect(TactusError(CancellationError()).code == .cancelled)
    }

    @Test(arguments: [0, 3]) func anUnknownFormatVersionIsNamed(version: Int) throws {
        try checkFormatVersion(2, supported: 1...2, of: "/state/queue")
        #expect { try checkFormatVersion(version, supported: 1...2, of: "/state/queue") } throws: {
            TactusError($0).code == .unsupported && "\($0)".hasPrefix("/state/queue has format version \(version)")
        }
    }
}
