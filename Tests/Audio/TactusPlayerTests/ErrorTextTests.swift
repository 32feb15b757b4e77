import Glibc
import TactusCore
import TactusLocalization
import TactusPlayerAPI
import Testing

@Suite struct ErrorTextTests {
    private static let missingWorker = TactusError("cannot start it", advice: "Name it in TACTUS_MEDIA")
    private static let withAdvice: [any UserFacingError] = [
        OutputError.noCard, OutputError.cardAbsent(id: "DAC", others: ["Jack"]), OutputError.unknownDevice("x"),
        OutputError.denied(SystemError(EACCES, "open it")), OutputError.noSnapcastServer(pipe: "/pipe"),
        OutputError.notAPipe("/file"), PlayerError.fixedVolume, PlayerError.cannotPlay("/a", reason: missingWorker),
    ]

    @Test(arguments: withAdvice.indices) func theTerminalGetsItsAdviceAndTheScreenDoesNot(index: Int) throws {
        let error = Self.withAdvice[index]
        let advice = try #require(error.terminalAdvice)
        for shown: any UserFacingError in [error, TactusError(error)] {
            #expect(shown.description.hasSuffix(advice) && !shown.screenText.contains(advice))
            for word in ["tactus ", "audio.", "volume.control", "TACTUS_", "snapserver", "group"] {
                #expect(!shown.screenText.contains(word))
            }
        }
    }
}
