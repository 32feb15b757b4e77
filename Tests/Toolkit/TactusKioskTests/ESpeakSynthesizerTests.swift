import Glibc
import TestSupport
import Testing

@testable import TactusKiosk

@MainActor @Suite struct ESpeakSynthesizerTests {
    /// Returns the samples that the real espeak-ng produces for `text`.
    private func synthesize(_ text: String, language: String = "en", rate: Double = 1) async throws -> [Int16] {
        var samples: [Int16] = []
        let synthesizer = ESpeakSynthesizer { phrase, sampleRate in
            #expect(sampleRate == 22050)
            samples += phrase
        }
        synthesizer.rate = rate
        try await synthesizer.speak(text, language: language)
        return samples
    }

    private func writeProgram(_ script: String, in directory: TemporaryDirectory) throws -> Path {
        let path = try directory.write("#!/bin/sh\n\(script)\n".utf8, to: "espeak-ng")
        try #require(path.withCString { chmod($0, 0o755) } == 0)
        return path
    }

    @Test(
        .enabled(if: Fixtures.hasTool("espeak-ng"), "needs espeak-ng"),
        arguments: [
            ("en", "Play, button"), ("de", "Größe"), ("fr", "Lecture"), ("es", "Álbumes"), ("ja", "ボタン"),
            ("ar", "تشغيل"), ("en", "."),
        ])
    func eachVoiceProducesAudibleSamples(language: String, text: String) async throws {
        let samples = try await synthesize(text, language: language)
        #expect((4000...44100).contains(samples.count))
        #expect(samples.max() ?? 0 > 5000)
    }

    @Test(.enabled(if: Fixtures.hasTool("espeak-ng"), "needs espeak-ng"))
    func theRateAppliesAndTextIsNotMarkup() async throws {
        let plain = try await synthesize("hello again")
        #expect(try await synthesize("hello again", rate: 2).count < plain.count * 2 / 3)
        #expect(try await synthesize("\u{1}400S hello again").count > plain.count)
        #expect(try await synthesize("[[h@l'oU]]").count > synthesize("hello").count * 2)
    }

    @Test(.enabled(if: Fixtures.hasTool("espeak-ng") && Fixtures.hasTool("kakasi"), "needs espeak-ng and kakasi"))
    func kanjiAreReadAsKana() async throws {
        #expect(try await synthesize("設定", language: "ja").count == synthesize("せってい", language: "ja").count)
    }

    @Test func textIsPassedOnStandardInputAlone() async throws {
        let directory = try TemporaryDirectory()
        let program = try writeProgram(#"echo "$@" >"$0.arguments"; cat >"$0.input""#, in: directory)
        try await ESpeakSynthesizer(program: program, playback: nil).speak("-w \u{2068}x\u{2069}\n[[y", language: "de")
        #expect(Files.text(program.appending(suffix: ".arguments"))?.trimmed == "--stdin -b 1 -z -v de -s 175")
        #expect(Files.text(program.appending(suffix: ".input"))?.trimmed == "-w x [ [y")
    }

    @Test func aMissingOrFailingProgramThrowsAndCancellationEndsAHungOne() async throws {
        let directory = try TemporaryDirectory()
        let program = directory.path / "espeak-ng"
        let synthesizer = ESpeakSynthesizer(program: program, playback: nil)
        await #expect(throws: SystemError(ENOENT, "start \(program)")) {
            try await synthesizer.speak("hello", language: "en")
        }
        _ = try writeProgram(#"[ "$(cat)" = hang ] || exit 3; : >"$0.started"; exec sleep 100"#, in: directory)
        let task = Task { try await synthesizer.speak("hang", language: "en") }
        try await EventLoop().waitUntil { Files.exists(program.appending(suffix: ".started")) }
        task.cancel()
        await #expect { try await synthesizer.speak("hello", language: "en") } throws: {
            "\($0)".contains("exited with status 3")
        }
    }

    @Test func longTextIsSplitBetweenSentencesWithoutLoss() {
        let sentence = String(repeating: "word ", count: 30) + "end."
        #expect(ESpeakFormat.splitIntoPhrases(sentence + " " + sentence) == [sentence, sentence])
        #expect(ESpeakFormat.splitIntoPhrases(String(repeating: "x", count: 450)).map(\.count) == [200, 200, 50])
        #expect(ESpeakFormat.splitIntoPhrases(" \n") == [])
    }
}
