import Glibc
import TactusCore
import TactusUI

/// A speech synthesizer that runs the `espeak-ng` program for each utterance, with the text on its standard input.
///
/// espeak-ng plays through the default sound device. It must be on `PATH`.
@MainActor
public final class ESpeakSynthesizer: SpeechSynthesizer {
    /// A function that plays mono `samples`, and returns when they have been played.
    package typealias Playback = @MainActor (_ samples: [Int16], _ sampleRate: Int) async throws -> Void

    /// The speed as a multiple of 175 words a minute, from 0.5 to 2.5.
    public var rate = 1.0

    private let program: Path
    private let playback: Playback?
    private let queue = BackgroundQueue(name: "speech")

    /// Creates a synthesizer. No process runs until it speaks.
    public convenience init() { self.init(playback: nil) }

    /// - Parameter playback: The consumer of the samples, or nil to let espeak-ng play them.
    package init(program: Path = "espeak-ng", playback: Playback?) {
        self.program = program
        self.playback = playback
    }

    /// Speaks `text` with espeak-ng's voice for `language`.
    ///
    /// - Throws: If espeak-ng is not installed or fails.
    public func speak(_ text: String, language: String) async throws {
        for phrase in ESpeakFormat.splitIntoPhrases(text) {
            let arguments = ESpeakFormat.makeArguments(
                language: language, rate: rate, isSingleCharacter: phrase.count == 1, writesWAV: playback != nil)
            let input = language == "ja" ? try await convertToKana(phrase) : Array(phrase.utf8)
            let output = try await run(program, arguments: arguments, input: input)
            guard let playback, let sound = ESpeakFormat.parseWAV(output) else { continue }
            try await playback(sound.samples, sound.sampleRate)
        }
    }

    /// Converts kanji, which espeak-ng cannot read, with the `kakasi` program. Without it, `phrase` is unchanged.
    private func convertToKana(_ phrase: String) async throws -> [UInt8] {
        let input = Array(phrase.utf8)
        let output = try? await run("kakasi", arguments: ["-iutf8", "-outf8", "-JH", "-s"], input: input)
        try Task.checkCancellation()
        return output.flatMap { $0.isEmpty ? nil : $0 } ?? input
    }

    /// Runs `program`, and returns its standard output. Cancellation kills it. `input` must fit in a pipe's buffer.
    private func run(_ program: Path, arguments: [Path], input: [UInt8]) async throws -> [UInt8] {
        // Even with `--stdout`, espeak-ng connects to PulseAudio and creates its directory, unless no server is named.
        let environment: [String: Path] = playback == nil ? [:] : ["PULSE_SERVER": ""]
        let (child, reader) = try await queue.run {
            let inputPipe = try FileDescriptor.pipe()
            let outputPipe = try FileDescriptor.pipe()
            try inputPipe.writer.write(input)
            let child = try ChildProcess(
                program, arguments: arguments, environment: environment, input: inputPipe.reader,
                output: outputPipe.writer)
            return (child, outputPipe.reader)
        }
        return try await withTaskCancellationHandler {
            try await queue.run { try Self.readOutput(of: child, named: program, from: reader) }
        } onCancel: {
            child.send(SIGKILL)
        }
    }

    private nonisolated static func readOutput(
        of child: ChildProcess, named program: Path, from reader: FileDescriptor
    ) throws -> [UInt8] {
        let maxByteCount = 16 << 20
        var output: [UInt8] = []
        while case let chunk = try reader.read(upTo: 1 << 16), !chunk.isEmpty {
            output += chunk
            guard output.count <= maxByteCount else {
                throw TactusError("\(program) wrote more than \(maxByteCount) bytes")
            }
        }
        switch child.wait(timeout: .seconds(1)) {
        case .exited(0): return output
        case .exited(let status): throw TactusError("\(program) exited with status \(status)")
        case .killed(let signal): throw TactusError("\(program) was killed by signal \(signal)")
        case nil: throw TactusError("\(program) did not exit after closing its standard output")
        }
    }
}
